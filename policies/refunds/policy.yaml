format: 1
name: refunds
documents: [returns-policy.md]

variables:
  category:
    type: enum
    description: The kind of item that the customer bought
    values:
      clothing: The item is clothing or shoes
      electronics: The item is an electronic device, such as a laptop, phone or headphones
      furniture: The item is a piece of furniture, such as a sofa, table or chair
      gift_card: The item is a gift card
    value_phrases:
      clothing: [clothes, jacket, coat, shirt, sweater, hoodie, dress, jeans, trousers, scarf,
        boots, sneakers]
      electronics: [computer, tablet, TV, television, monitor, camera, speaker]
      furniture: [couch, desk, bed, bookcase, wardrobe]
  days_since_delivery:
    type: int
    unit: days
    min: 0
    description: Days since the item was delivered
    examples:
      - "It arrived 10 days ago"
      - "I received my order two weeks ago"
  price:
    type: real
    unit: USD
    min: 0
    description: The price paid for the item
    examples:
      - "I paid $80 for it"
      - "It cost 250 dollars"
  opened:
    type: bool
    description: The item has been opened
    examples:
      - "I opened the box"
      - "I have unpacked it"
    phrases: [unpacked, unboxed]
    value_phrases:
      false: [sealed]
  defective:
    type: bool
    assume: false
    description: The item is defective
    examples:
      - "It arrived broken"
      - "It is faulty"
      - "It stopped working"
    phrases: [broken, faulty, stopped working]
  final_sale:
    type: bool
    assume: false
    description: The item was sold as final sale
    examples:
      - "It was marked final sale"
      - "I bought it on clearance"
    phrases: [clearance]
  has_receipt:
    type: bool
    assume: true
    description: The customer has the receipt
    examples:
      - "I still have the receipt"
      - "I have proof of purchase"
    phrases: [proof of purchase]
    value_phrases:
      false: [lost the receipt]
  plus_member:
    type: bool
    role: trusted
    assume: false
    description: The customer is a Plus member
    examples:
      - "I have a Plus membership"
  order_date:
    type: date
    description: The date on which the order was placed
    examples:
      - "I ordered it on 2 May 2026"
  price_drop_date:
    type: date
    description: The date on which the price dropped
    examples:
      - "It went on sale on 9 May 2026"
  returnable:
    type: bool
    role: outcome
    otherwise: false
    description: The customer can return the item
    source:
      document: returns-policy.md
      quote: "We accept no other returns."
    examples:
      - "You can return it"
      - "You can send it back"
      - "We will take it back"
    phrases: [can return, accept the return]
  refund_method:
    type: enum
    role: outcome
    otherwise: no_refund
    description: How the refund is paid
    source:
      document: returns-policy.md
      quote: "An item that cannot be returned is not refunded."
    values:
      original_payment: The refund goes back to the original payment method or card
      store_credit: The refund is given as store credit
      no_refund: The customer gets no refund
    value_phrases:
      original_payment: [original payment method, back on your card]
  restocking_fee:
    type: int
    unit: percent
    min: 0
    max: 100
    role: outcome
    otherwise: 0
    description: The restocking fee, as a percentage of the price
    source:
      document: returns-policy.md
      quote: "Nothing else carries a restocking fee."
    examples:
      - "There is a 15% restocking fee"
  refund_amount:
    type: real
    unit: USD
    min: 0
    role: outcome
    otherwise: 0
    description: The amount of money refunded
    source:
      document: returns-policy.md
      quote: "An item that cannot be returned is not refunded."
    examples:
      - "You will get $85 back"
      - "Your refund will be $40"
  free_return_shipping:
    type: bool
    role: outcome
    otherwise: false
    description: Return shipping is free
    source:
      document: returns-policy.md
      quote: "In every other case you pay for return shipping."
    examples:
      - "You can ship it back for free"
      - "We cover the return postage"
    phrases: [free return shipping, free return postage, returns are free]
  price_adjustment:
    type: bool
    role: outcome
    otherwise: false
    description: The customer can get a price adjustment
    source:
      document: returns-policy.md
      quote: "If our price drops within 14 days after you order, we refund the difference."
    examples:
      - "We will refund the price difference"
      - "We can match the lower price"
    phrases: [price match, refund the difference]

rules:
  - id: standard-window
    if: category in [clothing, furniture] and days_since_delivery <= 30
    then: returnable
    source:
      document: returns-policy.md
      quote: "Clothing and furniture can be returned within 30 days of delivery."
  - id: electronics-window
    if: category == electronics and days_since_delivery <= 15
    then: returnable
    source:
      document: returns-policy.md
      quote: "Electronics can be returned within 15 days of delivery."
  - id: member-window
    if: plus_member and days_since_delivery <= 60
    then: returnable
    source:
      document: returns-policy.md
      quote: "Plus members have 60 days to return any item."
  - id: defective-window
    if: defective and days_since_delivery <= 90
    then: returnable
    source:
      document: returns-policy.md
      quote: "A defective item can be returned within 90 days of delivery, even if it was a final sale."
  - id: final-sale
    if: final_sale and not defective
    then: not returnable
    overrides: [standard-window, electronics-window, member-window]
    source:
      document: returns-policy.md
      quote: "Final sale items that are not defective cannot be returned."
  - id: gift-cards
    if: category == gift_card
    then: not returnable
    overrides: [member-window, defective-window]
    source:
      document: returns-policy.md
      quote: "Gift cards can never be returned."
  - id: refund-with-receipt
    if: returnable and has_receipt
    then: refund_method == original_payment
    source:
      document: returns-policy.md
      quote: "With a receipt, we refund a return to your original payment method."
  - id: refund-without-receipt
    if: returnable and not has_receipt
    then: refund_method == store_credit
    source:
      document: returns-policy.md
      quote: "Without a receipt, we refund it as store credit."
  - id: restocking-electronics
    if: category == electronics and opened
    then: restocking_fee == 15
    source:
      document: returns-policy.md
      quote: "Opened electronics carry a restocking fee of 15% of the price."
  - id: restocking-furniture
    if: category == furniture and opened
    then: restocking_fee == 10
    source:
      document: returns-policy.md
      quote: "Opened furniture carries a restocking fee of 10%."
  - id: restocking-waived
    if: defective
    then: restocking_fee == 0
    overrides: [restocking-electronics, restocking-furniture]
    source:
      document: returns-policy.md
      quote: "The fee is waived when the item is defective."
  - id: full-refund
    if: returnable and restocking_fee == 0
    then: refund_amount == price
    source:
      document: returns-policy.md
      quote: "Your refund is the price you paid, less any restocking fee."
  - id: refund-less-10
    if: returnable and restocking_fee == 10
    then: refund_amount == price * 0.9
    source:
      document: returns-policy.md
      quote: "Your refund is the price you paid, less any restocking fee."
  - id: refund-less-15
    if: returnable and restocking_fee == 15
    then: refund_amount == price * 0.85
    source:
      document: returns-policy.md
      quote: "Your refund is the price you paid, less any restocking fee."
  - id: free-shipping
    if: defective or plus_member
    then: free_return_shipping
    source:
      document: returns-policy.md
      quote: "Return shipping is free for defective items and for Plus members."
  - id: free-shipping-clothing
    if: category == clothing and price >= 50
    then: free_return_shipping
    source:
      document: returns-policy.md
      quote: "It is also free for clothing that cost $50 or more."
  - id: price-drop
    if: price_drop_date >= order_date and price_drop_date - order_date <= 14
    then: price_adjustment
    source:
      document: returns-policy.md
      quote: "If our price drops within 14 days after you order, we refund the difference."
  - id: price-drop-final-sale
    if: final_sale
    then: not price_adjustment
    overrides: [price-drop]
    source:
      document: returns-policy.md
      quote: "Final sale items get no price adjustment."

not_formalized:
  - quote: "We want you to be happy with everything you order from us."
    reason: introduction
  - quote: "Please use the original packaging where you can."
    reason: a request, not a condition
  - quote: "Banks usually take a few days to show a refund."
    reason: describes banks, and promises nothing
  - quote: "Nothing in this policy affects your statutory rights."
    reason: refers to the law, outside this policy
