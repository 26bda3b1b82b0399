format: 1
name: expenses
documents: [expense-policy.md]

variables:
  category:
    type: enum
    description: The kind of expense
    values:
      meal: The expense is a meal, such as lunch or dinner
      hotel: The expense is a night in a hotel
      taxi: The expense is a taxi or rideshare trip
      flight: The expense is a flight
      fine: The expense is a parking ticket or a traffic fine
    value_phrases:
      meal: [breakfast]
      taxi: [taxi ride, Uber, Lyft]
      flight: [airfare, plane ticket]
      fine: [speeding ticket]
  amount:
    type: real
    unit: USD
    min: 0
    description: The cost of the expense
    examples:
      - "It cost $60"
      - "I spent 120 dollars"
      - "The bill came to $45"
  is_contractor:
    type: bool
    assume: false
    description: The claimant is a contractor
    examples:
      - "I am a contractor"
      - "I work for you as a freelancer"
    phrases: [freelancer]
  international:
    type: bool
    assume: false
    description: The expense was incurred on a trip abroad
    examples:
      - "I was travelling overseas"
      - "It was an international trip"
    phrases: [abroad, overseas]
  includes_alcohol:
    type: bool
    assume: false
    description: The bill includes alcohol
    examples:
      - "We had wine with dinner"
      - "The bill includes a few beers"
    phrases: [wine, beer, cocktails]
  flight_hours:
    type: real
    unit: hours
    min: 0
    description: The duration of the flight
    examples:
      - "The flight takes 9 hours"
      - "It is a three-hour flight"
  miles:
    type: real
    unit: miles
    min: 0
    description: The distance driven in the claimant's own car
    examples:
      - "I drove 120 miles in my own car"
  expense_date:
    type: date
    description: The date on which the expense was incurred
    examples:
      - "I paid for it on 4 March 2026"
  submission_date:
    type: date
    description: The date on which the claim is submitted
    examples:
      - "I submitted the claim on 20 April 2026"
  reimbursable:
    type: bool
    role: outcome
    otherwise: false
    description: The expense can be reimbursed
    source:
      document: expense-policy.md
      quote: "An expense above its limit is not reimbursed, even in part."
    examples:
      - "You can claim it"
      - "You can expense that"
      - "We will pay you back"
    phrases: [can claim, get reimbursed]
  receipt_required:
    type: bool
    role: outcome
    otherwise: false
    description: A receipt is required
    source:
      document: expense-policy.md
      quote: "Otherwise no receipt is needed."
    examples:
      - "You need a receipt"
      - "You must attach the receipt"
  approver:
    type: enum
    role: outcome
    description: Who must approve the expense
    values:
      automatic: The expense is approved automatically
      manager: The manager must approve the expense
      director: A director must approve the expense
  business_class_allowed:
    type: bool
    role: outcome
    otherwise: false
    description: The traveller may fly business class
    source:
      document: expense-policy.md
      quote: "You may fly business class only on a flight of 8 hours or more."
    examples:
      - "You can book business class"
  mileage_payment:
    type: real
    unit: USD
    min: 0
    role: outcome
    description: The mileage payment for driving one's own car
    examples:
      - "You will get $60 for mileage"
  on_time:
    type: bool
    role: outcome
    otherwise: false
    description: The claim is submitted on time
    source:
      document: expense-policy.md
      quote: "A claim is on time if it is submitted within 60 days of the expense."
    examples:
      - "Your claim is within the deadline"
      - "You filed it in time"

rules:
  - id: meals
    if: category == meal and amount <= 75
    then: reimbursable
    source:
      document: expense-policy.md
      quote: "A meal is reimbursed if it costs no more than $75."
  - id: meals-abroad
    if: category == meal and international and amount <= 100
    then: reimbursable
    source:
      document: expense-policy.md
      quote: "On a trip abroad, the limit for a meal is $100."
  - id: hotels
    if: category == hotel and amount <= 250
    then: reimbursable
    source:
      document: expense-policy.md
      quote: "A hotel night is reimbursed if it costs no more than $250."
  - id: hotels-abroad
    if: category == hotel and international and amount <= 350
    then: reimbursable
    source:
      document: expense-policy.md
      quote: "On a trip abroad, the limit for a hotel night is $350."
  - id: taxis
    if: category == taxi and amount <= 120
    then: reimbursable
    source:
      document: expense-policy.md
      quote: "A taxi or rideshare trip is reimbursed if it costs no more than $120."
  - id: flights
    if: category == flight and amount <= 3000
    then: reimbursable
    source:
      document: expense-policy.md
      quote: "A flight is reimbursed if it costs no more than $3,000."
  - id: alcohol
    if: category == meal and includes_alcohol
    then: not reimbursable
    overrides: [meals, meals-abroad]
    source:
      document: expense-policy.md
      quote: "A meal whose bill includes alcohol is not reimbursed."
  - id: contractors
    if: is_contractor and category in [meal, hotel]
    then: not reimbursable
    overrides: [meals, meals-abroad, hotels, hotels-abroad]
    source:
      document: expense-policy.md
      quote: "Contractors cannot claim meals or hotels."
  - id: fines
    if: category == fine
    then: not reimbursable
    source:
      document: expense-policy.md
      quote: "Parking tickets and traffic fines are never reimbursed."
  - id: receipts
    if: amount > 25
    then: receipt_required
    source:
      document: expense-policy.md
      quote: "A receipt is required for any expense over $25."
  - id: receipts-contractors
    if: is_contractor
    then: receipt_required
    source:
      document: expense-policy.md
      quote: "Contractors need a receipt whatever the amount."
  - id: approval-automatic
    if: amount <= 100
    then: approver == automatic
    source:
      document: expense-policy.md
      quote: "Expenses of up to $100 are approved automatically."
  - id: approval-manager
    if: amount > 100
    then: approver == manager
    source:
      document: expense-policy.md
      quote: "Expenses over $100 need your manager's approval."
  - id: approval-director
    if: amount >= 1500
    then: approver == director
    overrides: [approval-manager]
    source:
      document: expense-policy.md
      quote: "Expenses of $1,500 or more go to a director instead."
  - id: business-class
    if: flight_hours >= 8
    then: business_class_allowed
    source:
      document: expense-policy.md
      quote: "You may fly business class only on a flight of 8 hours or more."
  - id: business-class-contractors
    if: is_contractor
    then: not business_class_allowed
    overrides: [business-class]
    source:
      document: expense-policy.md
      quote: "Contractors always fly economy."
  - id: mileage
    then: mileage_payment == miles * 0.6
    source:
      document: expense-policy.md
      quote: "If you drive your own car, we pay $0.60 a mile."
  - id: deadline
    if: submission_date - expense_date <= 60
    then: on_time
    source:
      document: expense-policy.md
      quote: "A claim is on time if it is submitted within 60 days of the expense."

not_formalized:
  - quote: "Spend the company's money as carefully as you would your own."
    reason: a principle, not a rule
  - quote: "Book early where you can, and consider the train for short journeys."
    reason: advice, not a rule
  - quote: "Finance decides case by case what to do with a late claim."
    reason: discretion, not a rule
