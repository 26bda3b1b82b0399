format: 1
name: overtime-pay
variables:
  staff:
    type: enum
    description: How the worker is engaged
    values:
      hourly: The worker is an hourly employee
      salaried: The worker is a salaried employee
      contractor: The worker is a contractor
    phrases: [employment type, pay basis, staff category]
    value_phrases:
      hourly: [hourly, paid by the hour, on an hourly wage]
      salaried: [salaried, on a salary, fixed annual pay]
      contractor: [contractor, freelancer, self-employed]
  hours_worked:
    type: real
    unit: hours
    min: 0
    max: 168
    description: Hours worked in the week
    examples: ["I worked 46 hours this week"]
    phrases: [hours worked, weekly hours, hours on the timesheet]
  approved:
    type: bool
    description: A manager approved the extra hours in advance
    examples: ["My manager approved the extra hours beforehand"]
    phrases: [manager approved, pre-approved, signed off in advance, authorised]
    value_phrases:
      false: [not approved, without approval, nobody signed off]
  holiday:
    type: bool
    assume: false
    description: The extra hours were worked on a public holiday
    examples: ["The extra shift was on a public holiday"]
    phrases: [public holiday, bank holiday, holiday shift]
    value_phrases:
      false: [ordinary day, normal working day, not a holiday]
  overtime_due:
    type: bool
    role: outcome
    otherwise: false
    description: The worker gets overtime pay
    examples: ["You are entitled to overtime pay"]
    phrases: [get overtime pay, qualify for overtime, owed overtime]
    value_phrases:
      false: [no overtime pay, not eligible for overtime]
  overtime_rate:
    type: int
    unit: percent
    min: 0
    role: outcome
    otherwise: 0
    description: Overtime pay as a percentage of the normal hourly wage
    examples: ["Your overtime is paid at 150%"]
    phrases: [overtime rate, premium rate, rate for extra hours]
  overtime_hours:
    type: real
    unit: hours
    min: 0
    role: outcome
    otherwise: 0
    description: Hours that are paid as overtime
    examples: ["You will be paid for 6 hours of overtime"]
    phrases: [overtime hours, hours of overtime, paid extra hours]
  time_off:
    type: bool
    role: outcome
    otherwise: false
    description: The worker gets time off in lieu
    examples: ["You can take time off in lieu"]
    phrases: [time off in lieu, comp time, compensatory leave]
    value_phrases:
      false: [no time off in lieu, no comp time]
rules:
  - {id: entitlement, if: staff == hourly and hours_worked > 40 and approved, then: overtime_due}
  - {id: usual-rate, if: overtime_due, then: overtime_rate == 150}
  - {id: holiday-rate, if: overtime_due and holiday, then: overtime_rate == 200, overrides: [usual-rate]}
  - {id: paid-hours, if: overtime_due, then: "overtime_hours == min(hours_worked - 40, 20)"}
  - {id: lieu, if: staff == salaried and hours_worked > 45 and approved, then: time_off}
