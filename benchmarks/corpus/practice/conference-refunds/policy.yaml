format: 1
name: conference-refunds
variables:
  ticket:
    type: enum
    description: The kind of conference ticket
    values:
      standard: The ticket is a standard ticket
      early_bird: The ticket is an early bird ticket
      student: The ticket is a student ticket
    examples: ["I bought a standard ticket", "Mine is an early bird pass"]
  notice:
    type: int
    unit: days
    min: 0
    description: Days before the conference at which the attendee cancels or transfers
    examples: ["I am cancelling 40 days before the event", "The conference starts in two weeks"]
  visa_refused:
    type: bool
    assume: false
    description: The attendee was refused a visa
    examples: ["My visa was denied", "The embassy rejected my application"]
  event_cancelled:
    type: bool
    assume: false
    description: The organisers cancelled the conference
    examples: ["You cancelled the event", "The conference was called off"]
  refund_percent:
    type: int
    unit: percent
    min: 0
    max: 100
    role: outcome
    otherwise: 0
    description: The share of the ticket price that is refunded
    examples: ["You will get a 50% refund", "You get a full refund"]
  refundable:
    type: bool
    role: outcome
    otherwise: false
    description: The attendee gets a refund
    examples: ["You are eligible for a refund", "We can refund your ticket"]
  can_transfer:
    type: bool
    role: outcome
    otherwise: false
    description: The ticket may be transferred to another person
    examples: ["You can transfer your ticket", "A colleague can take your place"]
rules:
  - {id: full, if: ticket != early_bird and notice >= 30, then: refund_percent == 100}
  - {id: half, if: ticket != early_bird and 7 <= notice < 30, then: refund_percent == 50}
  - {id: visa, if: visa_refused, then: refund_percent == 100, overrides: [half]}
  - {id: called-off, if: event_cancelled, then: refund_percent == 100, overrides: [half]}
  - {id: any-refund, if: refund_percent > 0, then: refundable}
  - {id: transfer, if: ticket != student and notice >= 2, then: can_transfer}
