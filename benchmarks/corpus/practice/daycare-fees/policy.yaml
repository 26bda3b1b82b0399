format: 1
name: daycare-fees
variables:
  child_age: {type: int, unit: months, min: 0, description: The age of the child}
  schedule:
    type: enum
    description: The kind of place that the child has
    values:
      full_day: The child attends full days
      half_day: The child attends half days
  sibling_enrolled: {type: bool, assume: false, description: A brother or sister of the child is enrolled at the daycare}
  income: {type: int, unit: USD, min: 0, description: The yearly income of the household}
  lateness: {type: int, unit: minutes, min: 0, description: How late the child is picked up}
  monthly_fee: {type: int, unit: USD, min: 0, role: outcome, description: The monthly fee before any discount or subsidy}
  discount: {type: int, unit: percent, min: 0, max: 100, role: outcome, otherwise: 0, description: The sibling discount on the monthly fee}
  subsidy: {type: bool, role: outcome, otherwise: false, description: The family qualifies for the fee subsidy}
  late_fee: {type: int, unit: USD, min: 0, role: outcome, otherwise: 0, description: The charge for a late pickup}
rules:
  - {id: infant-full, if: schedule == full_day and child_age < 24, then: monthly_fee == 1400}
  - {id: older-full, if: schedule == full_day and child_age >= 24, then: monthly_fee == 1100}
  - {id: infant-half, if: schedule == half_day and child_age < 24, then: monthly_fee == 800}
  - {id: older-half, if: schedule == half_day and child_age >= 24, then: monthly_fee == 650}
  - {id: siblings, if: sibling_enrolled, then: discount == 10}
  - {id: low-income, if: income < 45000, then: subsidy}
  - {id: late, if: lateness > 10, then: late_fee == 20}
  - {id: very-late, if: lateness > 30, then: late_fee == 50, overrides: [late]}
