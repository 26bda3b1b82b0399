format: 1
name: museum-passes
variables:
  age: {type: int, unit: years, min: 0, description: The visitor's age}
  student: {type: bool, assume: false, description: The visitor is a student}
  tier:
    type: enum
    description: The kind of annual pass
    values:
      standard: The pass is a Standard pass
      plus: The pass is a Plus pass
      patron: The pass is a Patron pass
  days_since_purchase: {type: int, unit: days, min: 0, description: Days since the pass was bought}
  used: {type: bool, description: The pass has been used for a visit}
  price: {type: real, unit: USD, min: 0, role: outcome, description: The price of the annual pass}
  guests: {type: int, unit: guests, min: 0, role: outcome, description: The number of guests that the pass holder may bring for free}
  exhibitions_included: {type: bool, role: outcome, otherwise: false, description: The pass includes special exhibitions}
  refundable: {type: bool, role: outcome, otherwise: false, description: The pass can be refunded}
rules:
  - {id: standard-price, if: tier == standard, then: price == 60}
  - {id: concession, if: tier == standard and (student or age >= 65), then: price == 40, overrides: [standard-price]}
  - {id: plus-price, if: tier == plus, then: price == 110}
  - {id: patron-price, if: tier == patron, then: price == 250}
  - {id: standard-guests, if: tier == standard, then: guests == 0}
  - {id: plus-guests, if: tier == plus, then: guests == 1}
  - {id: patron-guests, if: tier == patron, then: guests == 4}
  - {id: exhibitions, if: "tier in [plus, patron]", then: exhibitions_included}
  - {id: refund, if: days_since_purchase <= 14 and not used, then: refundable}
