format: 1
name: self-storage
documents:
- terms.md
variables:
  space:
    type: enum
    description: Type of storage space
    values:
      locker: The space is a locker
      room: The space is a storage room
      garage: The space is a garage
    examples:
    - I rent a locker
  concession_card:
    type: bool
    description: The customer holds a Pensioner Concession Card
    assume: false
    examples:
    - I have a pension card
  days_overdue:
    type: int
    description: How long the rent is overdue
    unit: days
    min: 0
    examples:
    - I'm ten days behind
  hardship_plan:
    type: bool
    description: The customer is on an approved hardship plan
    assume: false
    examples:
    - My hardship plan was approved
  notice_days:
    type: int
    description: Notice given before moving out
    unit: days
    min: 0
    examples:
    - I'm giving 9 days' notice
  months_stored:
    type: int
    description: How long the customer has stored with the company
    unit: months
    min: 0
    examples:
    - I've been here 8 months
  left_clean:
    type: bool
    description: The space is left empty and swept
    examples:
    - I emptied it and swept up
  rent:
    type: real
    description: Monthly rent
    unit: AUD
    role: outcome
    examples:
    - Your rent is $180 a month
  late_fee:
    type: real
    description: Fee for overdue rent
    unit: AUD
    role: outcome
    otherwise: 0
    examples:
    - A $20 late fee applies
    source:
    - document: terms.md
      quote: There is no fee if your rent is up to 7 days overdue.
  gate_access:
    type: bool
    description: The customer's gate code works
    role: outcome
    otherwise: true
    examples:
    - You can still access your unit
    source:
    - document: terms.md
      quote: Your gate code keeps working until your rent is more than 14 days overdue, when we suspend it.
  notice_fee:
    type: real
    description: Fee for giving short notice
    unit: AUD
    role: outcome
    otherwise: 0
    examples:
    - The notice fee is $32
    source:
    - document: terms.md
      quote: Give us at least 14 days' notice and there is no notice fee. Otherwise we charge $8 for each day you are short,
        up to $80.
  bond_refund:
    type: real
    description: Amount of the bond refunded
    unit: AUD
    role: outcome
    examples:
    - You get $150 of your bond back
rules:
- id: base
  then: rent == (if space == locker then 60 else (if space == room then 180 else 320))
  source:
  - document: terms.md
    quote: '| Locker | $60 |'
  - document: terms.md
    quote: '| Room | $180 |'
  - document: terms.md
    quote: '| Garage | $320 |'
- id: concession
  if: concession_card and space != garage
  then: rent == (if space == locker then 51 else 153)
  overrides:
  - base
  source:
  - document: terms.md
    quote: Pensioner Concession Card holders get 15% off the rent of a locker or room. Garages are never discounted.
- id: late_one
  if: 8 <= days_overdue <= 21
  then: late_fee == 20
  source:
  - document: terms.md
    quote: From 8 to 21 days overdue, the late fee is $20.
- id: late_two
  if: days_overdue > 21
  then: late_fee == 55
  source:
  - document: terms.md
    quote: After 21 days it is $55 in total.
- id: hardship
  if: hardship_plan
  then: late_fee == 0
  overrides:
  - late_one
  - late_two
  source:
  - document: terms.md
    quote: We charge no late fee to customers on an approved hardship plan.
- id: lockout
  if: days_overdue > 14
  then: not gate_access
  source:
  - document: terms.md
    quote: Your gate code keeps working until your rent is more than 14 days overdue, when we suspend it.
- id: hardship_access
  if: hardship_plan
  then: gate_access
  overrides:
  - lockout
  source:
  - document: terms.md
    quote: Customers on an approved hardship plan keep their access.
- id: notice
  if: notice_days < 14
  then: notice_fee == min(8 * (14 - notice_days), 80)
  source:
  - document: terms.md
    quote: Give us at least 14 days' notice and there is no notice fee. Otherwise we charge $8 for each day you are short,
      up to $80.
- id: long_stay
  if: months_stored >= 24
  then: notice_fee == 0
  overrides:
  - notice
  source:
  - document: terms.md
    quote: The notice fee is waived once you have stored with us for 24 months or more.
- id: bond_full
  if: left_clean
  then: bond_refund == 150
  source:
  - document: terms.md
    quote: We hold a $150 bond on every space and refund it in full if you leave the space empty and swept.
- id: bond_part
  if: not left_clean
  then: bond_refund == 60
  source:
  - document: terms.md
    quote: If you don't, we keep $90 for cleaning and refund $60.
not_formalized:
- quote: We're a family business with six sites across Victoria. These terms explain what you pay while you store with us.
    All prices are in Australian dollars and include GST.
  reason: background, advice or procedure, not a rule
- quote: '| Space | Monthly rent |'
  reason: a table heading
- quote: If money is tight, please ring your site manager early.
  reason: background, advice or procedure, not a rule
- quote: Other fees are billed separately. To give notice, email your site or use the customer portal, and remember to take
    your padlock with you.
  reason: background, advice or procedure, not a rule
- quote: Keep boxes off the floor, put heavy things at the bottom and dry out fridges before storing them. Trolleys are beside
    the loading bay.
  reason: background, advice or procedure, not a rule
