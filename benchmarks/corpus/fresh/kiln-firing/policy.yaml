format: 1
name: kiln-firing
variables:
  clay:
    type: enum
    description: The kind of clay that the piece is made of
    values:
      stoneware: The piece is made of stoneware
      porcelain: The piece is made of porcelain
      air_dry: The piece is made of air-dry clay
  height:
    type: real
    unit: cm
    min: 0
    description: Height of the piece
  weight:
    type: real
    unit: kg
    min: 0
    description: Weight of the piece
  is_member:
    type: bool
    description: The customer is a member of the studio
  homemade_glaze:
    type: bool
    assume: false
    description: The piece has a homemade glaze
  accepted:
    type: bool
    role: outcome
    otherwise: false
    description: The studio will fire the piece
  firing_fee:
    type: real
    unit: USD
    min: 0
    role: outcome
    description: The fee for firing the piece
  turnaround:
    type: int
    unit: days
    min: 0
    role: outcome
    description: Days until the fired piece is ready to collect
rules:
  - id: what-we-fire
    if: clay in [stoneware, porcelain] and height <= 45
    then: accepted
  - id: no-homemade-glaze
    if: homemade_glaze
    then: not accepted
    overrides: [what-we-fire]
  - id: small-fee
    if: not is_member and weight <= 2
    then: firing_fee == 12
  - id: large-fee
    if: not is_member and weight > 2
    then: firing_fee == 25
  - id: member-fee
    if: is_member
    then: firing_fee == 5
  - id: stoneware-time
    if: clay == stoneware
    then: turnaround == 7
  - id: porcelain-time
    if: clay == porcelain
    then: turnaround == 14
