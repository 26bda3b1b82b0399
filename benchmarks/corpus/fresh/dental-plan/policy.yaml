format: 1
name: dental-plan
variables:
  treatment:
    type: enum
    description: The treatment that the patient has
    values:
      cleaning: The treatment is a cleaning
      filling: The treatment is a filling
      crown: The treatment is a crown
      whitening: The treatment is teeth whitening
    examples: ["I need a filling", "I am booked in for a cleaning", "My dentist recommends a crown"]
  months_enrolled:
    type: int
    unit: months
    min: 0
    description: Whole months that the patient has been on the plan
    examples: ["I have been on the plan for 8 months", "I enrolled two years ago"]
  out_of_network:
    type: bool
    assume: false
    description: The dentist is outside the plan's network
    examples: ["My dentist is out of network", "The clinic is not on your list"]
  accident:
    type: bool
    assume: false
    description: The tooth was damaged in an accident
    examples: ["I broke the tooth in a fall", "It was chipped in an accident"]
  cost:
    type: real
    unit: USD
    min: 0
    description: The dentist's price for the treatment
    examples: ["The quote is $900", "It will cost 250 dollars"]
  covered:
    type: bool
    role: outcome
    otherwise: false
    description: The plan covers the treatment
    examples: ["That is covered", "Your plan includes this treatment"]
  coverage_rate:
    type: int
    unit: percent
    min: 0
    max: 100
    role: outcome
    otherwise: 0
    description: Percentage of the price that the plan pays
    examples: ["We pay 80% of the bill", "It is covered at 50 percent"]
  preapproval_required:
    type: bool
    role: outcome
    otherwise: false
    description: The treatment needs pre-approval
    examples: ["You need pre-approval", "Please get authorization before the appointment"]
rules:
  - id: cleanings
    if: treatment == cleaning
    then: covered
  - id: fillings
    if: treatment == filling and (months_enrolled >= 3 or accident)
    then: covered
  - id: crowns
    if: treatment == crown and (months_enrolled >= 12 or accident)
    then: covered
  - id: cleaning-rate
    if: covered and treatment == cleaning
    then: coverage_rate == 100
  - id: filling-rate
    if: covered and treatment == filling
    then: coverage_rate == 80
  - id: crown-rate
    if: covered and treatment == crown
    then: coverage_rate == 50
  - id: out-of-network-rate
    if: covered and out_of_network
    then: coverage_rate == 40
    overrides: [cleaning-rate, filling-rate, crown-rate]
  - id: preapproval
    if: cost > 600
    then: preapproval_required
