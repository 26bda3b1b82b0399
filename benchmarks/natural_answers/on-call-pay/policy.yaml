format: 1
name: on-call-pay
documents:
- terms.md
variables:
  job:
    type: enum
    description: The person's job
    values:
      engineer: The person is an engineer or other non-manager employee
      manager: The person is a manager
      intern: The person is an intern
    examples:
    - I'm an engineer
  service:
    type: int
    description: Completed length of service
    unit: months
    min: 0
    examples:
    - I joined 8 months ago
  weekday_shifts:
    type: int
    description: Weekday standby shifts in the month
    min: 0
    examples:
    - I did 5 weekday shifts
  weekend_shifts:
    type: int
    description: Weekend standby shifts in the month
    min: 0
    examples:
    - I covered two weekend shifts
  hours_worked:
    type: real
    description: Time worked on the call-out
    unit: hours
    min: 0
    examples:
    - The incident took 3 hours
  public_holiday:
    type: bool
    description: The call-out was on a public holiday
    assume: false
    examples:
    - I was paged on Republic Day
  days_since:
    type: int
    description: Days between the shift or call-out and the claim
    unit: days
    min: 0
    examples:
    - It was 20 days ago
  hospitalised:
    type: bool
    description: The person was hospitalised during the claim period
    assume: false
    examples:
    - I was admitted to hospital
  may_be_rostered:
    type: bool
    description: The person may join the on-call roster
    role: outcome
    otherwise: false
    examples:
    - You can join the roster
    source:
    - document: terms.md
      quote: Employees may join the on-call roster after completing 6 months of service.
  standby_allowance:
    type: real
    description: Standby allowance for the month
    unit: INR
    role: outcome
    examples:
    - Your allowance is ₹4,200
  callout_pay:
    type: real
    description: Pay for the call-out
    unit: INR
    role: outcome
    examples:
    - You'll get ₹1,500 for the incident
  rest_day:
    type: bool
    description: The person earns a compensatory rest day
    role: outcome
    otherwise: false
    examples:
    - You get a comp-off
    source:
    - document: terms.md
      quote: Anyone, managers included, who works 4 hours or more on a single call-out earns a compensatory rest day.
  claim_accepted:
    type: bool
    description: The claim is in time to be accepted
    role: outcome
    otherwise: false
    examples:
    - You can still claim
    source:
    - document: terms.md
      quote: Claims are accepted up to 30 days after the shift or call-out.
rules:
- id: roster
  if: service >= 6
  then: may_be_rostered
  source:
  - document: terms.md
    quote: Employees may join the on-call roster after completing 6 months of service.
- id: interns
  if: job == intern
  then: not may_be_rostered
  overrides:
  - roster
  source:
  - document: terms.md
    quote: Interns are never rostered, whatever their length of service.
- id: standby
  then: standby_allowance == min(600 * weekday_shifts + 1200 * weekend_shifts, 12000)
  source:
  - document: terms.md
    quote: The standby allowance is ₹600 for each weekday shift and ₹1,200 for each weekend shift, subject to a ceiling of
      ₹12,000 a month.
- id: managers
  if: job == manager
  then: standby_allowance == 0
  overrides:
  - standby
  source:
  - document: terms.md
    quote: Managers do not receive standby allowance or call-out pay.
- id: callout
  then: callout_pay == 500 * max(hours_worked, 2)
  source:
  - document: terms.md
    quote: Work on an incident is paid at ₹500 an hour, with a minimum of two hours paid for each call-out.
- id: holiday
  if: public_holiday and job != manager
  then: callout_pay == 1000 * max(hours_worked, 2)
  overrides:
  - callout
  source:
  - document: terms.md
    quote: On a public holiday the rate is ₹1,000 an hour, with the same minimum.
- id: managers_callout
  if: job == manager
  then: callout_pay == 0
  overrides:
  - callout
  source:
  - document: terms.md
    quote: The exclusion of managers applies on public holidays too.
- id: rest
  if: hours_worked >= 4
  then: rest_day
  source:
  - document: terms.md
    quote: Anyone, managers included, who works 4 hours or more on a single call-out earns a compensatory rest day.
- id: deadline
  if: days_since <= 30
  then: claim_accepted
  source:
  - document: terms.md
    quote: Claims are accepted up to 30 days after the shift or call-out.
- id: medical
  if: hospitalised and days_since <= 60
  then: claim_accepted
  source:
  - document: terms.md
    quote: If you were hospitalised during that period, you have 60 days instead.
not_formalized:
- quote: This policy applies to colleagues in our Pune and Kochi offices who support production systems outside business hours.
    We value the time you give up to keep our clients running.
  reason: background, advice or procedure, not a rule
- quote: New joiners are encouraged to shadow a senior colleague and read the runbooks.
  reason: background, advice or procedure, not a rule
- quote: Kindly inform your team before taking it.
  reason: background, advice or procedure, not a rule
- quote: Raise your claim on the HR portal and quote the incident number. For payslip queries, please write to the payroll
    helpdesk.
  reason: background, advice or procedure, not a rule
- quote: Keep your phone charged and test your VPN before the shift begins. Write a short handover note for the next engineer,
    and speak to your lead if on-call work is affecting your health.
  reason: background, advice or procedure, not a rule
