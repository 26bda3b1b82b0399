format: 1
name: marathon-entry
variables:
  race:
    type: enum
    description: The race that the runner enters
    values:
      full: The runner enters the full marathon
      half: The runner enters the half marathon
      ten_k: The runner enters the 10K
  age:
    type: int
    unit: years
    min: 0
    description: The runner's age on race day
  club_member:
    type: bool
    assume: false
    description: The runner belongs to a running club
  injured:
    type: bool
    description: The runner is injured
  days_before:
    type: int
    unit: days
    min: 0
    description: Days left before the race
  deferred_before:
    type: bool
    assume: false
    description: The runner has already deferred this entry once
  can_enter:
    type: bool
    role: outcome
    otherwise: false
    description: The runner is allowed to enter the race
  entry_fee:
    type: int
    unit: GBP
    min: 0
    role: outcome
    description: The entry fee
  can_defer:
    type: bool
    role: outcome
    otherwise: false
    description: The runner can defer the entry to next year
rules:
  - id: full-age
    if: race == full and age >= 18
    then: can_enter
  - id: half-age
    if: race == half and age >= 17
    then: can_enter
  - id: ten-k-age
    if: race == ten_k and age >= 15
    then: can_enter
  - id: full-fee
    if: race == full
    then: entry_fee == (if club_member then 62 else 70)
  - id: half-fee
    if: race == half
    then: entry_fee == (if club_member then 38 else 44)
  - id: ten-k-fee
    if: race == ten_k
    then: entry_fee == 24
  - id: deferral
    if: injured and days_before >= 14
    then: can_defer
  - id: one-deferral
    if: deferred_before
    then: not can_defer
    overrides: [deferral]
