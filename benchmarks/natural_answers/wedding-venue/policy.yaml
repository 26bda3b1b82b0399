format: 1
name: wedding-venue
documents:
- terms.md
variables:
  room:
    type: enum
    description: The room booked
    values:
      orangery: The wedding is in the Orangery
      great_hall: The wedding is in the Great Hall
    examples:
    - We booked the Orangery
  guests:
    type: int
    description: Number of guests, including children
    min: 1
    examples:
    - We have 120 guests
  is_midweek:
    type: bool
    description: The wedding is on a Monday, Tuesday, Wednesday or Thursday
    examples:
    - It's on a Wednesday
  bottles:
    type: int
    description: Bottles of their own wine the couple bring
    min: 0
    examples:
    - We're bringing 30 bottles
  heritage_package:
    type: bool
    description: The couple are on the Heritage package
    assume: false
    examples:
    - We took the Heritage package
  days_before:
    type: int
    description: Days left before the wedding when cancelling or asking to move it
    unit: days
    min: 0
    examples:
    - The wedding is 100 days away
  amount_paid:
    type: real
    description: Amount paid so far
    unit: EUR
    min: 0
    examples:
    - We've paid €3,000
  family_death:
    type: bool
    description: The cancellation is because of a death in a partner's immediate family
    assume: false
    examples:
    - My father has died
  moved_before:
    type: bool
    description: The booking has already been moved once
    assume: false
    examples:
    - We changed the date last year
  fits:
    type: bool
    description: The room can take that many guests
    role: outcome
    otherwise: false
    examples:
    - The room can hold your party
    source:
    - document: terms.md
      quote: '| Orangery | 80 | €2,000 |'
  hire_fee:
    type: real
    description: Room hire fee
    unit: EUR
    role: outcome
    examples:
    - Hire is €2,000
  corkage_fee:
    type: real
    description: Total corkage charge
    unit: EUR
    role: outcome
    examples:
    - Corkage comes to €360
  refund:
    type: real
    description: Refund on cancelling
    unit: EUR
    role: outcome
    otherwise: 0
    examples:
    - We'll refund €1,500
    source:
    - document: terms.md
      quote: With fewer than 60 days to go there is no refund.
  can_move:
    type: bool
    description: The couple may move the wedding date
    role: outcome
    otherwise: false
    examples:
    - You can change your date
    source:
    - document: terms.md
      quote: You may move your date if you ask at least 90 days before the wedding.
rules:
- id: capacity
  if: guests <= 80 or (room == great_hall and guests <= 180)
  then: fits
  source:
  - document: terms.md
    quote: '| Orangery | 80 | €2,000 |'
  - document: terms.md
    quote: '| Great Hall | 180 | €4,500 |'
  - document: terms.md
    quote: Our fire certificate does not allow us to go over the guest limits, and children count as guests.
- id: hire
  then: hire_fee == (if room == orangery then 2000 else 4500)
  source:
  - document: terms.md
    quote: '| Orangery | 80 | €2,000 |'
  - document: terms.md
    quote: '| Great Hall | 180 | €4,500 |'
- id: midweek
  if: is_midweek
  then: hire_fee == (if room == orangery then 1400 else 3150)
  overrides:
  - hire
  source:
  - document: terms.md
    quote: Weddings held from Monday to Thursday receive 30% off the hire fee.
- id: corkage
  then: corkage_fee == min(12 * bottles, 600)
  source:
  - document: terms.md
    quote: You may bring your own wine for a corkage charge of €12 a bottle, capped at €600.
- id: package
  if: heritage_package
  then: corkage_fee == 0
  overrides:
  - corkage
  source:
  - document: terms.md
    quote: Couples on our Heritage package pay no corkage.
- id: early
  if: days_before >= 180
  then: refund == amount_paid
  source:
  - document: terms.md
    quote: If you cancel 180 days or more before the wedding, we refund everything you have paid.
- id: middle
  if: 60 <= days_before < 180
  then: refund == amount_paid / 2
  source:
  - document: terms.md
    quote: From 60 to 179 days before, we refund half.
- id: bereavement
  if: family_death
  then: refund == amount_paid
  overrides:
  - middle
  source:
  - document: terms.md
    quote: If you cancel because of a death in either partner's immediate family, we refund everything, however late it is.
- id: move
  if: days_before >= 90
  then: can_move
  source:
  - document: terms.md
    quote: You may move your date if you ask at least 90 days before the wedding.
- id: once
  if: moved_before
  then: not can_move
  overrides:
  - move
  source:
  - document: terms.md
    quote: A booking can be moved only once.
not_formalized:
- quote: We are delighted that you are thinking of celebrating with us in County Clare. Please read these conditions before
    signing your booking form. Prices include VAT.
  reason: background, advice or procedure, not a rule
- quote: '| Room | Maximum guests | Hire fee |'
  reason: a table heading
- quote: We recommend visiting both rooms before you decide.
  reason: background, advice or procedure, not a rule
- quote: Please label the boxes with your names and leave them at the kitchen door.
  reason: background, advice or procedure, not a rule
- quote: Cancellations should be sent in writing to your coordinator. We strongly suggest taking out wedding insurance.
  reason: background, advice or procedure, not a rule
- quote: Your coordinator will talk you through the dates that are free.
  reason: background, advice or procedure, not a rule
- quote: The lawns can be soft after rain, so guests may be glad of flat shoes. Do tell us about any allergies when you choose
    your menu.
  reason: background, advice or procedure, not a rule
