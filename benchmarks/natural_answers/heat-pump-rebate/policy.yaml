format: 1
name: heat-pump-rebate
documents:
- terms.md
variables:
  owns_home:
    type: bool
    description: The applicant owns the home
    examples:
    - It's my own house
  days_since_install:
    type: int
    description: Days between installation and the application
    unit: days
    min: 0
    examples:
    - It was installed 30 days ago
  certified_installer:
    type: bool
    description: A certified contractor installed the system
    assume: true
    examples:
    - A certified contractor put it in
  new_home:
    type: bool
    description: The home is less than two years old
    assume: false
    examples:
    - The house was built last year
  system:
    type: enum
    description: Type of heat pump
    values:
      ductless: The system is a ductless mini-split
      central: The system is central ducted
      geothermal: The system is geothermal
    examples:
    - We got a mini-split
  heads:
    type: int
    description: Number of indoor heads
    min: 1
    examples:
    - It has three heads
  replaces_oil:
    type: bool
    description: The heat pump replaces oil heating
    examples:
    - We took out the oil furnace
  income:
    type: real
    description: Yearly household income
    unit: CAD
    min: 0
    examples:
    - We make $48,000 a year
  project_cost:
    type: real
    description: Cost of the project
    unit: CAD
    min: 0
    examples:
    - The invoice was $12,000
  eligible:
    type: bool
    description: The application qualifies for the rebate
    role: outcome
    otherwise: false
    examples:
    - You qualify
    source:
    - document: terms.md
      quote: You qualify if you own the home and apply within 90 days of installation.
  base_rebate:
    type: real
    description: Base rebate, before any oil bonus
    unit: CAD
    role: outcome
    otherwise: 0
    examples:
    - Your rebate is $2,500
    source:
    - document: terms.md
      quote: Rebates and bonuses are paid only on qualifying applications.
  oil_bonus:
    type: real
    description: Bonus for replacing oil heating
    unit: CAD
    role: outcome
    otherwise: 0
    examples:
    - You get a $750 oil bonus
    source:
    - document: terms.md
      quote: Rebates and bonuses are paid only on qualifying applications.
  inspection_required:
    type: bool
    description: An inspection is needed before payment
    role: outcome
    otherwise: false
    examples:
    - We need to inspect it first
    source:
    - document: terms.md
      quote: Only geothermal systems and projects costing more than $15,000 need an inspection before we pay.
rules:
- id: qualifies
  if: owns_home and days_since_install <= 90
  then: eligible
  source:
  - document: terms.md
    quote: You qualify if you own the home and apply within 90 days of installation.
- id: installer
  if: not certified_installer
  then: not eligible
  overrides:
  - qualifies
  source:
  - document: terms.md
    quote: Systems that were not installed by a certified contractor do not qualify.
- id: new_build
  if: new_home
  then: not eligible
  overrides:
  - qualifies
  source:
  - document: terms.md
    quote: Homes less than 2 years old do not qualify.
- id: ductless
  if: eligible and system == ductless
  then: base_rebate == min(400 * heads, 1600)
  source:
  - document: terms.md
    quote: '| Ductless mini-split | $400 per indoor head, up to $1,600 |'
- id: central
  if: eligible and system == central
  then: base_rebate == 2500
  source:
  - document: terms.md
    quote: '| Central ducted | $2,500 |'
- id: geothermal
  if: eligible and system == geothermal
  then: base_rebate == 5000
  source:
  - document: terms.md
    quote: '| Geothermal | $5,000 |'
- id: oil
  if: eligible and replaces_oil
  then: oil_bonus == 750
  source:
  - document: terms.md
    quote: If the heat pump replaces oil heating, we add an oil bonus of $750.
- id: oil_low
  if: eligible and replaces_oil and income < 55000
  then: oil_bonus == 1500
  overrides:
  - oil
  source:
  - document: terms.md
    quote: The oil bonus is $1,500 instead where household income is under $55,000 a year.
- id: inspect
  if: system == geothermal or project_cost > 15000
  then: inspection_required
  source:
  - document: terms.md
    quote: Only geothermal systems and projects costing more than $15,000 need an inspection before we pay.
not_formalized:
- quote: This program helps Nova Scotia households switch to efficient heating. Amounts are in Canadian dollars.
  reason: background, advice or procedure, not a rule
- quote: Tenants are welcome to pass this page to their landlord.
  reason: background, advice or procedure, not a rule
- quote: '| System | Base rebate |'
  reason: a table heading
- quote: Income does not affect the base rebate.
  reason: background, advice or procedure, not a rule
- quote: Our inspector will phone you to arrange a time. Please keep pets indoors during the visit.
  reason: background, advice or procedure, not a rule
- quote: Upload your paid invoice and a photo of the outdoor unit's nameplate through your online account. Keep copies of
    everything you send us. If you would prefer a paper form, our customer care team can mail one.
  reason: background, advice or procedure, not a rule
- quote: We suggest getting more than one quote before you choose a contractor. Rinse the filters regularly, keep snow away
    from the outdoor unit, and leave the thermostat at a steady temperature.
  reason: background, advice or procedure, not a rule
