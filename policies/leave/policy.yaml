format: 1
name: leave
documents: [handbook.md]

variables:
  employment:
    type: enum
    description: How the employee is employed
    values:
      full_time: The employee works full time
      part_time: The employee works part time
      contractor: The person works as a contractor
    value_phrases:
      contractor: [freelancer, freelance]
  service:
    type: int
    unit: months
    min: 0
    description: Whole months of service completed
    examples:
      - "I have worked here for 14 months"
      - "I joined the company three years ago"
    phrases: [service, tenure, employed]
  has_resigned:
    type: bool
    role: trusted
    assume: false
    description: The employee has resigned
    examples:
      - "I have handed in my resignation"
      - "I quit last week"
    phrases: [quit, handed in my notice]
  multiple_birth:
    type: bool
    assume: false
    description: The employee is having twins or more children at once
    examples:
      - "We are expecting twins"
      - "My partner gave birth to triplets"
    phrases: [twins, triplets, expecting twins]
  notice:
    type: int
    unit: days
    min: 0
    description: Days of advance notice that the employee gives before the leave
    examples:
      - "I am giving 45 days of notice"
      - "I told my manager two weeks in advance"
  premature_birth:
    type: bool
    assume: false
    description: The baby was born prematurely
    examples:
      - "The baby came early"
      - "Our daughter was premature"
    phrases: [premature, born early]
  birth_date:
    type: date
    description: The date on which the child is born
    examples:
      - "The baby was born on 3 March 2026"
  start_date:
    type: date
    description: The date on which the parental leave starts
    examples:
      - "I want to start my leave on 1 June 2026"
  sick_days:
    type: int
    unit: days
    min: 0
    description: Days in a row that the employee is off sick
    examples:
      - "I have been off sick for 4 days"
      - "I was ill for two days"
    phrases: [off sick, out sick]
  eligible:
    type: bool
    role: outcome
    otherwise: false
    description: The employee is eligible for paid parental leave
    source:
      document: handbook.md
      quote: "Nobody else qualifies, including part-time staff and contractors."
    examples:
      - "You are eligible"
      - "You qualify for paid leave"
      - "You can take parental leave"
    phrases: [qualify, get parental leave, get paid leave]
  leave_weeks:
    type: int
    unit: weeks
    min: 0
    role: outcome
    otherwise: 0
    description: Weeks of paid parental leave that the employee gets
    source:
      document: handbook.md
      quote: "An employee who qualifies gets 20 weeks of paid leave."
    examples:
      - "You get 20 weeks of paid leave"
      - "You can take up to 20 weeks"
  pay_rate:
    type: int
    unit: percent
    min: 0
    max: 100
    role: outcome
    otherwise: 0
    description: Percentage of salary paid during parental leave
    source:
      document: handbook.md
      quote: "The leave is paid at 80% of salary."
    examples:
      - "You will be paid 80% of your salary"
    phrases: [pay, paid at]
  notice_sufficient:
    type: bool
    role: outcome
    otherwise: false
    description: The employee has given enough notice
    source:
      document: handbook.md
      quote: "You must give at least 30 days of notice before the leave begins."
    examples:
      - "That is enough notice"
      - "You told us early enough"
  start_allowed:
    type: bool
    role: outcome
    otherwise: false
    description: The leave may start on the chosen date
    source:
      document: handbook.md
      quote: "The leave may start no earlier than 14 days before the birth and no later than 180 days after it."
    examples:
      - "That start date is allowed"
      - "You can begin your leave on that date"
  vacation_days:
    type: int
    unit: days
    min: 0
    role: outcome
    description: Days of vacation that the employee gets each year
    examples:
      - "You get 15 vacation days a year"
      - "Your annual holiday allowance is 25 days"
    phrases: [vacation, annual leave]
  carried_over:
    type: int
    unit: days
    min: 0
    role: outcome
    description: Unused vacation days that are carried over into next year
    examples:
      - "You can carry over up to 5 days"
    phrases: [carry over, roll over]
  doctors_note_required:
    type: bool
    role: outcome
    otherwise: false
    description: The employee needs a doctor's note
    source:
      document: handbook.md
      quote: "A doctor's note is required only if you are off sick for more than 3 days in a row."
    examples:
      - "You need a doctor's note"
      - "Please send us a medical certificate"
    phrases: [need a note, need a sick note]

rules:
  - id: eligibility
    if: employment == full_time and service >= 12
    then: eligible
    source:
      document: handbook.md
      quote: "Full-time staff qualify for paid parental leave after 12 months of service."
  - id: leavers
    if: has_resigned
    then: not eligible
    overrides: [eligibility]
    source:
      document: handbook.md
      quote: "This does not apply once an employee has resigned."
  - id: duration
    if: eligible
    then: leave_weeks == 20
    source:
      document: handbook.md
      quote: "An employee who qualifies gets 20 weeks of paid leave."
  - id: multiple-birth
    if: eligible and multiple_birth
    then: leave_weeks == 26
    overrides: [duration]
    source:
      document: handbook.md
      quote: "For twins or any other multiple birth, this rises to 26 weeks."
  - id: standard-pay
    if: eligible
    then: pay_rate == 80
    source:
      document: handbook.md
      quote: "The leave is paid at 80% of salary."
  - id: long-service-pay
    if: eligible and service >= 36
    then: pay_rate == 100
    overrides: [standard-pay]
    source:
      document: handbook.md
      quote: "After 36 months of service it is paid at 100% of salary."
  - id: notice-period
    if: notice >= 30
    then: notice_sufficient
    source:
      document: handbook.md
      quote: "You must give at least 30 days of notice before the leave begins."
  - id: premature-notice
    if: premature_birth
    then: notice_sufficient
    source:
      document: handbook.md
      quote: "If the baby is born prematurely, any notice is enough."
  - id: start-window
    if: birth_date - start_date <= 14 and start_date - birth_date <= 180
    then: start_allowed
    source:
      document: handbook.md
      quote: "The leave may start no earlier than 14 days before the birth and no later than 180 days after it."
  - id: vacation-full-time
    if: employment == full_time
    then: vacation_days == 15
    source:
      document: handbook.md
      quote: "Full-time staff get 15 days of vacation a year."
  - id: vacation-long-service
    if: employment == full_time and service >= 60
    then: vacation_days == 25
    overrides: [vacation-full-time]
    source:
      document: handbook.md
      quote: "After five years of service, full-time staff get 25 days a year instead."
  - id: vacation-part-time
    if: employment == part_time
    then: vacation_days == 10
    source:
      document: handbook.md
      quote: "Part-time staff get 10 days of vacation a year."
  - id: vacation-contractors
    if: employment == contractor
    then: vacation_days == 0
    source:
      document: handbook.md
      quote: "Contractors get no paid vacation."
  - id: carry-over
    then: carried_over <= 5
    source:
      document: handbook.md
      quote: "You may carry over up to 5 unused vacation days into the next year."
  - id: doctors-note
    if: sick_days > 3
    then: doctors_note_required
    source:
      document: handbook.md
      quote: "A doctor's note is required only if you are off sick for more than 3 days in a row."

not_formalized:
  - quote: "This handbook explains the time off that you can take while you work with us."
    reason: introduction
  - quote: "Managers should be flexible about dates."
    reason: discretion, not a rule
  - quote: "We encourage everyone to take a proper break each year."
    reason: advice, not a rule
  - quote: "Let your team know as early in the day as you can."
    reason: advice, not a rule
  - quote: "The People team is happy to talk through your plans in confidence."
    reason: contact information
