format: 1
name: furniture-delivery
variables:
  order_total:
    type: real
    unit: GBP
    min: 0
    description: The total value of the order
    examples: ["My order comes to £640", "I spent 300 pounds"]
  distance:
    type: real
    unit: miles
    min: 0
    description: The distance from the store to the delivery address
    examples: ["I live 12 miles from the store"]
  service:
    type: enum
    description: The delivery service chosen
    values: {standard: Standard delivery is chosen, express: Express delivery is chosen}
    examples: ["I picked standard delivery", "I want it sent express"]
  floor:
    type: int
    min: 0
    description: The floor that the furniture goes to
    examples: ["I live on the 4th floor"]
  has_lift:
    type: bool
    description: The building has a lift
    examples: ["There is a lift", "We have an elevator"]
  notice:
    type: int
    unit: hours
    min: 0
    description: Hours left before the booked delivery slot
    examples: ["My delivery is in 72 hours"]
  deliverable:
    type: bool
    role: outcome
    otherwise: false
    description: The store delivers to the address
    examples: ["We can deliver to you", "You are in our delivery area"]
  delivery_fee:
    type: real
    unit: GBP
    min: 0
    role: outcome
    description: The delivery fee
    examples: ["Delivery costs £35", "Delivery is free"]
  stair_surcharge:
    type: bool
    role: outcome
    otherwise: false
    description: A stair surcharge applies
    examples: ["There is an extra charge for the stairs"]
  free_reschedule:
    type: bool
    role: outcome
    otherwise: false
    description: The delivery can be rescheduled free of charge
    examples: ["You can move your slot for free"]
rules:
  - {id: area, if: distance <= 60, then: deliverable}
  - {id: standard-fee, if: service == standard, then: delivery_fee == 35}
  - {id: large-order, if: service == standard and order_total >= 750, then: delivery_fee == 0, overrides: [standard-fee]}
  - {id: express-fee, if: service == express, then: delivery_fee == 70}
  - {id: stairs, if: floor > 2 and not has_lift, then: stair_surcharge}
  - {id: reschedule, if: notice >= 48, then: free_reschedule}
