format: 1
name: support-agent
documents: [support-rules.md]

records:
  order: {key: order_id, from: [get_order, cancel_order, return_items]}
  customer: {key: customer_id, from: [get_customer]}

variables:
  today: {type: date, from: clock, description: The date today}
  status:
    type: enum
    description: The state of the order
    values:
      pending: The order has not been sent yet
      shipped: The order is on its way
      delivered: The order has arrived
      cancelled: The order has been cancelled
      return_requested: A return has been started on the order
    from: {value: order.status}
  days_since_delivery:
    type: int
    unit: days
    description: The time since the order was delivered
    from: {value: today - order.delivered_on}
  club_member:
    type: bool
    description: The customer is a member of the cooks' club
    from: {value: customer.club}
  own_order:
    type: bool
    constant: true
    description: The order belongs to the customer who signed in
    from: {value: "order.customer_id == results(sign_in)[-1]"}
  own_profile:
    type: bool
    description: The profile asked for is that of the customer who signed in
    from: {value: "args.customer_id == results(sign_in)[-1]"}
  items_returnable:
    type: bool
    description: Every item named is in the order and is not a final-sale item
    from:
      value: >-
        all(id in [item.item_id for item in order.items if not item.final_sale]
            for id in args.item_ids)
  own_payment_method:
    type: bool
    description: The refund goes to one of the customer's payment methods
    from: {value: args.payment_id in customer.payment_methods}
  refund:
    type: real
    unit: USD
    description: The price of the items named
    from: {value: "sum(item.price for item in order.items if item.item_id in args.item_ids)"}
  can_cancel:
    type: bool
    role: outcome
    otherwise: false
    description: The order can be cancelled
    source: {quote: "An order can be cancelled while it is pending, and at no other time."}
  can_return:
    type: bool
    role: outcome
    otherwise: false
    description: Items in the order can be returned

rules:
  - id: cancelling
    if: status == pending
    then: can_cancel
    source: {quote: "An order can be cancelled while it is pending, and at no other time."}
  - id: returning
    if: status == delivered and days_since_delivery <= 30
    then: can_return
    source:
      quote: Items can be returned once the order has been delivered, for 30 days after delivery.
  - id: club-returns
    if: status == delivered and club_member and days_since_delivery <= 60
    then: can_return
    source: {quote: Members of the cooks' club have 60 days.}

actions:
  - tool: sign_in
    source: {quote: Sign the customer in before you look anything up.}
  - tool: get_customer
    after: [sign_in]
    allowed_if: own_profile
    source: {quote: Sign the customer in before you look anything up.}
  - tool: get_order
    after: [sign_in]
    source: {quote: Sign the customer in before you look anything up.}
  - tool: cancel_order
    after: [sign_in]
    confirmed: true
    allowed_if: own_order and can_cancel
    source:
      - quote: Act only on the orders of the customer who signed in.
      - quote: >-
          Before you cancel an order or start a return, tell the customer what you will do and get
          a yes.
  - tool: return_items
    after: [sign_in]
    confirmed: true
    allowed_if: >-
      own_order and can_return and items_returnable and own_payment_method and refund <= 500
    source:
      - quote: Act only on the orders of the customer who signed in.
      - quote: >-
          Before you cancel an order or start a return, tell the customer what you will do and get
          a yes.
      - quote: Every item that is returned must be in the order, and must not be a final-sale item.
      - quote: >-
          The refund goes to one of the customer's own payment methods. You may refund up to $500
          in one return.
  - tool: send_message
    says: [text]
    source: {quote: "You may write to the customer, or hand the conversation to a person, at any time."}
  - tool: hand_over
    source: {quote: "You may write to the customer, or hand the conversation to a person, at any time."}
