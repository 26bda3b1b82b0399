format: 1
name: coworking-desks
variables:
  plan:
    type: enum
    description: The member's plan
    values:
      hot_desk: The member has a hot desk
      dedicated_desk: The member has a dedicated desk
      private_office: The member has a private office
  nonprofit: {type: bool, assume: false, description: The member works for a nonprofit}
  membership_length: {type: int, unit: months, min: 0, description: Whole months of membership so far}
  notice: {type: int, unit: days, min: 0, description: Days of notice that the member gives before leaving}
  desk_damaged: {type: bool, assume: false, description: The member has damaged the desk}
  monthly_price: {type: real, unit: USD, min: 0, role: outcome, description: The monthly price of the plan}
  night_access: {type: bool, role: outcome, otherwise: false, description: The member has 24/7 access to the building}
  meeting_hours: {type: int, unit: hours, min: 0, role: outcome, description: Free meeting room hours each month}
  deposit_returned: {type: bool, role: outcome, otherwise: false, description: The member gets the deposit back}
rules:
  - {id: hot-price, if: plan == hot_desk, then: monthly_price == 150}
  - {id: nonprofit-price, if: plan == hot_desk and nonprofit, then: monthly_price == 100, overrides: [hot-price]}
  - {id: dedicated-price, if: plan == dedicated_desk, then: monthly_price == 320}
  - {id: office-price, if: plan == private_office, then: monthly_price == 700}
  - {id: access, if: plan != hot_desk or membership_length >= 12, then: night_access}
  - {id: hot-rooms, if: plan == hot_desk, then: meeting_hours == 2}
  - {id: dedicated-rooms, if: plan == dedicated_desk, then: meeting_hours == 8}
  - {id: office-rooms, if: plan == private_office, then: meeting_hours == 20}
  - {id: deposit, if: notice >= 30 and not desk_damaged, then: deposit_returned}
