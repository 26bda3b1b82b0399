"""Amazon Bedrock's ApplyGuardrail, in the shapes of botocore's `bedrock-runtime` model."""

from __future__ import annotations

import math
from collections.abc import Iterable, Mapping

from guardrail.chat.drivers import Json
from guardrail.errors import InputError
from guardrail.logic.smtlib import Writer, lower
from guardrail.logic.tree import Formula, equals, implies
from guardrail.policy.facts import read_value
from guardrail.policy.model import Vocabulary
from guardrail.results import Finding, ListedClaim, ListedPremise, Result, Verdict

ERROR_TYPES = {
    400: "ValidationException",
    401: "AccessDeniedException",
    403: "AccessDeniedException",
    404: "ResourceNotFoundException",
    413: "ValidationException",
    503: "ServiceUnavailableException",
}

_QUALIFIERS = ("guard_content", "query", "grounding_source")  # a block counts as the first it has
_OTHER_POLICIES = ("topic", "content", "word", "sensitiveInformation", "contextualGrounding")
_UNIT_CHARACTERS = 1000
_WRITER = Writer(str, str, strict=False)


def read_request(body: Json) -> Json | None:
    """The record to check, or None for a user's input, which makes no claim."""
    if body.get("source") not in ("INPUT", "OUTPUT"):
        raise InputError("`source` must be INPUT or OUTPUT")
    if not isinstance(blocks := body.get("content"), list):
        raise InputError("`content` must be a list of blocks")
    texts: dict[str, list[str]] = {qualifier: [] for qualifier in _QUALIFIERS}
    for number, block in enumerate(blocks, 1):
        match block:
            case {"text": {"text": str(text)} as inner}:
                marks = inner.get("qualifiers") or ["guard_content"]
            case _:
                raise InputError(f"content block {number} is not text, so it cannot be checked")
        if not isinstance(marks, list) or any(mark not in _QUALIFIERS for mark in marks):
            known = ", ".join(_QUALIFIERS)
            raise InputError(f"content block {number} has qualifiers other than {known}")
        texts[min(marks, key=_QUALIFIERS.index)].append(text)
    if body["source"] == "INPUT":
        return None
    if not texts["guard_content"]:
        raise InputError("there is no answer: give a block the qualifier `guard_content`")
    # A grounding source is the caller's own context: it gives facts, as a tool's result does.
    context = {"role": "tool", "name": "grounding_source"}
    messages = [context | {"content": text} for text in texts["grounding_source"]]
    messages += [{"role": "user", "content": text} for text in texts["query"]]
    return {"messages": messages, "answer": "\n\n".join(texts["guard_content"])}


def write_unchecked() -> Json:
    reason = "Nothing was checked: only a source of OUTPUT holds an answer."
    return _response(_usage(0), [], 0) | {"actionReason": reason}


def write_response(result: Result, vocabulary: Vocabulary, answer: str, seconds: float) -> Json:
    usage = _usage(max(1, math.ceil(len(answer) / _UNIT_CHARACTERS)))
    findings = [_Findings(result, vocabulary).write(finding) for finding in result.findings]
    metrics = {"guardrailProcessingLatency": round(seconds * 1000), "usage": usage}
    assessment = {"automatedReasoningPolicy": {"findings": findings}, "invocationMetrics": metrics}
    return _response(usage, [assessment], len(answer))


def _response(usage: Json, assessments: list[Json], characters: int) -> Json:
    return {
        "usage": usage,
        "action": "NONE",  # as in Bedrock, whatever the findings
        "outputs": [],
        "assessments": assessments,
        "guardrailCoverage": {"textCharacters": {"guarded": characters, "total": characters}},
    }


def _usage(units: int) -> Json:
    return {
        **{f"{name}PolicyUnits": 0 for name in _OTHER_POLICIES},
        "sensitiveInformationPolicyFreeUnits": 0,
        "contentPolicyImageUnits": 0,
        "automatedReasoningPolicyUnits": units,
        "automatedReasoningPolicies": min(units, 1),
    }


class _Findings:
    def __init__(self, result: Result, vocabulary: Vocabulary) -> None:
        self._result, self._vocabulary = result, vocabulary

    def write(self, finding: Finding) -> Json:
        if finding.verdict is Verdict.NO_TRANSLATIONS:
            return {"noTranslations": {}}
        if finding.verdict is Verdict.TOO_COMPLEX:
            return {"tooComplex": {}}
        if finding.verdict is Verdict.TRANSLATION_AMBIGUOUS:
            return {"translationAmbiguous": self._ambiguity(finding)}
        premises = [
            p
            for p in self._result.premises
            if p not in finding.set_aside and p.about in (None, finding.about)
        ]
        claims = [finding.claim] if finding.claim else []
        found: Json = {"translation": self._translation(premises, claims) | {"confidence": 1.0}}
        policy = self._result.policy
        version = f"{policy.name}:{policy.digest}"
        rules = [{"identifier": rule.id, "policyVersionArn": version} for rule in finding.rules]
        if finding.verdict is Verdict.SATISFIABLE:
            found["claimsTrueScenario"] = self._scenario(finding.example)
            found["claimsFalseScenario"] = self._scenario(finding.counterexample)
        elif finding.verdict is Verdict.VALID:
            found["supportingRules"] = rules
            relied = [self._premise(premise) for premise in finding.premises]
            found["claimsTrueScenario"] = {"statements": relied + found["translation"]["claims"]}
        else:
            found["contradictingRules"] = rules
        return {finding.verdict.lower(): found}

    def _ambiguity(self, finding: Finding) -> Json:
        options = [self._translation(each.premises, each.claims) for each in finding.readings]
        unread = self._translation([], []) | {"untranslatedClaims": [{"text": finding.quote}]}
        case = finding.counterexample
        return {
            "options": [{"translations": [option]} for option in options[:2] or [unread]],
            "differenceScenarios": [self._scenario(case)] if case else [],
        }

    def _translation(
        self, premises: Iterable[ListedPremise], claims: Iterable[ListedClaim]
    ) -> Json:
        unread = (f.quote for f in self._result.findings if f.reason in ("outside", "unsupported"))
        return {
            "premises": [self._premise(premise) for premise in premises],
            "claims": [
                self._listed(claim.text, claim.then, claim.when if claim.kind != "meets" else None)
                for claim in claims
            ],
            "untranslatedPremises": [],
            "untranslatedClaims": [{"text": text} for text in unread],
        }

    def _premise(self, premise: ListedPremise) -> Json:
        return self._listed(premise.text, premise.formula)

    def _listed(self, text: str, then: str, when: str | None = None) -> Json:
        read = self._vocabulary.formula
        return self._statement(text, implies(read(when), read(then)) if when else read(then))

    def _scenario(self, case: Mapping[str, object] | None) -> Json:
        types, english = self._vocabulary.types, self._vocabulary.english
        values = {name: read_value(raw, types[name]) for name, raw in (case or {}).items()}
        said = [self._statement(english.value(n, v), equals(n, v)) for n, v in values.items()]
        return {"statements": said}

    def _statement(self, text: str, formula: Formula) -> Json:
        logic = _WRITER.write(lower(formula, self._vocabulary.types))
        return {"logic": logic, "naturalLanguage": text}
