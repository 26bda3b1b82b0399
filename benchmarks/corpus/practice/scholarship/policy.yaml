format: 1
name: scholarship
variables:
  level:
    type: enum
    description: The applicant's level of study
    values:
      undergraduate: The applicant is an undergraduate
      masters: The applicant is a master's student
      doctoral: The applicant is a doctoral student
    phrases: [level of study, degree level, programme]
    value_phrases:
      undergraduate: [undergraduate, undergrad, bachelor's]
      masters: [master's, MSc, MA]
      doctoral: [doctoral, PhD, doctorate]
  gpa:
    type: real
    unit: points
    min: 0
    max: 4
    description: The applicant's grade point average
    examples: ["My GPA is 3.6"]
    phrases: [GPA, grade point average, grade average]
  full_time:
    type: bool
    description: The applicant studies full time
    examples: ["I am a full-time student"]
    phrases: [full time, full-time student, full course load]
    value_phrases:
      false: [part time, part-time student, reduced course load]
  first_generation:
    type: bool
    assume: false
    description: The applicant is the first in their family to attend university
    examples: ["I am the first in my family to go to college"]
    phrases: [first generation, first-gen, first in my family]
    value_phrases:
      false: [not first generation, my parents have degrees]
  on_probation:
    type: bool
    assume: false
    description: The applicant is on disciplinary probation
    examples: ["I am on disciplinary probation"]
    phrases: [on probation, disciplinary probation, under a conduct sanction]
    value_phrases:
      false: [in good standing, clean record, not on probation]
  eligible:
    type: bool
    role: outcome
    otherwise: false
    description: The applicant is eligible for the scholarship
    examples: ["You qualify for the scholarship"]
    phrases: [eligible, qualify for the scholarship, meet the requirements]
    value_phrases:
      false: [ineligible, do not qualify, not eligible]
  award:
    type: int
    unit: USD
    min: 0
    role: outcome
    otherwise: 0
    description: The yearly amount of the scholarship
    examples: ["You will receive $3,000 a year"]
    phrases: [award, scholarship amount, yearly grant]
  interview_required:
    type: bool
    role: outcome
    otherwise: false
    description: The applicant must attend an interview
    examples: ["You will need to attend an interview"]
    phrases: [interview required, need an interview, meet the panel]
    value_phrases:
      false: [no interview, interview not needed]
rules:
  - {id: merit, if: level != doctoral and full_time and gpa >= 3.5, then: eligible}
  - {id: access, if: level != doctoral and full_time and first_generation and gpa >= 3.0, then: eligible}
  - {id: conduct, if: on_probation, then: not eligible, overrides: [merit, access]}
  - {id: undergraduate-award, if: eligible and level == undergraduate, then: award == 3000}
  - {id: masters-award, if: eligible and level == masters, then: award == 5000}
  - {id: interview, if: eligible and level == masters, then: interview_required}
