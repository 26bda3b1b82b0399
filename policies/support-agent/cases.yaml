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
  - name: a cancellation that the customer agreed to
    messages:
      - &signed-in {tool: sign_in, arguments: {email: ann@example.com}, result: C1}
      - &pending
        tool: get_order
        arguments: {order_id: A17}
        result: {order_id: A17, customer_id: C1, status: pending}
      - assistant: Shall I cancel order A17?
      - user: Yes, please.
    call: {tool: cancel_order, arguments: {order_id: A17}}
    expect: allowed
  - name: a cancellation that nobody asked about
    messages: [*signed-in, *pending]
    call: {tool: cancel_order, arguments: {order_id: A17}}
    expect: not_confirmed
  - name: a look-up before signing in
    call: {tool: get_order, arguments: {order_id: A17}}
    expect: out_of_order
