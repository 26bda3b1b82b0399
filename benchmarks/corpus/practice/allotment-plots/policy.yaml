format: 1
name: allotment-plots
variables:
  resident:
    type: bool
    description: The applicant lives in the borough
    phrases: [live in the borough, borough resident, local resident]
    value_phrases: {false: [live outside the borough, another borough]}
  age:
    type: int
    unit: years
    min: 0
    description: The applicant's age
    phrases: [years old, aged, my age]
  plot:
    type: enum
    description: The size of the plot
    values: {quarter: The plot is a quarter plot, half: The plot is a half plot, full: The plot is a full plot}
    phrases: [plot size, size of plot, allotment size]
    value_phrases:
      quarter: [quarter plot, starter plot, smallest plot]
      half: [half plot, half-size plot, half an allotment]
      full: [full plot, full-size plot, whole plot]
  pensioner:
    type: bool
    assume: false
    description: The tenant receives a state pension
    phrases: [pensioner, state pension, on a pension]
    value_phrases: {false: [no pension, not a pensioner]}
  shed_height:
    type: real
    unit: meters
    min: 0
    description: The height of the shed
    phrases: [shed height, tall, high]
  hens:
    type: int
    unit: hens
    min: 0
    description: The number of hens that the tenant wants to keep
    phrases: [hens, chickens, laying birds]
  can_apply:
    type: bool
    role: outcome
    otherwise: false
    description: The person may apply for a plot
    phrases: [can apply, eligible for a plot, join the waiting list]
    value_phrases: {false: [cannot apply, not eligible]}
  rent:
    type: real
    unit: GBP
    min: 0
    role: outcome
    description: The yearly rent of the plot
    phrases: [yearly rent, annual rent, a year]
  shed_allowed:
    type: bool
    role: outcome
    otherwise: false
    description: The shed is allowed on the plot
    phrases: [shed is allowed, can put up the shed, shed is permitted]
    value_phrases: {false: [shed is too tall, no shed]}
  hens_allowed:
    type: bool
    role: outcome
    otherwise: false
    description: The tenant may keep the hens
    phrases: [can keep hens, hens are allowed, chickens are permitted]
    value_phrases: {false: [too many hens, no chickens]}
rules:
  - {id: applicants, if: resident and age >= 18, then: can_apply}
  - {id: quarter-rent, if: plot == quarter, then: rent == 30}
  - {id: half-rent, if: plot == half, then: rent == 56}
  - {id: full-rent, if: plot == full, then: rent == 96}
  - {id: half-pensioner, if: plot == half and pensioner, then: rent == 38, overrides: [half-rent]}
  - {id: full-pensioner, if: plot == full and pensioner, then: rent == 64, overrides: [full-rent]}
  - {id: sheds, if: plot != quarter and shed_height <= 2.4, then: shed_allowed}
  - {id: poultry, if: plot == full and hens <= 6, then: hens_allowed}
