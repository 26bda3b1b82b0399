format: 1
name: storage-units
variables:
  size:
    type: enum
    description: The size of the storage unit
    values: {small: The unit is small, medium: The unit is medium, large: The unit is large}
    phrases: [unit size, size of unit, storage size]
    value_phrases:
      small: [small unit, smallest unit, small locker]
      medium: [medium unit, mid-size unit, medium-sized]
      large: [large unit, biggest unit, big unit]
  climate_controlled:
    type: bool
    assume: false
    description: The unit is climate controlled
    phrases: [climate controlled, with climate control, temperature controlled]
    value_phrases: {false: [no climate control, unheated, ordinary unit]}
  term:
    type: int
    unit: months
    min: 1
    description: The length of the rental contract
    phrases: [contract length, rental term, sign up for, lease]
  days_late:
    type: int
    unit: days
    min: 0
    description: Days by which the rent is overdue
    phrases: [days late, overdue, behind on rent, past due]
  goods_value:
    type: real
    unit: USD
    min: 0
    description: The value of the stored goods
    phrases: [goods are worth, value of contents, belongings worth]
  rent:
    type: real
    unit: USD
    min: 0
    role: outcome
    description: The monthly rent of the unit
    phrases: [monthly rent, per month, monthly rate]
  first_month_free:
    type: bool
    role: outcome
    otherwise: false
    description: The first month is free
    phrases: [first month free, free month, no rent for the first month]
    value_phrases: {false: [pay for the first month, no free month]}
  insurance_required:
    type: bool
    role: outcome
    otherwise: false
    description: The customer must insure the stored goods
    phrases: [insurance is required, need insurance, must be insured]
    value_phrases: {false: [insurance is optional, no insurance needed]}
  late_fee:
    type: real
    unit: USD
    min: 0
    role: outcome
    otherwise: 0
    description: The fee for paying the rent late
    phrases: [late fee, late charge, penalty]
rules:
  - {id: small-rent, if: size == small, then: rent == (if climate_controlled then 65 else 45)}
  - {id: medium-rent, if: size == medium, then: rent == (if climate_controlled then 110 else 85)}
  - {id: large-rent, if: size == large, then: rent == (if climate_controlled then 180 else 140)}
  - {id: free-month, if: term >= 6, then: first_month_free}
  - {id: insurance, if: goods_value > 2000, then: insurance_required}
  - {id: late, if: days_late > 5, then: late_fee == 15}
  - {id: very-late, if: days_late > 30, then: late_fee == 50, overrides: [late]}
