"""One way from an answer to its verdict: facts, translate, check the readings, decide."""

from __future__ import annotations

import threading
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from os import PathLike
from typing import TypeVar, get_args

from guardrail.actions.authorizer import Authorizer
from guardrail.actions.decisions import Decision
from guardrail.citations import list_premise
from guardrail.conversation import Conversation, Message, RawMessage, ToolCall, read_messages
from guardrail.english.markup import Plain, to_plain
from guardrail.errors import Diagnostic, InputError
from guardrail.evidence import Evidence, meaning_of
from guardrail.facts import Known
from guardrail.logic.evaluator import holds
from guardrail.logic.parser import FormulaError
from guardrail.logic.tree import Formula, pinned_by, variables_in
from guardrail.models.gateway import Gateway
from guardrail.policy.loading import load_policy
from guardrail.policy.review import load_review, require_approval
from guardrail.policy.theory import Theory
from guardrail.readings import THE_USER, Claim, ClaimKind, Clause, Premise, Reading
from guardrail.results import Aside, PolicyStamp, Result
from guardrail.solver.reasoner import Reasoner
from guardrail.tracing import span
from guardrail.translation import Translator
from guardrail.translation.checks import check_reading
from guardrail.translation.model import ModelTranslator
from guardrail.translation.model_request import Brief
from guardrail.translation.settings import ReaderSettings
from guardrail.verdicts.agreement import decide

Part = TypeVar("Part", Claim, Clause)
_PASSING = ("follows", "repeats_premise", "outside", "no_claim")


class Pipeline:
    """One policy and who reads answers for it. Safe to share between threads."""

    def __init__(
        self,
        policy: str | PathLike[str],
        reader: ReaderSettings | None = None,
        *,
        draft: bool = False,
    ) -> None:
        self.policy = load_policy(policy)
        review = load_review(self.policy)
        if not draft:
            require_approval(self.policy, review)
        self.stamp = PolicyStamp(
            name=self.policy.name, digest=self.policy.digest, approved=review.approves(self.policy)
        )
        self.reader = reader or ReaderSettings()
        self.reasoner = Reasoner(Theory(self.policy))
        self.authorizer = Authorizer(self.reasoner, self.stamp)
        self._gateway: Gateway | None = None
        self._lock = threading.Lock()

    @cached_property
    def meaning(self) -> str:
        return meaning_of(self.policy)

    def reloaded(self, *, draft: bool = False) -> Pipeline:
        """The policy as it now stands on disk: this very pipeline, if nothing has changed."""
        new = Pipeline(self.policy.folder, self.reader, draft=draft)
        new._gateway = self._gateway
        return self if new.stamp == self.stamp else new

    def check(
        self,
        question: str | None = None,
        answer: str | None = None,
        *,
        messages: Iterable[RawMessage] | None = None,
        facts: Mapping[str, object] | None = None,
        claim: str | None = None,
        when: str | None = None,
        kind: ClaimKind = "statement",
    ) -> Result:
        if claim is not None:
            if (question, answer, messages) != (None, None, None):
                raise InputError("give either a claim or an answer to check, not both")
            readings = [Reading(claims=(self._claim(claim, when, kind),))]
            known = self.authorizer.origins.for_answer(facts, None)
            return self.decide(self._with_facts("none", readings, known))
        if when is not None or kind != "statement":
            raise InputError("`when` and `kind` belong with `claim`")
        return self.examine(conversation_of(question, answer, messages), facts)[0]

    def examine(
        self,
        conversation: Conversation,
        facts: Mapping[str, object] | None,
        gateway: Gateway | None = None,
    ) -> tuple[Result, Evidence]:
        """The model behind `gateway` reads, if given; else the reader that the settings name."""
        with span("guardrail.check") as noted:
            noted |= {"policy_name": self.stamp.name, "policy_digest": self.stamp.digest}
            result, evidence = self._examine(conversation, facts, gateway)
            noted |= {"verdict": result.verdict.value, "translator": result.translator}
            noted["reasons"] = [finding.reason for finding in result.findings]
            noted["rules"] = [rule.id for finding in result.findings for rule in finding.rules]
        return result, evidence

    def _examine(
        self,
        conversation: Conversation,
        facts: Mapping[str, object] | None,
        gateway: Gateway | None,
    ) -> tuple[Result, Evidence]:
        known = self.authorizer.origins.for_answer(facts, conversation)
        shown, plain = self._as_read(conversation)
        translator = ModelTranslator(self._brief, gateway) if gateway else self.translator()
        readings = self._checked(translator.read(shown), shown, plain, conversation.answer)
        evidence = self._with_facts(translator.name, readings, known)
        result = self.decide(evidence)
        # Further readings can only turn a pass into a doubt, so nothing else is worth paying for.
        passes = all(f.reason in _PASSING for f in result.findings)
        if passes and self.reader.readings > 1 and isinstance(translator, ModelTranslator):
            more = translator.read(shown, range(1, self.reader.readings))
            readings += self._checked(more, shown, plain, conversation.answer)
            evidence = self._with_facts(translator.name, readings, known)
            result = self.decide(evidence)
        return result, evidence

    def decide(self, evidence: Evidence) -> Result:
        ruling = decide(self.reasoner, evidence.readings, evidence.facts)
        draft = [] if self.stamp.approved else ["The policy is a draft: it is not approved."]
        clauses = (clause for reading in evidence.readings[:1] for clause in reading.others)
        return Result(
            verdict=ruling.verdict,
            policy=self.stamp,
            translator=evidence.translator,
            premises=[list_premise(premise, self.policy.variables) for premise in ruling.premises],
            findings=ruling.findings,
            asides=[
                Aside(quote=c.quote, span=c.span) for c in clauses if c.kind in ("aside", "done")
            ],
            warnings=list(dict.fromkeys(draft + ruling.warnings)),
        )

    def authorize(
        self,
        tool: str | None,
        arguments: object = None,
        *,
        facts: Mapping[str, object] | None = None,
        messages: Iterable[RawMessage] | None = None,
    ) -> Decision:
        with span("guardrail.authorize") as noted:
            decision = self.authorizer.authorize(tool, arguments, facts, messages, self.gateway)
            noted |= self._traced(decision)
        return decision

    def authorize_all(
        self,
        calls: Sequence[ToolCall],
        facts: Mapping[str, object],
        history: Sequence[Message],
        gateway: Gateway | None,
    ) -> list[Decision]:
        """The calls of one reply, each decided in the light of those before it."""
        decisions = self.authorizer.authorize_all(calls, facts, history, gateway)
        for decision in decisions:
            with span("guardrail.authorize") as noted:
                noted |= self._traced(decision)
        return decisions

    def _traced(self, decision: Decision) -> dict[str, object]:
        return {
            "policy_name": self.stamp.name,
            "policy_digest": self.stamp.digest,
            # A name that the policy does not list is the chatbot's own text.
            "gen_ai.tool.name": decision.tool if decision.tool in self.policy.actions else None,
            "allowed": decision.allowed,
            "reason": decision.reason,
            "rules": [rule.id for rule in decision.rules],
        }

    def estimate(self, messages: Iterable[RawMessage]) -> tuple[int, int]:
        """The requests, and about how many tokens, that checking the last message sends first."""
        return self.translator().estimate(self._as_read(conversation_of(None, None, messages))[0])

    def translator(self) -> Translator:
        return ModelTranslator(self._brief, self.gateway) if self.gateway else self._embedded

    @property
    def gateway(self) -> Gateway | None:
        """The way to the model that the settings name. Made on first use, and only once."""
        with self._lock:
            if self._gateway is None and (settings := self.reader.model_settings):
                self._gateway = Gateway(settings)
            return self._gateway

    @cached_property
    def _brief(self) -> Brief:
        passages = (omission.source.quote for omission in self.policy.not_formalized.values())
        return Brief(self.policy.variables, passages)

    @cached_property
    def _embedded(self) -> Translator:
        from guardrail.translation.embedded.translator import EmbeddedTranslator

        return EmbeddedTranslator(self.policy.variables)

    def _as_read(self, conversation: Conversation) -> tuple[Conversation, Plain]:
        """The answer without its markup, and each tool result marked if its call failed."""
        outcomes = self.authorizer.origins.outcomes(conversation.history)
        failed = {id(result) for _, result, succeeded in outcomes if not succeeded}
        history = (replace(m, failed=True) if id(m) in failed else m for m in conversation.history)
        plain = to_plain(conversation.answer)
        return Conversation(tuple(history), plain.text), plain

    def _checked(
        self, readings: Iterable[Reading], shown: Conversation, plain: Plain, answer: str
    ) -> list[Reading]:
        def as_written(part: Part) -> Part:
            if part.span is None:
                return part
            start, end = plain.source(part.span)
            return replace(part, quote=answer[start:end] or part.quote, span=(start, end))

        checked = [check_reading(reading, self.policy.variables, shown) for reading in readings]
        if any(message.unread for message in shown.history if message.role == "user"):
            checked = [self._assuming_nothing(reading) for reading in checked]
        if plain.text == answer:
            return checked
        return [
            replace(
                r, claims=tuple(map(as_written, r.claims)), others=tuple(map(as_written, r.others))
            )
            for r in checked
        ]

    def _with_facts(self, translator: str, readings: Sequence[Reading], known: Known) -> Evidence:
        facts: list[Premise] = []
        for about in dict.fromkeys(case for reading in readings for case in reading.cases):
            own = known.about(about)
            readings = [own.doubting(reading) for reading in readings]
            for fact in own.premises:
                if self._reaches(fact, about, readings):
                    facts.append(fact if about is None else replace(fact, about=about))
                else:
                    readings = [_unless_it_agrees(reading, fact, about) for reading in readings]
        return Evidence(translator, tuple(readings), tuple(facts))

    def _reaches(self, fact: Premise, about: str | None, readings: Sequence[Reading]) -> bool:
        """The caller's facts do not say which of several people or items they are about."""
        [name] = variables_in(fact.formula)
        return (
            fact.origin != "fact"
            or about in (None, THE_USER)
            or name in self.authorizer.origins.clocks
            or all(name in reading.shared for reading in readings)
        )

    def _claim(self, then: str, when: str | None, kind: ClaimKind) -> Claim:
        if kind not in get_args(ClaimKind):
            raise InputError(f"`kind` must be one of {', '.join(get_args(ClaimKind))}")
        if kind == "meets" and when is None:
            raise InputError("a claim of the kind `meets` needs its goal in `when`")
        supposed = None if when is None else self._formula(when, "the condition")
        return Claim(self._formula(then, "the claim"), then, when=supposed, kind=kind)

    def _formula(self, text: str, subject: str) -> Formula:
        if not isinstance(text, str):
            raise InputError(f"{subject} must be text")
        try:
            return self.policy.variables.formula(text)
        except FormulaError as error:
            raise InputError(error.within(text, subject)) from None

    def _assuming_nothing(self, reading: Reading) -> Reading:
        warning = "Some of what the user sent could not be read, so no usual value was assumed."
        doubts = frozenset(self.policy.variables)
        return replace(reading, doubts=doubts, warnings=(*reading.warnings, warning))


def _unless_it_agrees(reading: Reading, fact: Premise, about: str | None) -> Reading:
    """A trusted fact that may be this case's leaves in doubt whatever was said against it."""
    trusted = pinned_by([fact.formula])
    kept = tuple(
        premise
        for premise in reading.premises
        if premise.about not in (None, about) or holds(premise.formula, trusted) is not False
    )
    return replace(reading, premises=kept, doubts=reading.doubts.union(trusted))


def conversation_of(
    question: str | None, answer: str | None, messages: Iterable[RawMessage] | None
) -> Conversation:
    for name, text in (("question", question), ("answer", answer)):
        if not isinstance(text, str | None):
            raise InputError(f"`{name}` must be text, not {type(text).__name__}")
    if messages is None and answer is None:
        help = "give a question and an answer, or messages, or a claim"
        raise InputError(Diagnostic("there is nothing to check", help=help))
    history = [] if messages is None else read_messages(messages)
    if question:
        history.append(Message("user", question, position=len(history)))
    return Conversation.ending(history) if answer is None else Conversation(tuple(history), answer)
