format: 1
name: laptop-trade-in
variables:
  laptop_age:
    type: int
    unit: years
    min: 0
    description: The age of the laptop
    examples: ["My laptop is 3 years old", "I bought it new five years ago"]
  powers_on:
    type: bool
    description: The laptop powers on
    examples: ["It turns on", "It boots fine"]
  condition:
    type: enum
    description: The condition of the laptop
    values:
      like_new: The laptop is like new
      worn: The laptop is worn or scratched
      cracked: The laptop has a cracked screen or case
    examples: ["It is in mint condition", "It has some scratches", "The screen is cracked"]
  swollen_battery:
    type: bool
    assume: false
    description: The laptop's battery is swollen
    examples: ["The battery is bulging"]
  has_charger:
    type: bool
    description: The customer hands in the charger
    examples: ["I have the charger", "The power adapter is included"]
  accepted:
    type: bool
    role: outcome
    otherwise: false
    description: The laptop is accepted for trade-in
    examples: ["You can trade it in", "We will take your laptop"]
  credit:
    type: real
    unit: USD
    min: 0
    role: outcome
    otherwise: 0
    description: The trade-in credit for the laptop
    examples: ["You get $300 in credit"]
  charger_fee:
    type: real
    unit: USD
    min: 0
    role: outcome
    otherwise: 0
    description: The separate fee for a missing charger
    examples: ["There is a $25 fee for the missing charger"]
  can_mail:
    type: bool
    role: outcome
    otherwise: false
    description: The laptop may be sent in by mail
    examples: ["You can ship it to us"]
rules:
  - {id: acceptance, if: laptop_age <= 6 and powers_on, then: accepted}
  - {id: battery, if: swollen_battery, then: not accepted, overrides: [acceptance]}
  - {id: like-new-credit, if: accepted and condition == like_new, then: credit == 300}
  - {id: worn-credit, if: accepted and condition == worn, then: credit == 180}
  - {id: cracked-credit, if: accepted and condition == cracked, then: credit == 60}
  - {id: missing-charger, if: not has_charger, then: charger_fee == 25}
  - {id: mailing, if: not swollen_battery and condition != cracked, then: can_mail}
