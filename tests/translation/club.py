"""A small vocabulary with a variable of every sort."""

from pathlib import Path

from guardrail.policy.loading import parse_policy

CLUB = """
format: 1
name: club
variables:
  plan: {type: enum, description: The plan, values: {basic: The basic plan, student: A student}}
  tenure: {type: int, unit: months, min: 0, description: Months of membership}
  notice: {type: int, unit: days, min: 0, description: Days of notice}
  late: {type: int, unit: minutes, description: Minutes past 9am}
  age: {type: int, unit: years, min: 0, description: The member's age}
  paid: {type: real, unit: USD, min: 0, description: The amount paid}
  sugar: {type: real, unit: grams, description: Grams of sugar per 6 ounces}
  joined: {type: date, description: The day of joining}
  starts: {type: datetime, description: When the class starts}
  injured: {type: bool, assume: false, description: The member is injured}
  banned: {type: bool, role: trusted, assume: false, description: The member is banned}
  can_pause: {type: bool, role: outcome, otherwise: false, description: Can pause}
  fee: {type: real, unit: USD, role: outcome, description: The fee}
  guests: {type: int, role: outcome, description: Guests allowed a week}
  grace: {type: int, unit: days, role: outcome, description: Days of grace}
rules:
  - {id: pausing, if: tenure >= 12 and not injured and not banned, then: can_pause}
  - {id: flat-fee, then: fee == 20}
"""
VOCABULARY = parse_policy(CLUB, Path()).variables
