"""What everyday words mean, whatever the policy.

A word that is neither here nor in the policy is unknown, and leaves its sentence unread. So take
care in adding one: it must mean the same in every policy.
"""

from __future__ import annotations

import re
from functools import lru_cache

from guardrail.english.words import FUNCTION_WORDS, NEGATORS, QUESTION_WORDS, stem, word_set


def _table(rows: str) -> dict[str, str]:
    """Entries of `meaning: wording, wording;` as each wording to its meaning."""
    entries = (row.split(":") for row in re.split(r";|(?<!,)\n", rows.strip()))
    return {each.strip(): meaning.strip() for meaning, rest in entries for each in rest.split(",")}


CONTRACTIONS = _table("""
    can not: can't, cant, cannot; will not: won't, wont; do not: dont; does not: doesnt
    did not: didnt; is not: isnt; have not: havent; i am: im; i have: ive; what is: whats; you: u
    them: em; please: pls; and: &
""")
ENDINGS = {"n't": "not", "'re": "are", "'m": "am", "'ll": "will", "'ve": "have", "'d": "would"}

# Runs of words, and the plainer words that they come to. The longest run wins.
IDIOMS = _table("""
    must: have to, has to, have got to, need to, needs to, required to
    want: would like, would love, planning to, plan to, planning on, looking to, looking for,
        hoping to
    will: going to
    can: able to, welcome to, free to, an option
    not can: unable, prohibited, forbidden, banned, off limits
    not qualify: ineligible
    not must: optional, unnecessary
    not: no longer, yet to
    not can: too late to
    not get: too late for
    ok: is fine, be fine, are fine
    maybe: possible that
    always: any time, anytime
    as: while
    only for: reserved for, limited to
    electric bike: e bike, ebike, e bikes
    howmuch: how big, how large, how high
    before: to go
    get: end up with, qualify to get
    take: take out
    must pay: need to leave, have to leave, must leave
    pay: put down
    alone: by myself, by herself, by himself, on my own, on her own, on his own, unaccompanied
    oneway: one way, 1 way, each way
    joining: signing up
    want: looking at
    approve: sign off
    approved: signed off
    recently: last week, this morning, last night, the other day, on monday, on tuesday,
        on wednesday, on thursday, on friday, on saturday, on sunday
    free: free of charge, at no charge, at no cost, no extra charge, no extra cost, complimentary,
        without paying, without paying anything, on us
    get: be paid, are paid, get paid, am paid, pay you, pay me, are owed, am owed, be owed
    pay: be charged, are charged, get charged, am charged, charge me, charge you, being charged
    refund: money back, pay you back, pay me back, paid back
    get refund: get back
    return: send it back, send them back, send back, bring it back, take it back
    returned: brought it back, brought back, sent it back, dropped it off
    fulltime: full time, full timer
    parttime: part time, part timer
    ontime: on time, in time
    daily: per day, a day, each day, every day, / day
    nightly: per night, a night, each night, / night
    weekly: per week, a week, each week, every week, / week, / wk
    monthly: per month, a month, each month, every month, / month, / mo, for the month
    yearly: per year, a year, each year, every year, / year, / yr, per annum, for the year
    hourly: per hour, an hour, by the hour, / hour, / hr
    before: in advance, beforehand, ahead of, prior to, ahead of time, from now
    old: of age
    joined: signed up, moved in
    join: sign up
    pickup: pick up, pick it up, pick them up, picked up, picking up
    here: with us, with you, with the company, at the company, for the company
    now: right now, at the moment, so far, at this time, at this point, at present
    for: in terms of
    what is: tell me
    am: just turned, have turned
    just: at all, in total, in that case, in your case, in this case, as well, of course,
        under our policy, under the policy, according to our policy, per our policy, i am afraid,
        go ahead and, that is all, that is everything
    with: because of, due to, based on
    if: as long as, so long as, provided that, providing, assuming
    because: given that, now that
    so: which means, that means, therefore
    qualify: meet the requirements, meet the criteria, meet our criteria
    howlong: how long
    howmuch: how much, how many
    what age: how old
""")

# Words of one meaning, beyond the forms that `stem` joins.
_SYNONYMS = _table("""
    fee: charge, surcharge, cost, price, penalty; buy: purchase; book: reserve, reservation
    deliver: delivery, arrive, arrival; cancel: cancellation; refund: reimburse; rent: rental, hire
    begin: start, join; change: switch, modify; approve: approval, authorise, authorisation
    submit: submission, file; depart: departure; renew: renewal; replace: replacement
    attend: attendance; register: registration; enrol: enroll; apply: application; insure: insurance
    injure: injury; cover: coverage; weigh: weight; tall: height; old: age, aged
    long: length, duration; earn: income, salary; late: overdue; sick: ill, illness, sickness
    defect: defective, faulty; enough: sufficient; member: membership; resident: residency
    employ: employment; parent: parental; vacation: holiday; bike: bicycle; employee: staff, worker
    item: stuff, belongings, goods, contents; lift: elevator; shop: store
    bag: suitcase, luggage, baggage; parcel: package, shipment; licence: license; program: programme
    percent: percentage; yearly: annual, annually; full: fully; automatic: automatically, auto
    qualify: eligible, eligibility, entitled; limit: cap, maximum, max, window, deadline
    child: children, kid, son, daughter, toddler, baby, boy, girl; consent: permission
    sibling: brother, sister; dog: puppy; cat: kitten; taxi: cab; send: post, ship, mail, dispatch
    repair: fix; refuse: deny, reject, decline; prior: previous; abroad: overseas, international
    wage: wages; ticket: pass; pickup: collect, collection; someone: somebody; after: ago, since
    before: until, till, away, ahead, notice, advance
""")
_SENSES = {stem(word): stem(meaning) for word, meaning in _SYNONYMS.items()}


@lru_cache(20_000)
def sense(word: str) -> str:
    if word in FUNCTION_WORDS:
        return word
    root = stem(word)
    return _SENSES.get(root, root)


def senses(words: str) -> frozenset[str]:
    return frozenset(map(sense, words.split()))


# What a clause does with its subject: grants it, demands it, gives it or charges it.
CAN = word_set("can could may allow allows allowed permitted possible ok okay available")
MUST = word_set("must need needs needed require requires required necessary mandatory")
GET = word_set("get gets getting receive receives receiving give offer offers")
PAY = word_set("pay pays paying owe owes")
INTENT = word_set("want wants will would")
MARKS = CAN | MUST | GET | PAY | INTENT | NEGATORS
# Words that add nothing to a clause, unless a variable's own wording has them.
ADVERBS = word_set("""
    just only still yet now currently already really exactly also please actually definitely
    certainly absolutely indeed unfortunately sadly here there true anymore today happily
    gladly kindly overall directly pretty very quite
""")
HAVING = word_set("""
    got received came hold holds use uses using doing taking bring bringing include includes
    included including carries remain remains
""")
DOING = word_set("""
    come comes take takes took make makes making made apply applies applied provide provided given
    issued put go goes going do done incur show supply due travel travels travelling traveling
""")
QUANTIFIERS = word_set("any anything something some")
LIGHT = word_set("""
    own total amount number access qualifying flat type kind level status whole completed chosen
    current value time times worth size ref # case regular normal usual
""").union(ADVERBS, HAVING, DOING, QUANTIFIERS)
EMPTY = FUNCTION_WORDS | LIGHT | MARKS | {"'s"}
LIGHT_SENSES = frozenset(map(sense, LIGHT))

PAST = word_set("was were had did")
WISHES = word_set("want wants need needs must")
ASKING = QUESTION_WORDS | {"howmuch", "howlong"}
COPULAS = word_set("is am are be was of at")
PARTICULAR = word_set("you your yours it this that they he she")  # of one case, not of a class
BESIDE = word_set("with without as on")  # what follows stands apart from the verb
SCOPES = word_set("with without you we i")  # a "not" reaches no further
CONDITIONS = word_set("if when once whenever")
REASONS = word_set("because since as")
BREAKS = word_set("but so ; — – - though although")
LINKS = CONDITIONS | REASONS | BREAKS | word_set(", : ( ) ? and which")
# With one of the first, or opening with one of the second, a sentence may qualify the one before.
QUALIFYING = word_set("if unless need must only first provided except")
LEANING = word_set("""
    but however otherwise although though that this it actually just once when after wait no not or
    sorry correction well
""")

QUALIFY, CHILD, AGE, FREE = sense("qualify"), sense("child"), sense("age"), sense("free")
BEFORE, AFTER, DIRECTIONS = sense("before"), sense("after"), senses("before after")
ZERO = senses("free waived")
EVERY = senses("all every always everyone anyone")
SIDES = senses("within under below over above outside past beyond exceeds meet")  # of a limit
PARTICLES = senses("back out off up over home many")
CORRECTING = senses("sorry meant typo correction oops wait mistake")
GENERAL = senses("happen expect rate off know deal options policy rules limit minimum")
SCHEMES = senses("help assistance support claim program scheme")  # what one qualifies for
RECEIVERS = senses("another someone friend")
GIVEN_BACK = senses("back refund return")

PARTIES = senses("""
    person people customer client user employee staff worker applicant passenger traveller traveler
    claimant guest member student tenant renter driver rider borrower attendee participant patient
    subscriber buyer sender policyholder holder owner resident visitor parent family household
    registrant delegate shopper candidate player learner volunteer pupil athlete cyclist motorist
    citizen graduate trainee apprentice veteran adult
""")
THINGS = senses("item thing order product booking request reference one")
OTHERS = senses("""
    friend colleague coworker neighbour neighbor roommate flatmate teammate classmate wife husband
    spouse partner girlfriend boyfriend brother sister mother father mom mum dad cousin uncle aunt
    grandmother grandfather grandma grandpa boss mentor someone somebody behalf another else
""")
CHARGES = senses("fee deposit fine excess deductible premium tuition copay fare rent pay")
BENEFITS = senses("refund discount credit compensation payout voucher")
HEADS = (CHARGES | BENEFITS) - senses("pay")
PRICES = senses("fee fare rent tuition")
TENURE = senses("service tenure employed member lived held been completed")
ACQUIRING = senses("bought booked got paid ordered took chose picked selected joined")
# After the name of a kind, these add nothing: "an express service", "a photo ID card".
CLASSIFIERS = senses("card ticket plan service option rate package account model class tier")
GROUPS = senses("household family combined joint team group")
PERIODS = senses("hourly daily nightly weekly monthly yearly")
LIMITS = senses("limit minimum")
# Part of a name that cannot be left out: "checkout" is not "late checkout".
RESTRICTING = senses("free automatic late early same partial full express priority extra")

# How a number is bounded, by the words before it and after it.
BOUND_BEFORE = _table("""
    >=: at least, no less than, no fewer than, minimum of, a minimum of
    <=: at most, up to, within, no more than, maximum of, a maximum of, capped at, limited to
    >: more than, over, above, longer than, older than, greater than, exceeds, exceed
    <: less than, fewer than, under, below, younger than, shorter than
    ~: about, around, roughly, approximately
""")
BOUND_AFTER = _table("""
    >=: or more, or over, or older, or above, or higher, or longer, and over, and above, and up, +
    <=: or less, or fewer, or under, or younger, or below, or lower, and under
""")

# Good manners are one of the first words, with nothing but words of either list.
POLITE = senses("""
    safely hi hello hey thanks thank sorry apologize apologies congratulations congrats welcome hope
    glad happy pleasure help assist assistance question hesitate understand appreciate luck regards
    cheers enjoy safe great wonderful exciting excellent lovely nice good worries goodbye bye news
    oh ok okay please unfortunately sadly however well wondering let
""")
POLITE_TOO = senses("""
    know reach reaching out contact hear feel morning afternoon evening ask check patience anything
    else further more other day trip travels journey stay weekend best better soon inconvenience
    trouble confusion frustration frustrating disappointing very so much quick if today choice
    details problem just really want here tell all going team need
""")
# An answer with one of these decides something, whatever its subject.
DEALING = HEADS | senses("qualify approve accept cover waive free guarantee deny rule cash money")
PERSONAL = word_set("i we me us my our it this that they them he she")
OF_THE_PLACE = word_set("is_there are_there will_there are_you do_you_have")
# What customers ask of any business, and few policies decide.
ERRANDS = senses("""
    password login log username website app portal wifi email newsletter address directions located
    location open opening close closing weather joke bot robot human real mailing unsubscribe
    careers jobs
""")
# These may go on to name what the customer has spoken of.
FEELINGS = senses("sorry thank thanks apologize apologies congratulations congrats enjoy luck")
OFFERS = word_set("if_you can_i can_you could_you how_can what_can is_there_any would")
REMARKS = senses("welcome news question exciting wonderful today here")  # after "that is"
INTRODUCING = senses("summary details breakdown expect know quick answer short")
