format: 1
name: fishing-licence
variables:
  age:
    type: int
    unit: years
    min: 0
    description: The angler's age
    examples: ["I am 34 years old", "I'm 70"]
  resident:
    type: bool
    description: The angler is a resident of the state
    examples: ["I live in the state", "I'm a state resident"]
  veteran:
    type: bool
    assume: false
    description: The angler is a military veteran
    examples: ["I am a veteran", "I served in the army"]
  species:
    type: enum
    description: The kind of fish
    values:
      trout: The fish is a trout
      bass: The fish is a bass
      sturgeon: The fish is a sturgeon
    examples: ["I caught a trout", "I am fishing for bass"]
  fish_length:
    type: real
    unit: inches
    min: 0
    description: Length of the fish that was caught
    examples: ["It is 15 inches long", "The fish measures 9 inches"]
  licence_required:
    type: bool
    role: outcome
    otherwise: false
    description: The angler needs a fishing licence
    examples: ["You need a licence", "You must hold a fishing license"]
  licence_fee:
    type: int
    unit: USD
    min: 0
    role: outcome
    otherwise: 0
    description: The price of the annual licence
    examples: ["The licence costs $30", "You pay 75 dollars a year"]
  may_keep:
    type: bool
    role: outcome
    otherwise: false
    description: The fish is legal to keep
    examples: ["You can keep it", "You may take that fish home"]
  daily_limit:
    type: int
    unit: fish
    min: 0
    role: outcome
    description: The number of fish of that kind that may be kept in a day
    examples: ["The daily limit is 5 fish", "You may keep up to 3 a day"]
rules:
  - id: who-needs-one
    if: age >= 16
    then: licence_required
  - id: resident-fee
    if: licence_required and resident
    then: licence_fee == 30
  - id: reduced-fee
    if: licence_required and resident and (age >= 65 or veteran)
    then: licence_fee == 10
    overrides: [resident-fee]
  - id: visitor-fee
    if: licence_required and not resident
    then: licence_fee == 75
  - id: trout-size
    if: species == trout and fish_length >= 10
    then: may_keep
  - id: bass-slot
    if: species == bass and fish_length >= 14 and fish_length <= 20
    then: may_keep
  - id: trout-limit
    if: species == trout
    then: daily_limit == 5
  - id: bass-limit
    if: species == bass
    then: daily_limit == 3
  - id: sturgeon-limit
    if: species == sturgeon
    then: daily_limit == 0
