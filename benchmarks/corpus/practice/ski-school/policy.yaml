format: 1
name: ski-school
variables:
  age:
    type: int
    unit: years
    min: 0
    description: The pupil's age
    phrases: [years old, aged, age of the skier]
  lesson:
    type: enum
    description: The kind of lesson
    values: {group: The lesson is a group lesson, private: The lesson is a private lesson}
    phrases: [lesson type, kind of lesson, class type]
    value_phrases:
      group: [group lesson, group class, in a group]
      private: [private lesson, one-to-one, own instructor]
  peak_season:
    type: bool
    description: The lesson is in peak season
    phrases: [peak season, high season, peak week]
    value_phrases: {false: [off-peak, low season]}
  off_piste:
    type: bool
    assume: false
    description: The lesson goes off piste
    phrases: [off piste, backcountry, freeride]
    value_phrases: {false: [on piste, marked runs]}
  notice:
    type: int
    unit: hours
    min: 0
    description: Hours between cancelling and the start of the lesson
    phrases: [hours of notice, before the lesson, lesson starts in]
  injured:
    type: bool
    assume: false
    description: The pupil is injured
    phrases: [injured, hurt, broke a bone, sprained]
    value_phrases: {false: [not hurt, uninjured]}
  can_enrol:
    type: bool
    role: outcome
    otherwise: false
    description: The pupil may take the lesson
    phrases: [can enrol, can join, can take the lesson, old enough]
    value_phrases: {false: [too young, cannot join]}
  price:
    type: real
    unit: CHF
    min: 0
    role: outcome
    description: The price of one lesson
    phrases: [price, lesson costs, lesson fee]
  helmet_required:
    type: bool
    role: outcome
    otherwise: false
    description: The pupil must wear a helmet
    phrases: [helmet is required, must wear a helmet, helmet is compulsory]
    value_phrases: {false: [helmet is optional, no helmet needed]}
  refund:
    type: bool
    role: outcome
    otherwise: false
    description: The cancelled lesson is refunded
    phrases: [get a refund, money back, refunded]
    value_phrases: {false: [no refund, non-refundable]}
rules:
  - {id: group-age, if: lesson == group and age >= 6, then: can_enrol}
  - {id: private-age, if: lesson == private and age >= 3, then: can_enrol}
  - {id: group-price, if: lesson == group, then: price == 55}
  - {id: private-price, if: lesson == private and not peak_season, then: price == 120}
  - {id: private-peak-price, if: lesson == private and peak_season, then: price == 160}
  - {id: helmets, if: age < 18 or off_piste, then: helmet_required}
  - {id: early-cancellation, if: notice >= 48, then: refund}
  - {id: injury, if: injured, then: refund}
