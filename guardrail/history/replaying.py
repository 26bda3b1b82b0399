"""The past answers and tool calls that a policy would decide differently."""

from __future__ import annotations

import json
from collections import Counter, OrderedDict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import Any

from guardrail.actions.decisions import Decision
from guardrail.citations import cite_rule
from guardrail.conversation import ToolCall, read_messages
from guardrail.errors import InputError, RepliesPending
from guardrail.evidence import Evidence, json_from_result
from guardrail.logic.parser import FormulaError
from guardrail.pipeline import Pipeline
from guardrail.results import Result
from guardrail.transcripts.columns import USUAL
from guardrail.transcripts.sources import read_records

Line = Mapping[str, Any]
Rules = dict[str, str]  # the text of each, by id

_REMEMBERED = 20_000


@dataclass(frozen=True)
class Change:
    place: str
    request: str
    conversation: str | None
    time: str | None
    tool: str | None  # None for an answer
    text: str | None  # the answer, if the log has words
    rewrite: bool  # the first draft is decided as before, and a later one is not
    before: str
    after: str
    rules: list[str]  # those that made the difference


class Replay:
    def __init__(self, pipeline: Pipeline) -> None:
        self._pipeline = pipeline
        self.totals = Counter(
            dict.fromkeys(("answers", "rewrites", "tool_calls", "changed", "unread"), 0)
        )
        self.first_unread: list[str] = []
        # By request and choice: whether a change has been listed. Its lines stand close together.
        self._recent: OrderedDict[tuple[object, object], bool] = OrderedDict()
        self._decided = lru_cache(_REMEMBERED)(self._decide)

    def changes(self, files: Iterable[Path]) -> Iterator[Change]:
        pending = None
        for raw in (raw for file in files for raw in read_records(file, USUAL)):
            try:
                if raw.data is None or not raw.data.keys() >= {"request", "result", "calls"}:
                    raise InputError(raw.error or "it is not a line of a decision log")
                yield from self._line(raw.place, raw.data)
            except RepliesPending as error:  # go on, so that one run writes every request
                pending = error
            except (InputError, LookupError, TypeError, ValueError, AttributeError) as error:
                self.totals["unread"] += 1
                why = str(error) if isinstance(error, InputError) else "the line is damaged"
                self.first_unread += [f"{raw.place}: {why}"][: 5 - len(self.first_unread)]
        if pending:
            raise pending

    def _line(self, place: str, line: Line) -> Iterator[Change]:
        key = (line["request"], line.get("choice"))
        rewrite = line.get("attempt", 1 + (key in self._recent and line["enforced"])) > 1
        listed = rewrite and self._recent.get(key, False)
        found: list[tuple[str | None, str, str, list[str]]] = []
        if stored := line["result"]:
            verdict, rules = self._answer(line)
            self.totals["rewrites" if rewrite else "answers"] += 1
            if verdict != stored["verdict"]:
                cited = _cited(rule for finding in stored["findings"] for rule in finding["rules"])
                found.append((None, stored["verdict"], verdict, self._blamed(cited, rules)))
        for call, made in zip(line["calls"], self._calls(line), strict=True):
            self.totals["tool_calls"] += not rewrite
            if made.allowed != (old := call["decision"])["allowed"]:
                rules = _cited(rule.model_dump() for rule in made.rules)
                blamed = self._blamed(_cited(old["rules"]), rules) or [f"action:{call['tool']}"]
                found.append((str(call["tool"]), old["reason"], made.reason, blamed))
        self._recent[key] = listed or bool(found)
        if len(self._recent) > _REMEMBERED:
            self._recent.popitem(last=False)
        for tool, before, after, blamed in [] if listed else found:
            self.totals["changed"] += 1
            text = line["messages"][-1]["content"] if "messages" in line and not tool else None
            where = (place, line["request"], line.get("conversation"), line.get("time"))
            yield Change(*where, tool, text, rewrite, before, after, blamed)

    def _answer(self, line: Line) -> tuple[str, Rules]:
        pipeline = self._pipeline
        if line.get("variables", pipeline.meaning) == pipeline.meaning:
            with suppress(FormulaError):
                return self._decided(
                    json.dumps(line.get("evidence") or json_from_result(line["result"]))
                )
        if "messages" not in line:
            raise InputError("the variables have changed, and the log has no words to read again")
        if line["result"]["translator"] != "embedded" and not pipeline.reader.named:
            raise InputError("the variables have changed, so a model has to read it: add --model")
        return _outcome(pipeline.check(messages=line["messages"], facts=self._facts(line)))

    def _decide(self, evidence: str) -> tuple[str, Rules]:
        read = Evidence.from_json(json.loads(evidence), self._pipeline.policy.variables)
        return _outcome(self._pipeline.decide(read))

    def _calls(self, line: Line) -> Sequence[Decision]:
        """Afresh, since the values depend on the actions too. Only the customer's yes is kept."""
        pipeline, calls = self._pipeline, line["calls"]
        if not calls or "messages" not in line:
            return [self._without_words(line, call["tool"], call["decision"]) for call in calls]
        olds = [call["decision"] for call in calls]
        read = [old["reason"] == "not_confirmed" or old.get("agreement") for old in olds]
        asked = [ToolCall(None, call["tool"], call["arguments"]) for call in calls]
        history, gateway = read_messages(line["messages"][:-1]), pipeline.gateway
        made = pipeline.authorize_all(
            asked, self._facts(line), history, None if any(read) else gateway
        )
        return [
            pipeline.authorizer.redecide(new.tool, new.values, new.earlier, old["agreement"])
            if was_read and new.reason in ("allowed", "not_confirmed")
            else new
            for old, new, was_read in zip(olds, made, read, strict=True)
        ]

    def _without_words(self, line: Line, tool: str | None, old: Line) -> Decision:
        known = (old[key] for key in ("values", "earlier", "agreement"))
        new = self._pipeline.authorizer.redecide(tool, *known)
        if old["reason"] == "bad_argument":  # the argument is not on record, so it stays bad
            return new.model_copy(update={"allowed": False})
        # A new condition may need a value, or a yes, that the old one never looked for.
        unlogged = new.reason in ("unknown_fact", "not_confirmed") and new.reason != old["reason"]
        unlogged |= (old["reason"], new.reason) == ("unlisted_tool", "out_of_order")
        if unlogged or line["variables"] != self._pipeline.meaning:
            raise InputError("the call now depends on something that the log has no words for")
        return new

    def _facts(self, line: Line) -> dict[str, object]:
        """The clock stands at the line's own time. A fact that no longer fits is left out."""
        origins = self._pipeline.authorizer.origins
        facts: dict[str, object] = dict.fromkeys(origins.clocks, line["time"])
        for name, value in line["facts"].items():
            with suppress(InputError):
                origins.given({name: value})
                facts[name] = value
        return facts

    def _blamed(self, before: Rules, after: Rules) -> list[str]:
        """The cited rules that read differently now; failing that, those that newly decide."""
        policy = self._pipeline.policy
        now = {id: cite_rule(policy, policy.rules[id]).text for id in before if id in policy.rules}
        now |= after
        gone = [id for id in before if id not in now and id not in policy.variables]
        edited = [id for id in before if now.get(id, before[id]) != before[id]]
        new = [id for id in after if id not in before]
        return [*edited, *gone] or [id for id in new if id in policy.rules] or new or [*after]


def _outcome(result: Result) -> tuple[str, Rules]:
    cited = (rule.model_dump() for finding in result.findings for rule in finding.rules)
    return result.verdict.value, _cited(cited)


def _cited(rules: Iterable[Line]) -> Rules:
    return {each["id"]: each["text"] for rule in rules for each in (rule, *rule["unmet"])}
