format: 1
name: marina-berths
variables:
  boat_length:
    type: real
    unit: metres
    min: 0
    description: Overall length of the boat
    examples: ["My boat is 11 metres long", "She is a 9 m sloop"]
    phrases: [length, long, LOA, length overall]
  hull:
    type: enum
    description: The kind of boat
    values:
      monohull: The boat is a monohull
      multihull: The boat is a multihull
      jet_ski: The boat is a jet ski
    examples: ["We sail a catamaran", "It is a monohull"]
    phrases: [type of boat, hull, kind of vessel]
    value_phrases:
      monohull: [monohull, single hull, mono]
      multihull: [catamaran, trimaran, twin hull]
      jet_ski: [jet ski, personal watercraft, PWC]
  insured:
    type: bool
    assume: true
    description: The boat is insured
    examples: ["We have third-party insurance", "The boat is fully insured"]
    phrases: [insured, have insurance, have cover]
    value_phrases:
      false: [uninsured, no insurance, insurance has lapsed]
  nights:
    type: int
    unit: nights
    min: 1
    description: Number of nights of the stay
    examples: ["We are staying for 4 nights", "I need a berth for ten nights"]
    phrases: [stay, staying, nights]
  berth_allowed:
    type: bool
    role: outcome
    otherwise: false
    description: The boat can have a visitor berth
    examples: ["You can have a visitor berth", "You are welcome to moor with us"]
    phrases: [can berth, can moor, get a berth, can stay]
    value_phrases:
      false: [cannot berth, cannot take your boat, turned away]
  nightly_rate:
    type: int
    unit: EUR
    min: 0
    role: outcome
    description: The price of a berth for one night
    examples: ["It is 30 euros a night", "The nightly rate is €48"]
    phrases: [per night, a night, nightly rate, mooring fee]
  deposit_required:
    type: bool
    role: outcome
    otherwise: false
    description: A deposit is required for the stay
    examples: ["You need to pay a deposit", "We take a deposit for that stay"]
    phrases: [need a deposit, pay a deposit, deposit is due]
    value_phrases:
      false: [no deposit, without a deposit]
  free_power:
    type: bool
    role: outcome
    otherwise: false
    description: Shore power is included free of charge
    examples: ["Electricity is included", "You get free shore power"]
    phrases: [free electricity, power is included, free shore power]
    value_phrases:
      false: [power is extra, pay for electricity]
rules:
  - id: monohulls
    if: hull == monohull and boat_length <= 18
    then: berth_allowed
  - id: multihulls
    if: hull == multihull and boat_length <= 14
    then: berth_allowed
  - id: insurance
    if: not insured
    then: not berth_allowed
    overrides: [monohulls, multihulls]
  - id: small-rate
    if: hull == monohull and boat_length <= 10
    then: nightly_rate == 30
  - id: large-rate
    if: hull == monohull and boat_length > 10
    then: nightly_rate == 48
  - id: multihull-rate
    if: hull == multihull
    then: nightly_rate == 75
  - id: deposit
    if: nights > 7
    then: deposit_required
  - id: power
    if: nights >= 3
    then: free_power
