format: 1
name: cake-order
variables:
  cake_type:
    type: enum
    description: The kind of cake ordered
    values:
      sheet: A sheet cake
      sculpted: A sculpted cake in a custom shape
      wedding: A wedding cake
    examples: ["I would like a sheet cake", "We need a wedding cake"]
    phrases: ["kind of cake", "cake style", "type of cake"]
    value_phrases:
      sheet: ["sheet cake", "slab cake", "tray cake"]
      sculpted: ["sculpted cake", "3D cake", "shaped cake", "carved cake"]
      wedding: ["wedding cake", "bridal cake", "cake for our wedding"]
  lead_time:
    type: int
    unit: days
    min: 0
    description: Days between placing the order and the day that the cake is needed
    examples: ["I need it in 5 days", "The party is three weeks away"]
    phrases: ["days of notice", "lead time", "days ahead", "needed in"]
  order_total:
    type: real
    unit: USD
    min: 0
    description: The total price of the order
    examples: ["My order comes to $120", "The quote was 450 dollars"]
    phrases: ["order total", "price of the cake", "order value", "quote"]
  distance:
    type: real
    unit: miles
    min: 0
    description: Distance from the bakery to the delivery address
    examples: ["I live 6 miles away", "The venue is 18 miles from the bakery"]
    phrases: ["distance", "miles away", "miles from the bakery"]
  nut_free:
    type: bool
    assume: false
    description: The customer needs the cake to be guaranteed nut-free
    examples: ["It has to be nut-free", "We need a cake with no trace of nuts"]
    phrases: ["must be nut-free", "no traces of nuts", "safe for a nut allergy"]
    value_phrases:
      false: ["nuts are fine", "no nut allergies", "does not need to be nut-free"]
  order_accepted:
    type: bool
    role: outcome
    otherwise: false
    description: The bakery can take the order
    examples: ["We can take your order", "We can make that in time"]
    phrases: ["can take the order", "can make it", "order is accepted", "can bake it"]
    value_phrases:
      false: ["cannot take the order", "cannot make it", "have to decline"]
  deposit_required:
    type: bool
    role: outcome
    otherwise: false
    description: The customer must pay a deposit
    examples: ["A deposit is required", "You need to pay a deposit"]
    phrases: ["deposit is required", "need a deposit", "pay part up front"]
    value_phrases:
      false: ["no deposit", "nothing to pay up front", "deposit is not needed"]
  delivery_available:
    type: bool
    role: outcome
    otherwise: false
    description: The bakery delivers to the address
    examples: ["We can deliver to you", "Delivery is available"]
    phrases: ["can deliver", "delivery is available", "within the delivery area"]
    value_phrases:
      false: ["cannot deliver", "pickup only", "outside the delivery area"]
  delivery_fee:
    type: int
    unit: USD
    min: 0
    role: outcome
    description: The fee for delivery
    examples: ["Delivery costs $20", "Delivery is free"]
    phrases: ["delivery fee", "delivery charge", "cost of delivery"]
rules:
  - id: notice
    if: (cake_type == sheet and lead_time >= 2) or (cake_type == sculpted and lead_time >= 10) or (cake_type == wedding and lead_time >= 28)
    then: order_accepted
  - id: no-nut-free-guarantee
    if: nut_free
    then: not order_accepted
    overrides: [notice]
  - id: deposit
    if: order_total > 150 or cake_type == wedding
    then: deposit_required
  - id: delivery-area
    if: distance <= 25
    then: delivery_available
  - id: near-fee
    if: distance <= 10
    then: delivery_fee == 8
  - id: far-fee
    if: distance > 10 and distance <= 25
    then: delivery_fee == 20
  - id: free-delivery
    if: distance <= 25 and order_total >= 400
    then: delivery_fee == 0
    overrides: [near-fee, far-fee]
