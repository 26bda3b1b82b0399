format: 1
name: relocation-allowance
variables:
  distance:
    type: real
    unit: km
    min: 0
    description: The distance of the move
    examples: ["I am moving 300 km", "The new office is 120 km away"]
  reason:
    type: enum
    description: Why the employee is moving
    values:
      company_transfer: The company is transferring the employee
      new_hire: The employee is a new hire moving to take the job
      own_request: The employee is moving by their own choice
    examples: ["The company is transferring me", "I am a new hire", "I asked to move"]
  with_family:
    type: bool
    description: The employee is moving with family
    examples: ["My wife and kids are coming with me"]
  international:
    type: bool
    assume: false
    description: The move is to another country
    examples: ["I am moving abroad"]
  months_since_move:
    type: int
    unit: months
    min: 0
    description: Whole months since the move
    examples: ["I relocated 10 months ago"]
  resigning:
    type: bool
    assume: false
    description: The employee is resigning
    examples: ["I am quitting", "I handed in my notice"]
  eligible:
    type: bool
    role: outcome
    otherwise: false
    description: The employee is eligible for the relocation allowance
    examples: ["You qualify for the relocation allowance"]
  allowance:
    type: real
    unit: EUR
    min: 0
    role: outcome
    otherwise: 0
    description: The amount of the relocation allowance
    examples: ["You will receive 3,000 euros"]
  housing_days:
    type: int
    unit: days
    min: 0
    role: outcome
    otherwise: 0
    description: Days of paid temporary housing
    examples: ["We pay for 30 days of temporary housing"]
  must_repay:
    type: bool
    role: outcome
    otherwise: false
    description: The employee must repay the allowance
    examples: ["You have to pay the allowance back"]
rules:
  - {id: eligibility, if: distance >= 80 and reason != own_request, then: eligible}
  - {id: single-amount, if: eligible and not with_family, then: allowance == 3000}
  - {id: family-amount, if: eligible and with_family, then: allowance == 5500}
  - {id: housing, if: eligible, then: housing_days == 30}
  - {id: housing-abroad, if: eligible and international, then: housing_days == 60, overrides: [housing]}
  - {id: clawback, if: resigning and months_since_move < 18, then: must_repay}
