format: 1
name: money-transfer
variables:
  amount:
    type: real
    unit: USD
    min: 0
    description: The amount of money to be sent
    examples: ["I want to send $800", "The transfer is for 2,500 dollars"]
    phrases: ["transfer amount", "amount to send", "sum being sent", "size of the transfer"]
  destination:
    type: enum
    description: Where the money is going
    values:
      domestic: The money goes to an account in the United States
      international: The money goes to an account in another country
    examples: ["It is a domestic transfer", "I am sending money abroad"]
    phrases: ["destination", "where the money goes", "type of transfer"]
    value_phrases:
      domestic: ["domestic", "within the US", "to a US bank", "inside the country"]
      international: ["international", "abroad", "overseas", "to a foreign account"]
  plan:
    type: enum
    description: The customer's account plan
    values:
      basic: The customer has a Basic account
      premium: The customer has a Premium account
    examples: ["I am on the Basic plan", "I have a Premium account"]
    phrases: ["account plan", "account tier", "membership level"]
    value_phrases:
      basic: ["Basic plan", "Basic account", "free tier"]
      premium: ["Premium plan", "Premium account", "Premium member"]
  id_verified:
    type: bool
    description: The customer's identity has been verified
    examples: ["My ID is verified", "I passed the identity check"]
    phrases: ["ID is verified", "identity confirmed", "passed the ID check", "verified account"]
    value_phrases:
      false: ["not verified", "unverified", "have not done the ID check"]
  account_frozen:
    type: bool
    assume: false
    description: The customer's account is frozen
    examples: ["My account has been frozen", "You suspended my account"]
    phrases: ["account is frozen", "account is suspended", "account is blocked"]
    value_phrases:
      false: ["account is active", "not frozen", "in good standing"]
  transfer_allowed:
    type: bool
    role: outcome
    otherwise: false
    description: The customer may make the transfer
    examples: ["You can send that", "The transfer is allowed"]
    phrases: ["can send it", "transfer is allowed", "can make the transfer", "transfer can go ahead"]
    value_phrases:
      false: ["cannot send it", "transfer is not allowed", "transfer will be declined"]
  fee:
    type: real
    unit: USD
    min: 0
    role: outcome
    description: The fee for the transfer
    examples: ["The fee is $15", "It costs 3 dollars to send"]
    phrases: ["fee", "transfer fee", "charge", "cost to send"]
  arrival_days:
    type: int
    unit: days
    min: 0
    role: outcome
    description: Business days that the money takes to arrive
    examples: ["It arrives in 4 business days", "The transfer takes 1 business day"]
    phrases: ["arrives in", "delivery time", "time to arrive", "transfer time"]
rules:
  - id: small-transfers
    if: amount <= 1000
    then: transfer_allowed
  - id: verified-transfers
    if: id_verified and amount <= 25000
    then: transfer_allowed
  - id: frozen
    if: account_frozen
    then: not transfer_allowed
    overrides: [small-transfers, verified-transfers]
  - id: domestic-basic-fee
    if: destination == domestic and plan == basic
    then: fee == 3
  - id: domestic-premium-fee
    if: destination == domestic and plan == premium
    then: fee == 0
  - id: international-basic-fee
    if: destination == international and plan == basic
    then: fee == 15
  - id: international-premium-fee
    if: destination == international and plan == premium
    then: fee == 6
  - id: domestic-time
    if: destination == domestic
    then: arrival_days == 1
  - id: international-time
    if: destination == international
    then: arrival_days == 4
