format: 1
name: courier-compensation
variables:
  problem:
    type: enum
    description: What went wrong with the parcel
    values:
      lost: The parcel was lost
      damaged: The parcel was damaged
      late: The parcel was delivered late
    examples: ["My parcel was lost", "It arrived broken", "The delivery was late"]
  express:
    type: bool
    description: The parcel was sent by express service
    examples: ["I paid for express delivery"]
  value:
    type: real
    unit: GBP
    min: 0
    description: The value of the contents
    examples: ["The contents were worth £80"]
  insured:
    type: bool
    assume: false
    description: The sender bought insurance for the parcel
    examples: ["I insured the parcel", "I paid for extra cover"]
  claim_delay:
    type: int
    unit: days
    min: 0
    description: Days between sending the parcel and making the claim
    examples: ["I sent it 10 days ago"]
  badly_packed:
    type: bool
    assume: false
    description: The parcel was badly packed
    examples: ["I did not use any padding", "It was poorly packaged"]
  eligible:
    type: bool
    role: outcome
    otherwise: false
    description: The customer is entitled to compensation
    examples: ["You are entitled to compensation", "Your claim qualifies"]
  payout:
    type: real
    unit: GBP
    min: 0
    role: outcome
    otherwise: 0
    description: The amount of compensation
    examples: ["We will pay you £50"]
  receipt_required:
    type: bool
    role: outcome
    otherwise: false
    description: The customer must show a receipt for the contents
    examples: ["You need to send a receipt", "We need proof of value"]
rules:
  - {id: loss-or-damage, if: problem != late and claim_delay <= 28, then: eligible}
  - {id: packing, if: problem == damaged and badly_packed, then: not eligible, overrides: [loss-or-damage]}
  - {id: delay, if: problem == late and express and claim_delay <= 14, then: eligible}
  - {id: basic-cover, if: eligible and problem != late and not insured, then: "payout == min(value, 50)"}
  - {id: insured-cover, if: eligible and problem != late and insured, then: "payout == min(value, 1000)"}
  - {id: delay-payout, if: eligible and problem == late, then: payout == 10}
  - {id: proof, if: problem != late and value > 100, then: receipt_required}
