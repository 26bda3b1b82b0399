"""Which concepts the words of a clause name, where no number points to them."""

from __future__ import annotations

from dataclasses import replace
from itertools import pairwise

from guardrail.english import units
from guardrail.translation.embedded import grammar
from guardrail.translation.embedded.amounts import has_subject
from guardrail.translation.embedded.concepts import Concept, Concepts
from guardrail.translation.embedded.formulas import meets
from guardrail.translation.embedded.grammar import word_set
from guardrail.translation.embedded.matching import Context, Match, Matcher, explains
from guardrail.translation.embedded.syntax import has_verb
from guardrail.translation.embedded.words import (
    WEAK,
    Mode,
    Word,
    Words,
    before,
    content,
    has,
    mode_of,
    related,
    senses,
    spoken,
    stems,
)

# How much of a phrasing must be said.
_ENOUGH_OF_OUTCOME = 0.52
_ENOUGH_IF_SINGLED_OUT = 0.3
_ENOUGH_OF_FACT = 0.58
_GRANTING = word_set(
    "will would get gets have has receive include includes included accept offer cover covers works"
)
_EACH = word_set("per each all every")
_WAITS = word_set("until before since within time deadline for")


def candidates(matcher: Matcher, words: Words, context: Context) -> list[Match]:
    """Every concept that the clause says some of, the likeliest first."""
    mode, said = mode_of(words), content(words)
    found = []
    for concept in matcher.concepts.near(words):
        implied = context.implied if concept.decided or concept in context.topics else frozenset()
        match = matcher.align(concept, words, implied)
        if not match.anchors or not _is_asserted(match, words, context, mode):
            continue
        if concept.decided and not concept.measured:
            partial = _lacks_object(matcher.concepts, match, implied) or _lacks_restriction(
                match, words, implied
            )
            match = replace(match, partial=partial)
        elif concept.numbers and not concept.measured:
            match = _against_threshold(match, words)
        covered = sum(
            1 if word in match.anchors else 0.6 * explains(concept, word) for word in said
        )
        score = match.recall + 0.8 * covered / len(said) + 0.2 * (concept in context.topics)
        found.append(replace(match, score=score + _suits(match, words, mode)))
    return sorted(found, key=lambda match: -match.score)


def choose(
    matcher: Matcher, offered: list[Match], amounts: list[Match], words: Words
) -> list[Match]:
    """The best first; each of the rest must be said by a word of its own."""
    measured = [match.concept for match in amounts]
    taken = {w for w in content(words) if any(c.decided and explains(c, w) for c in measured)}
    enough = [
        m for m in offered if _is_enough(matcher.concepts, m, words) and m.concept not in measured
    ]
    waiting = [m for m in enough if not any(_overshadows(other, m, words) for other in enough)]
    chosen: list[Match] = []
    while waiting := [m for m in waiting if _is_new(m, taken, chosen, amounts, words)]:
        first = waiting[0]
        close = [m for m in waiting[:4] if m.score > first.score - 0.2 and _competes(m, first)]
        best = matcher.settle(close, words, weight=0.4)
        chosen.append(best)
        # "Dog" stands for an outcome's "pet", and still tells what kind of pet it is.
        taken.update(
            w
            for w in best.anchors
            if not (
                best.concept.decided
                and w.stem not in best.concept.stems
                and any(m.concept.value and w.stem in m.concept.named for m in waiting)
            )
        )
        waiting = [match for match in waiting if match.concept is not best.concept]
    return chosen


def _is_asserted(match: Match, words: Words, context: Context, mode: Mode | None) -> bool:
    """Whether the clause says that it holds or fails, and does not merely mention it."""
    concept = match.concept
    if concept.decided and context.telling and mode is None:
        return False
    if concept.mode == "must" and mode == "can" and not match.lacking:
        return False
    if concept.measured:
        return _says_some_or_none(match, words, context)
    if context.asking or mode:
        return True
    if concept.mode == "must" and not concept.value:
        # "You don't have a receipt" says nothing of whether one is needed.
        return (
            match.lacking
            or has(words, {"will", "please", "applies", "apply"})
            or not has_verb(words)
        )
    return (
        concept.mode != "can" or has(words, grammar.NEGATORS) or _is_granted(match, words, context)
    )


def _is_granted(match: Match, words: Words, context: Context) -> bool:
    """Of an action that no "can" comes with: "it will be reimbursed"."""
    passive = [word for word in match.anchors if word.text.endswith("ed")]
    named = match.concept.named & stems(passive)
    if match.recall < 0.75 and not named and match.concept not in context.topics:
        return False
    return (
        has(words, _GRANTING)
        or has(match.anchors, {"free"})
        or (bool(passive) and has(words, {"is", "are"}))
    )


def _says_some_or_none(match: Match, words: Words, context: Context) -> bool:
    """Of a number that is not given: "there is a fee", "I have no claims"."""
    concept = match.concept
    # "Free" alone does not speak of free bags: the thing itself must be named.
    name = [
        t
        for t in content(concept.phrasings[0].words)
        if t.stem not in WEAK and t.text not in units.SPELLINGS
    ]
    said = related(word for word in match.anchors if word.text not in grammar.LIGHT)
    if has(words, {"full", "half"}) and units.canonical(concept.unit or "") == "percent":
        name = [term for term in name if term.text != "rate"]  # "full pay" is a pay rate
    if not name or name[-1].stem not in said:
        return False
    if concept.is_time and concept.described & _WAITS:
        return False  # days until a refund are no amount of refund
    if concept.decided:
        return context.asking or has_subject(match, words, context)
    counts = concept.variable.type.kind == "int" and concept.unit is None
    return counts and has(words, {"no", "never", "without"})


def _lacks_object(concepts: Concepts, match: Match, implied: frozenset[str]) -> bool:
    """Whether it has a rival that the missing word would rule out, as in "you can add it"."""
    concept = match.concept
    said = concept.named & related(match.anchors)
    if concept.value or not said or concept.named <= WEAK | said | implied:
        return False
    if match.negative and not any(
        w.stem in concept.stems and not w.negative for w in match.anchors
    ):
        return True  # "is there a charge?" is not about free cancellation
    if match.recall >= 0.9 and stems(match.anchors) - concept.named:
        return False  # an example says it in other words
    others = [c for c in concepts.near(match.anchors) if c.decided and not c.measured]
    return any(
        c.name != concept.name and said <= related(content(c.phrasings[0].words)) for c in others
    )


def _lacks_restriction(match: Match, words: Words, implied: frozenset[str]) -> bool:
    """That you cannot cancel is more than that you cannot cancel for free."""
    return (
        bool(match.concept.restrictions - implied - related(content(words))) and match.recall < 0.85
    )


def _against_threshold(match: Match, words: Words) -> Match:
    """A variable for "bought within 30 days" is false of "bought 45 days ago"."""
    concept = match.concept
    for word in words:
        if word.quantity and (met := meets(word, concept.numbers[0])) is not None:
            anchors, negative = (*match.anchors, word), match.negative == met
            return replace(match, anchors=anchors, negative=negative, recall=match.recall + 0.2)
    numbered = any(word.quantity for word in (*concept.phrasings[0].words, *words))
    return replace(match, partial=numbered or not concept.named <= stems(match.anchors))


def _suits(match: Match, words: Words, mode: Mode | None) -> float:
    """To need a receipt and to have one differ only in their mode."""
    concept = match.concept
    if concept.measured:
        return -0.12
    if concept.decided and concept.mode and concept.mode == mode:
        return 0.2 + 0.3 * (concept.is_eligibility and has(words, grammar.QUALIFYING))
    return -0.2 if concept.mode == "must" and not match.lacking else 0


def _is_enough(concepts: Concepts, match: Match, words: Words) -> bool:
    concept = match.concept
    if match.partial:
        return False
    ubiquitous = all(map(concepts.is_everywhere, match.anchors))
    if (
        concept.value
        and ubiquitous
        and not _is_its_label(match, words)
        and not concept.family <= senses(stems(words))
    ):
        return False  # "cereal" alone does not say that milk is served on it
    if concept.decided:
        return _is_enough_of_outcome(concepts, match, words)
    # A word that the vocabulary much uses for other things is no synonym of this.
    own = [
        w
        for w in match.anchors
        if w.stem in concept.stems or not concepts.knows(w) or concepts.weight(w.stem) > 0.6
    ]
    telling = [
        w for w in own if concept.value or w.stem in concept.named or concepts.weight(w.stem) > 0.55
    ]
    if concept.variable.assume is not None and _is_a_stray_word(match):
        return False
    # Whoever is not in the military is not in the active military either.
    head = content(concept.phrasings[0].words)[-1:]
    denied = has(words, {"not", "no", "never"}) and any(
        w.stem in stems(head) and concepts.weight(w.stem) == 1 for w in own
    )
    return (match.recall >= _ENOUGH_OF_FACT or (denied and not concept.measured)) and bool(telling)


def _is_a_stray_word(match: Match) -> bool:
    """To be transferred is not to have asked for the transfer."""
    return (
        len(match.anchors) == 1
        and match.recall < 0.8
        and match.concept.named.isdisjoint(related(match.anchors))
    )


def _is_its_label(match: Match, words: Words) -> bool:
    """The value's own name, in a clause that says next to nothing else: "I am hourly"."""
    label = spoken(content(match.concept.phrasings[0].words))
    return spoken(match.anchors) == label and (
        has(words[:3], {"am"}) or has(words, grammar.PARTIES) or len(content(words)) == 1
    )


def _is_enough_of_outcome(concepts: Concepts, match: Match, words: Words) -> bool:
    concept = match.concept
    if all(word.text in grammar.LIGHT and word.stem not in concept.stems for word in match.anchors):
        return False
    if _names_only_the_setting(concepts, match, words):
        return False
    is_verb = any(
        has(before(word, words), {"i", "we", "to", "can", "not"}) for word in match.anchors
    )
    if not is_verb and not any(_tells(concepts, match, word) for word in match.anchors):
        return False
    if concept.value:
        whole = concept.named <= WEAK | related(match.anchors)  # "in a store" is no "store credit"
        return match.recall >= (_ENOUGH_OF_OUTCOME if whole else 0.75)
    is_action = has(concept.phrasings[0].words[:1], {"can", "may"})
    singled_out = not is_action and any(
        concepts.singles_out(concept, word) for word in match.anchors
    )
    return match.recall >= (_ENOUGH_IF_SINGLED_OUT if singled_out else _ENOUGH_OF_OUTCOME)


def _names_only_the_setting(concepts: Concepts, match: Match, words: Words) -> bool:
    """That a booking is for a flight does not say that the flight is open for booking."""
    concept, anchors = match.concept, match.anchors
    if concept.variable.type.kind != "bool":
        return False
    if all(w.text in grammar.PARTIES and has(before(w, words, 2), _EACH) for w in anchors):
        return True
    unsaid = concept.named - WEAK - related(anchors)
    general = all(w.text in grammar.DEALINGS or concepts.is_everywhere(w) for w in anchors)
    return (
        general
        and mode_of(words) is None
        and concept.mode is None
        and any(concepts.weight(root) == 1 for root in unsaid)
    )


def _tells(concepts: Concepts, match: Match, word: Word) -> bool:
    """Whether a word points to this outcome, and is not just the policy's subject matter."""
    concept = match.concept
    if word.stem in concept.named:
        return True
    if word.stem not in concept.stems:  # a synonym, unless the vocabulary has its own use for it
        return concept.measured or not concepts.knows(word) or concepts.weight(word.stem) > 0.6
    spread = concepts.is_everywhere(word) or word.stem in WEAK
    return (
        not spread
        or (match.recall >= 0.9 and len(match.anchors) > 1)
        or (word.stem in WEAK and match.recall >= 0.9 and not concepts.is_everywhere(word))
    )


def _overshadows(one: Match, other: Match, words: Words) -> bool:
    """The flood endorsement is no flood, and a reference book is not of the kind "book"."""
    if one.concept.name == other.concept.name:
        # The last noun says what a thing is, as in "desk printer", unless the first names a kind.
        adjacent = set(pairwise(words))
        names_kind = {
            match: bool(stems(match.anchors) & match.concept.named) for match in (one, other)
        }
        if (one.anchors[-1], *other.anchors) in adjacent:
            return names_kind[one]
        return (other.anchors[-1], *one.anchors) in adjacent and not names_kind[other]
    facts = not one.concept.decided and not other.concept.decided
    return facts and one.recall >= 0.75 and {*other.anchors} < {*one.anchors}


def _competes(one: Match, other: Match) -> bool:
    return one.concept.decided == other.concept.decided and bool({*one.anchors} & {*other.anchors})


def _is_new(
    match: Match, taken: set[Word], chosen: list[Match], amounts: list[Match], words: Words
) -> bool:
    concept = match.concept
    own = [word for word in match.anchors if word not in taken]
    if concept.measured and any(word in m.anchors for m in amounts for word in match.anchors):
        return False  # a payment that is 2 days late is no late fee
    if concept.decided:
        # A word that another match explains is no ground for a second claim.
        others: list[Concept] = [
            m.concept for m in (*chosen, *amounts) if m.concept.decided or match.recall < 0.7
        ]
        own = [word for word in own if not any(explains(other, word) for other in others)]
    elif concept.value is None:
        named = {word for word in match.anchors if word.stem in concept.named}
        outcomes = [m.concept for m in chosen if m.concept.decided]
        if (named and named <= taken) or all(any(explains(c, w) for c in outcomes) for w in own):
            return False  # "you cannot add insurance" does not suppose that there is any
        if match.recall <= 0.8:
            own = [word for word in own if not any(word in m.anchors for m in amounts)]
    if own and (len(own) == len(match.anchors) or stems(own) - WEAK):
        return True
    return not chosen and _is_allowed_at_a_price(match, amounts, words)


def _is_allowed_at_a_price(match: Match, amounts: list[Match], words: Words) -> bool:
    """Of "you can change it for a $75 fee", which says that it can be changed too."""
    prices = [m.amount for m in amounts if m.amount and m.concept.decided]
    priced = any(has(before(price, words, 2), {"for", "with", "at"}) for price in prices)
    return priced and match.concept.mode == "can" == mode_of(words) and match.recall >= 0.6
