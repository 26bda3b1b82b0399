format: 1
cases:
  - name: a pending order can be cancelled
    facts: {status: pending}
    claim: can_cancel
    expect: VALID
  - name: day 31 is too late for a return
    facts: {status: delivered, days_since_delivery: 31, club_member: false}
    claim: can_return
    expect: INVALID
  - name: a club member has 60 days
    facts: {status: delivered, days_since_delivery: 60, club_member: true}
    claim: can_return
    expect: VALID
