format: 1
name: art-marketplace
documents:
- terms.md
variables:
  plan:
    type: enum
    description: The seller's plan
    values:
      starter: The seller is on the Starter plan
      studio: The seller is on the Studio plan
      gallery: The seller is on the Gallery plan
    examples:
    - I'm on Studio
  sale_price:
    type: real
    description: Price the piece sold for
    unit: USD
    min: 0
    examples:
    - It sold for $400
  charity_auction:
    type: bool
    description: The piece was sold through a Juniper & Kiln charity auction
    assume: false
    examples:
    - It went in your charity auction
  balance:
    type: real
    description: The seller's balance
    unit: USD
    min: 0
    examples:
    - I have $180 in my account
  id_verified:
    type: bool
    description: The seller has verified their identity
    examples:
    - My ID was approved
  open_dispute:
    type: bool
    description: A buyer dispute is open on the shop
    assume: false
    examples:
    - A buyer opened a dispute
  transfer:
    type: enum
    description: Withdrawal method
    values:
      standard: The withdrawal is by standard bank transfer
      instant: The withdrawal is by instant transfer
    examples:
    - I want an instant transfer
  sales_count:
    type: int
    description: Number of completed sales
    min: 0
    examples:
    - I've made 60 sales
  rating:
    type: real
    description: The shop's average rating
    min: 0
    max: 5
    examples:
    - My rating is 4.8
  commission:
    type: real
    description: Commission taken on the sale
    unit: USD
    role: outcome
    examples:
    - Our commission is $40
  can_withdraw:
    type: bool
    description: The seller can withdraw their balance
    role: outcome
    otherwise: false
    examples:
    - You can cash out now
    source:
    - document: terms.md
      quote: You can withdraw your balance once it reaches $25, provided that you have verified your identity.
  withdrawal_fee:
    type: real
    description: Fee for the withdrawal
    unit: USD
    role: outcome
    otherwise: 0
    examples:
    - The transfer costs $4
    source:
    - document: terms.md
      quote: Standard bank transfers are free. Instant transfers cost 2% of the balance withdrawn, up to $15.
  badge:
    type: bool
    description: The shop gets the Featured Artist badge
    role: outcome
    otherwise: false
    examples:
    - You qualify for the badge
    source:
    - document: terms.md
      quote: Shops with at least 50 completed sales and an average rating of 4.7 or higher get the Featured Artist badge.
        Other shops do not.
rules:
- id: starter
  if: plan == starter
  then: commission == min(0.15 * sale_price, 300)
  source:
  - document: terms.md
    quote: '| Starter | 15% |'
  - document: terms.md
    quote: Commission never exceeds $300 on a single sale.
- id: studio
  if: plan == studio
  then: commission == min(0.1 * sale_price, 300)
  source:
  - document: terms.md
    quote: '| Studio | 10% |'
  - document: terms.md
    quote: Commission never exceeds $300 on a single sale.
- id: gallery
  if: plan == gallery
  then: commission == min(0.06 * sale_price, 300)
  source:
  - document: terms.md
    quote: '| Gallery | 6% |'
  - document: terms.md
    quote: Commission never exceeds $300 on a single sale.
- id: charity
  if: charity_auction
  then: commission == 0
  overrides:
  - starter
  - studio
  - gallery
  source:
  - document: terms.md
    quote: We take no commission on pieces sold through one of our charity auctions.
- id: payout
  if: balance >= 25 and id_verified
  then: can_withdraw
  source:
  - document: terms.md
    quote: You can withdraw your balance once it reaches $25, provided that you have verified your identity.
- id: dispute
  if: open_dispute
  then: not can_withdraw
  overrides:
  - payout
  source:
  - document: terms.md
    quote: Withdrawals are paused while a buyer dispute is open on your shop.
- id: instant
  if: transfer == instant
  then: withdrawal_fee == min(0.02 * balance, 15)
  source:
  - document: terms.md
    quote: Standard bank transfers are free. Instant transfers cost 2% of the balance withdrawn, up to $15.
- id: gallery_instant
  if: plan == gallery
  then: withdrawal_fee == 0
  overrides:
  - instant
  source:
  - document: terms.md
    quote: Instant transfers are free on the Gallery plan.
- id: featured
  if: sales_count >= 50 and rating >= 4.7
  then: badge
  source:
  - document: terms.md
    quote: Shops with at least 50 completed sales and an average rating of 4.7 or higher get the Featured Artist badge. Other
      shops do not.
not_formalized:
- quote: Juniper & Kiln is an online marketplace for independent artists, based in Santa Fe, New Mexico. Here's how the money
    works, in plain English. All amounts are in US dollars.
  reason: background, advice or procedure, not a rule
- quote: We take a commission on the price of each piece you sell.
  reason: background, advice or procedure, not a rule
- quote: '| Plan | Commission |'
  reason: a table heading
- quote: To withdraw, open Shop Settings and choose Payouts. A withdrawal always covers your whole balance.
  reason: background, advice or procedure, not a rule
- quote: Photograph your work in daylight, list exact dimensions, and double-box ceramics and glass. Buyers love hearing the
    story behind a piece. We can't give tax advice, so please keep good records and talk to a professional. If something in
    your statement looks off, contact Seller Support from your dashboard.
  reason: background, advice or procedure, not a rule
