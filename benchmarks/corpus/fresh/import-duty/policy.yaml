format: 1
name: import-duty
variables:
  goods:
    type: enum
    description: The kind of goods being imported
    values:
      books: The goods are books
      clothing: The goods are clothing
      electronics: The goods are electronics
      alcohol: The goods are alcohol
    examples: ["I ordered some clothes", "The parcel contains wine"]
    phrases: [goods, contents, items]
    value_phrases:
      books: [book, novels, textbooks]
      clothing: [clothes, jacket, dress, shirts]
      electronics: [camera, headphones, gadget]
      alcohol: [wine, whisky, spirits, beer]
  value:
    type: real
    unit: USD
    min: 0
    description: The value of the goods
    examples: ["It is worth $300", "I paid 90 dollars for it"]
    phrases: [worth, valued at, cost, paid]
  is_gift:
    type: bool
    assume: false
    description: The goods are a gift sent by a private person
    examples: ["My aunt sent it as a present", "It is a gift from a friend"]
    phrases: [a gift, a present, birthday present]
    value_phrases:
      false: [not a gift, bought it myself, ordered it myself]
  for_resale:
    type: bool
    assume: false
    description: The goods are imported for resale
    examples: ["I will sell them in my shop", "It is stock for my business"]
    phrases: [for resale, to resell, to sell, stock for my shop]
    value_phrases:
      false: [personal use, for myself, not for resale]
  duty_due:
    type: bool
    role: outcome
    otherwise: false
    description: Import duty has to be paid
    examples: ["You have to pay duty", "Duty applies to this parcel"]
    phrases: [pay duty, owe duty, duty applies, dutiable]
    value_phrases:
      false: [duty free, no duty, exempt]
  duty_rate:
    type: int
    unit: percent
    min: 0
    max: 100
    role: outcome
    otherwise: 0
    description: The rate of duty charged on the goods
    examples: ["Duty is charged at 12%", "The rate is 5 percent"]
    phrases: [duty rate, rate, tariff, charged at]
  declaration_required:
    type: bool
    role: outcome
    otherwise: false
    description: A formal customs declaration is required
    examples: ["You must file a formal declaration", "A customs declaration is needed"]
    phrases: [need a declaration, file a declaration, must declare, formal entry]
    value_phrases:
      false: [no declaration, no paperwork]
rules:
  - id: threshold
    if: goods != books and value > 150
    then: duty_due
  - id: gifts
    if: is_gift and value <= 400 and goods != alcohol
    then: not duty_due
    overrides: [threshold]
  - id: alcohol
    if: goods == alcohol
    then: duty_due
  - id: clothing-rate
    if: duty_due and goods == clothing
    then: duty_rate == 12
  - id: electronics-rate
    if: duty_due and goods == electronics
    then: duty_rate == 5
  - id: alcohol-rate
    if: duty_due and goods == alcohol
    then: duty_rate == 30
  - id: declaration
    if: value > 1000 or for_resale
    then: declaration_required
