format: 1
name: ferry-fares
variables:
  age:
    type: int
    unit: years
    min: 0
    description: The passenger's age
    phrases: [years old, aged, passenger age]
  resident:
    type: bool
    assume: false
    description: The passenger lives on the island
    phrases: [island resident, live on the island, islander]
    value_phrases: {false: [visitor, live on the mainland, tourist]}
  vehicle:
    type: enum
    description: The vehicle that the passenger brings
    values: {bicycle: The passenger brings a bicycle, motorcycle: The passenger brings a motorcycle, car: The passenger brings a car, campervan: The passenger brings a campervan}
    phrases: [vehicle, travelling with, bringing aboard]
    value_phrases:
      bicycle: [bicycle, pushbike, cycle]
      motorcycle: [motorcycle, motorbike, moped]
      car: [car, hatchback, saloon]
      campervan: [campervan, motorhome, camper]
  ticket:
    type: enum
    description: The kind of ticket
    values: {saver: The ticket is a Saver ticket, flexi: The ticket is a Flexi ticket}
    phrases: [ticket type, kind of ticket, fare type]
    value_phrases:
      saver: [saver ticket, saver fare, saver]
      flexi: [flexi ticket, flexible ticket, flexi]
  hours_before:
    type: real
    unit: hours
    min: 0
    description: Hours left before departure
    phrases: [hours before departure, sails in, leaves in]
  sailing_cancelled:
    type: bool
    assume: false
    description: The ferry company has cancelled the sailing
    phrases: [sailing was cancelled, you cancelled the ferry, crossing called off]
    value_phrases: {false: [ferry is running, sailing went ahead]}
  fare:
    type: real
    unit: EUR
    min: 0
    role: outcome
    description: The passenger's one-way fare
    phrases: [fare, passenger fare, ticket price]
  vehicle_charge:
    type: real
    unit: EUR
    min: 0
    role: outcome
    description: The one-way charge for the vehicle
    phrases: [vehicle charge, vehicle fee, deck charge]
  refundable:
    type: bool
    role: outcome
    otherwise: false
    description: The ticket can be refunded
    phrases: [refundable, get a refund, money back]
    value_phrases: {false: [non-refundable, no refund]}
rules:
  - {id: adult, if: age >= 16, then: fare == 18}
  - {id: islander, if: age >= 16 and resident, then: fare == 11, overrides: [adult]}
  - {id: child, if: 5 <= age <= 15, then: fare == 9}
  - {id: infant, if: age < 5, then: fare == 0}
  - {id: bicycles, if: vehicle == bicycle, then: vehicle_charge == 0}
  - {id: motorcycles, if: vehicle == motorcycle, then: vehicle_charge == 20}
  - {id: cars, if: vehicle == car, then: vehicle_charge == 42}
  - {id: campervans, if: vehicle == campervan, then: vehicle_charge == 75}
  - {id: flexi-refund, if: ticket == flexi and hours_before >= 24, then: refundable}
  - {id: cancelled-refund, if: sailing_cancelled, then: refundable}
