format: 1
name: bulky-waste
variables:
  premises:
    type: enum
    description: The kind of premises that the waste comes from
    values:
      household: The waste comes from a private home
      business: The waste comes from a shop, office or other business
  item_count:
    type: int
    unit: items
    min: 1
    description: Number of items to be collected
  heaviest_weight:
    type: real
    unit: kg
    min: 0
    description: Weight of the heaviest item
  hazardous:
    type: bool
    assume: false
    description: The load contains hazardous material such as asbestos, paint or gas bottles
  on_benefits:
    type: bool
    assume: false
    description: The resident receives income support
  accepted:
    type: bool
    role: outcome
    otherwise: false
    description: The council will collect the items
  charge:
    type: int
    unit: GBP
    min: 0
    role: outcome
    description: The charge for the collection
  two_crew:
    type: bool
    role: outcome
    otherwise: false
    description: A two-person crew is needed
rules:
  - id: household-collection
    if: premises == household and item_count <= 8 and heaviest_weight <= 90
    then: accepted
  - id: no-hazardous
    if: hazardous
    then: not accepted
    overrides: [household-collection]
  - id: small-load
    if: premises == household and item_count <= 3 and not on_benefits
    then: charge == 25
  - id: large-load
    if: premises == household and item_count > 3 and item_count <= 8 and not on_benefits
    then: charge == 45
  - id: free-on-benefits
    if: premises == household and on_benefits
    then: charge == 0
  - id: heavy-items
    if: heaviest_weight > 40
    then: two_crew
