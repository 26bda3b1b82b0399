format: 1
name: blood-donation
variables:
  age:
    type: int
    unit: years
    min: 0
    description: The donor's age
  weight:
    type: real
    unit: kg
    min: 0
    description: The donor's body weight
  donation_type:
    type: enum
    description: What the donor wants to give
    values:
      whole_blood: The donor gives whole blood
      plasma: The donor gives plasma
      platelets: The donor gives platelets
  recent_tattoo:
    type: bool
    assume: false
    description: The donor has had a tattoo in the last four months
  on_antibiotics:
    type: bool
    assume: false
    description: The donor is currently taking antibiotics
  can_donate:
    type: bool
    role: outcome
    otherwise: false
    description: The donor is allowed to donate
  consent_required:
    type: bool
    role: outcome
    otherwise: false
    description: The donor needs a parent's written consent
  interval:
    type: int
    unit: days
    min: 0
    role: outcome
    description: Days that the donor must wait between donations
rules:
  - id: basic-eligibility
    if: age >= 16 and age <= 70 and weight >= 50
    then: can_donate
  - id: tattoo-deferral
    if: recent_tattoo
    then: not can_donate
    overrides: [basic-eligibility]
  - id: antibiotic-deferral
    if: on_antibiotics
    then: not can_donate
    overrides: [basic-eligibility]
  - id: minors
    if: age < 18
    then: consent_required
  - id: whole-blood-interval
    if: donation_type == whole_blood
    then: interval == 56
  - id: plasma-interval
    if: donation_type == plasma
    then: interval == 28
  - id: platelet-interval
    if: donation_type == platelets
    then: interval == 14
