format: 1
name: utility-hardship
variables:
  income: {type: real, unit: USD, min: 0, description: The household's yearly income}
  on_benefits: {type: bool, assume: false, description: The customer receives government benefits}
  account_type:
    type: enum
    description: The kind of account
    values: {residential: The account is for a home, business: The account is for a business}
  arrears: {type: real, unit: USD, min: 0, description: The overdue amount that the customer owes}
  medical_equipment: {type: bool, assume: false, description: Someone in the home depends on powered medical equipment}
  age: {type: int, unit: years, min: 0, description: The account holder's age}
  eligible: {type: bool, role: outcome, otherwise: false, description: The customer qualifies for the hardship program}
  discount: {type: int, unit: percent, min: 0, max: 100, role: outcome, otherwise: 0, description: The hardship discount on the bill}
  plan_months: {type: int, unit: months, min: 0, role: outcome, otherwise: 0, description: The length of the payment plan for the overdue amount}
  protected: {type: bool, role: outcome, otherwise: false, description: The customer is protected from disconnection}
rules:
  - {id: low-income, if: account_type == residential and income <= 32000, then: eligible}
  - {id: benefits, if: account_type == residential and on_benefits, then: eligible}
  - {id: base-discount, if: eligible, then: discount == 20}
  - {id: deep-discount, if: eligible and income <= 16000, then: discount == 40, overrides: [base-discount]}
  - {id: short-plan, if: 0 < arrears <= 600, then: plan_months == 6}
  - {id: long-plan, if: arrears > 600, then: plan_months == 18}
  - {id: medical, if: medical_equipment, then: protected}
  - {id: elderly, if: account_type == residential and age >= 75, then: protected}
