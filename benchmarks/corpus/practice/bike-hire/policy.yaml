format: 1
name: bike-hire
variables:
  bike:
    type: enum
    description: The kind of bike that is hired
    values:
      city: The bike is a city bike
      electric: The bike is an electric bike
      cargo: The bike is a cargo bike
  age: {type: int, unit: years, min: 0, description: The age of the rider}
  duration: {type: int, unit: hours, min: 1, description: The length of the hire}
  has_id: {type: bool, description: The rider has photo ID}
  member: {type: bool, assume: false, description: The rider is a member of the cycling club}
  can_hire: {type: bool, role: outcome, otherwise: false, description: The rider may hire the bike}
  price: {type: real, unit: EUR, min: 0, role: outcome, description: The total price of the hire}
  deposit: {type: int, unit: EUR, min: 0, role: outcome, description: The deposit that the rider must leave}
rules:
  - {id: city-hire, if: bike == city and has_id and age >= 14, then: can_hire}
  - {id: adult-hire, if: has_id and age >= 18, then: can_hire}
  - {id: city-price, if: bike == city, then: price == 4 * duration}
  - {id: electric-price, if: bike == electric, then: price == 9 * duration}
  - {id: cargo-price, if: bike == cargo, then: price == 12 * duration}
  - {id: city-deposit, if: bike == city, then: deposit == 50}
  - {id: large-deposit, if: bike != city, then: deposit == 150}
  - {id: member-deposit, if: member, then: deposit == 0, overrides: [city-deposit, large-deposit]}
