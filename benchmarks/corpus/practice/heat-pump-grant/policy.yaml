format: 1
name: heat-pump-grant
variables:
  owns_home:
    type: bool
    description: The applicant owns the home
    examples: ["I own my house", "We are the homeowners"]
  pump_type:
    type: enum
    description: The kind of heat pump to be installed
    values:
      air_source: An air source heat pump
      ground_source: A ground source heat pump
      hybrid: A hybrid heat pump that works alongside a gas boiler
    examples: ["We are getting an air source heat pump", "I have chosen a ground source system"]
  income:
    type: int
    unit: EUR
    min: 0
    description: Yearly household income
    examples: ["Our household income is 52,000 euros", "We earn €28,000 a year"]
  house_age:
    type: int
    unit: years
    min: 0
    description: Age of the house
    examples: ["The house is 25 years old", "It was built 12 years ago"]
  previous_grant:
    type: bool
    assume: false
    description: The applicant has already received a heat pump grant
    examples: ["I got this grant before", "We already claimed the grant once"]
  qualifies:
    type: bool
    role: outcome
    otherwise: false
    description: The applicant qualifies for the heat pump grant
    examples: ["You qualify for the grant", "You are eligible"]
  grant_amount:
    type: int
    unit: EUR
    min: 0
    role: outcome
    otherwise: 0
    description: The amount of the grant
    examples: ["Your grant is €4,000", "You will receive 6,500 euros"]
  free_insulation:
    type: bool
    role: outcome
    otherwise: false
    description: The applicant gets free loft insulation
    examples: ["Your loft will be insulated for free", "You get free insulation"]
  survey_required:
    type: bool
    role: outcome
    otherwise: false
    description: An energy survey of the house is required
    examples: ["You need an energy survey", "A survey must be done first"]
rules:
  - id: owners
    if: owns_home and house_age >= 5 and pump_type != hybrid
    then: qualifies
  - id: once-only
    if: previous_grant
    then: not qualifies
    overrides: [owners]
  - id: air-amount
    if: qualifies and pump_type == air_source
    then: grant_amount == 4000
  - id: ground-amount
    if: qualifies and pump_type == ground_source
    then: grant_amount == 6500
  - id: low-income-insulation
    if: owns_home and income < 30000
    then: free_insulation
  - id: old-houses
    if: house_age > 40
    then: survey_required
