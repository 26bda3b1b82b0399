"""Whether the customer's words state a fact: of the right party, as true, and for this case."""

from __future__ import annotations

from itertools import pairwise

from guardrail.english import senses
from guardrail.english.senses import AGE, CHILD, CONDITIONS, sense
from guardrail.english.words import AUXILIARIES, FUNCTION_WORDS, SUBJECTS, is_past
from guardrail.translation.embedded import amounts
from guardrail.translation.embedded.clause import Atom
from guardrail.translation.embedded.lexicon import Lexicon, content
from guardrail.translation.embedded.parts import Part, Unread


def check_fact(part: Part, lead: Part, atom: Atom, lexicon: Lexicon) -> None:
    """Raises Unread. A part with no subject or verb of its own has those of `lead`."""
    words = [*(lead.words if lead is not part else ()), *part.words[: atom.at + 1]]
    if not _is_of_its_holder(part, lead, atom, lexicon):
        raise Unread("it is not plain whom or what it is said of")
    if not _is_in_its_time(part, lead, atom, words, lexicon):
        raise Unread("it may be a wish, a supposition or a thing of the past")
    if atom.term.value is not None and not _is_had(part, atom, lexicon):
        raise Unread("it names something without saying that it is so")
    if content(part.tokens) & senses.LIMITS - atom.term.words and not part.has(senses.ASKING):
        raise Unread("it speaks of a limit")


def _is_of_its_holder(part: Part, lead: Part, atom: Atom, lexicon: Lexicon) -> bool:
    term, said = atom.term, content(part.tokens)
    mine = lead.subject in ("i", "we")
    owners = content(a for a, b in pairwise(part.tokens[: atom.at]) if b.word == "'s")
    if owners - term.words - atom.words - lexicon.things:
        return False  # "my guarantor's income"
    if term.theirs:
        active = part.subject in ("i", "we") and not part.has({"was", "were", "been", "with"})
        return not (
            lead.asks or active or (mine and is_past(part.words[0]) and "and" in part.links)
        )
    if term.personal and not lead.asks:
        if lead.subject == "you" or lead.words[0] in ("they", "there"):
            return False
        start = next((i for i, token in enumerate(part.tokens) if token.sense in atom.words), 0)
        before = [word for word in part.words[:start] if word not in ("a", "an", "the")][-1:]
        if term.verb == "is" and {"with", "for", "of", "to", "by", "from"} & {*before}:
            return False  # "I came with a member"
        owned = part.has({"have", "has", "got"}) and not part.has({"been", "am", "is"})
        if term.verb == "is" and owned and atom.at + 1 == len(part.words) and before != ["on"]:
            return sense("member") in atom.words or atom.term.value is not True
        if term.verb == "was" and before in (["i"], ["we"]) and is_past(part.words[start]):
            return False  # "I refused" is not "I was refused"
    if term.core & senses.GROUPS and part.has({"i", "my"}) and not said & senses.GROUPS:
        return False
    if CHILD in term.words and any(
        a.word == "my" and b.sense in senses.OTHERS for a, b in pairwise(part.tokens)
    ):
        return False
    if term.value is None and not lead.subject and part.words[0] in ("my", "the", "our"):
        verb = next((i for i, w in enumerate(part.words) if w in AUXILIARIES or is_past(w)), 0)
        holder = (whose := content(part.tokens[:verb][-1:])) - term.words
        timed = amounts.is_time(term) and not said & term.words - lexicon.background - whose
        return not (
            holder & lexicon.fact_words - lexicon.things
            or (holder and timed and AGE not in term.core and not part.has({"for"}))
        )
    on = {b.sense for a, b in pairwise(part.tokens) if a.word == "on"}
    # Time "on leave", or as "a customer", is not time in the job.
    return not (term.tenure and (on | said - lexicon.words) & lexicon.background - term.core)


def _is_in_its_time(part: Part, lead: Part, atom: Atom, words: list[str], lexicon: Lexicon) -> bool:
    term = atom.term
    state = term.personal and term.value is not None
    lasting = state or AGE in term.core or term.tenure
    if lead.links & CONDITIONS and (state or (lasting and "if" not in lead.links)):
        return False
    if not lead.asks and lead.has(senses.CAN | {"should"}) and term.mode != "can":
        return term.value is None and not lasting and lead.has({"can"}) and "get" not in words
    if senses.WISHES.intersection(words) or (
        not lead.asks and {"will", "would"}.intersection(words)
    ):
        if term.value is None:
            doing = content(part.tokens[: atom.at]) & (term.words | lexicon.outcome_words)
            acts = (doing and "to" in words) or doing - set(term.named)
            chosen = sense("want") in term.hints or bool(content(part.tokens) & lexicon.things)
            return not lasting and bool(not term.personal or acts or chosen)
        chosen = _is_kind(part, atom, lexicon) or (term.value is not True and "be" not in words)
        beside = (senses.BESIDE | {"in"}).intersection(words) and "be" not in words
        active = term.verb.endswith("s") and term.verb not in AUXILIARIES and term.value is True
        chosen &= not state or (term.verb not in ("is", "works") and "to" not in words)
        chosen |= sense("want") in term.hints and term.value is not True
        return bool(chosen or (beside and not term.past) or active)
    verbs = [b for a, b in pairwise(words) if is_past(b) and (a in SUBJECTS or b in AUXILIARIES)]
    still = term.tenure and verbs == ["had"] and "have had" in " ".join(words)
    if still or not verbs or term.past or senses.ACQUIRING.issuperset(map(sense, verbs)):
        return "were" not in words or lead.subject != "i"
    if term.value is None:
        own = all(sense(verb) in term.words or verb == "did" for verb in verbs)
        return part.has({"ago"}) or not (lasting or (term.personal and not own))
    settled = _is_kind(part, atom, lexicon) or not AUXILIARIES.intersection(verbs)
    return not state and (settled or "was" in term.hints)


def _is_kind(part: Part, atom: Atom, lexicon: Lexicon) -> bool:
    """It says what kind of thing is spoken of: "a cargo bike", "an express parcel"."""
    following = content(part.tokens[atom.at + 1 : atom.at + 2])
    return not atom.term.personal and (
        atom.term.value is not True or (following <= lexicon.things and bool(following))
    )


def _is_had(part: Part, atom: Atom, lexicon: Lexicon) -> bool:
    """Unlike "I cancelled the insurance" and "I applied for a permit"."""
    if _is_kind(part, atom, lexicon):
        return True
    own = atom.term.words | atom.term.hints | atom.words | senses.ACQUIRING | lexicon.fact_words
    start = max(
        (i for i, word in enumerate(part.words[: atom.at]) if word in senses.BESIDE), default=0
    )
    for token in part.tokens[start:]:
        before = token.span < part.tokens[atom.at].span or part.words[-1] == token.word
        inflected = is_past(token.word) or (before and token.word.endswith("ing"))
        if (
            token.word in senses.GET
            and not start
            and not {"get", sense("receive"), token.sense} & atom.term.hints
        ):
            return False
        verb = (inflected or token.word in senses.DOING) and token.sense not in own
        if verb and token.word not in FUNCTION_WORDS | senses.HAVING | {"done"}:
            return False
    return True
