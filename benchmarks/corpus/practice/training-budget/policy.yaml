format: 1
name: training-budget
variables:
  contract:
    type: enum
    description: The employee's kind of contract
    values:
      permanent: The employee has a permanent contract
      fixed_term: The employee has a fixed-term contract
      intern: The employee is an intern
    examples: ["I am a permanent employee", "I'm on a fixed-term contract"]
  service:
    type: int
    unit: months
    min: 0
    description: Whole months that the employee has worked for the company
    examples: ["I have been here for 9 months", "I joined two years ago"]
  course_cost:
    type: real
    unit: EUR
    min: 0
    description: The cost of the course
    examples: ["The course costs 450 euros"]
  job_related:
    type: bool
    description: The course is related to the employee's job
    examples: ["The course is relevant to my role", "I need it for my work"]
  resigned:
    type: bool
    assume: false
    description: The employee has resigned
    examples: ["I have handed in my notice"]
  eligible:
    type: bool
    role: outcome
    otherwise: false
    description: The employee is eligible for the training budget
    examples: ["You qualify for the training budget", "You can use the budget"]
  budget:
    type: real
    unit: EUR
    min: 0
    role: outcome
    otherwise: 0
    description: The employee's yearly training budget
    examples: ["You get 1,200 euros a year for training"]
  approval_required:
    type: bool
    role: outcome
    otherwise: false
    description: The course needs a director's approval
    examples: ["A director has to sign this off"]
  study_days:
    type: int
    unit: days
    min: 0
    role: outcome
    otherwise: 0
    description: Paid study days that the employee gets each year
    examples: ["You get 5 paid study days"]
rules:
  - {id: permanent-staff, if: contract == permanent and service >= 6, then: eligible}
  - {id: fixed-term-staff, if: contract == fixed_term and service >= 12, then: eligible}
  - {id: leavers, if: resigned, then: not eligible, overrides: [permanent-staff, fixed-term-staff]}
  - {id: base-budget, if: eligible, then: budget == 1200}
  - {id: long-service, if: eligible and service >= 48, then: budget == 2000, overrides: [base-budget]}
  - {id: approval, if: course_cost > 800 or not job_related, then: approval_required}
  - {id: study-permanent, if: eligible and contract == permanent, then: study_days == 5}
  - {id: study-fixed-term, if: eligible and contract == fixed_term, then: study_days == 2}
