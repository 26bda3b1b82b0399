"""Records, values and actions for an agent's tools, drafted by a model and tried on the samples."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

from guardrail.actions.authorizer import Authorizer
from guardrail.errors import Diagnostic, InputError, UnavailableError
from guardrail.facts import Known
from guardrail.facts.exchanges import rounds
from guardrail.logic.printer import to_text
from guardrail.logic.values import spell
from guardrail.models.gateway import Gateway, Request
from guardrail.models.prompts import load_prompt
from guardrail.onboarding.agents.lint import check_agent, left_to_the_application
from guardrail.onboarding.agents.reply import Addition, AgentDraft, unfiled
from guardrail.onboarding.agents.toolbox import Toolbox
from guardrail.onboarding.extraction.reply import read_reply, reply_schema
from guardrail.onboarding.extraction.sections import Section, Sentence
from guardrail.policy.model import FromValue, Policy
from guardrail.policy.theory import Theory
from guardrail.results import PolicyStamp
from guardrail.solver.reasoner import Reasoner

MAX_CHARACTERS = 400_000  # of the one request, which holds the documents, the policy and the tools
_REQUESTS, _MOST_TRIED, _MOST_CAUSES = 3, 200, 3


def add_actions(
    text: str, sentences: Sequence[Sentence], toolbox: Toolbox, gateway: Gateway
) -> tuple[str, list[str]]:
    """The policy's text with an action for each tool that has none, and what is in doubt."""
    policy, section = unfiled(text), Section(tuple(sentences))
    if toolbox.tools.keys() <= policy.actions.keys():
        return text, []
    parts = {"policy": "\n".join(_outline(policy)), "tools": toolbox.describe()}
    inert = {tag: part.replace("</", "< /") for tag, part in parts.items()}
    content = section.render() + "".join(f"\n\n<{t}>\n{part}\n</{t}>" for t, part in inert.items())
    if len(content) > MAX_CHARACTERS:
        message = f"the documents and tools have {len(content):,} characters together"
        help = (
            f"the limit for drafting actions is {MAX_CHARACTERS:,}: give the agent's own rules only"
        )
        raise InputError(Diagnostic(message, help=help))
    opening = [
        {"role": "system", "content": load_prompt("extract_actions.md")},
        {"role": "user", "content": content},
    ]
    messages, usable, problems = opening, None, list[str]()
    for attempt in range(_REQUESTS):
        [reply] = gateway.ask([Request(messages, reply_schema(AgentDraft), attempt)])
        draft, told = read_reply(reply, AgentDraft), problems
        try:
            if isinstance(draft, str):
                raise InputError(draft)
            addition = Addition(text, draft, section)
            problems = [*addition.problems, *_doubts(unfiled(addition.text), toolbox)]
            usable = addition.text, problems
        except InputError as error:
            problems = [
                f"{found.message} ({found.help})" if found.help else found.message
                for found in error.diagnostics
            ]
        if usable and problems in ([], told):
            break
        asked = load_prompt("extract_actions_repair.md") + "".join(f"\n- {p}" for p in problems)
        turns = [{"role": "assistant", "content": reply.text}, {"role": "user", "content": asked}]
        messages = opening + turns * bool(reply.text)
    if usable is None:
        help = "nothing was written; try again, or with another model"
        raise UnavailableError(
            Diagnostic(f"no usable draft of the actions: {problems[0]}", help=help)
        )
    text, problems = usable
    return text, problems + [found.message for found in left_to_the_application(unfiled(text))]


def _outline(policy: Policy) -> Iterator[str]:
    for name, kind in policy.records.items():
        yield f"record {name}: key {kind.key}, from {', '.join(kind.tools)}"
    for name, variable in policy.variables.items():
        origin, default = variable.taken_from, variable.otherwise
        notes = [", ".join([variable.type.kind, *variable.values]), variable.unit]
        source = origin.text if isinstance(origin, FromValue) else origin
        notes.append(f"from {source}" if source else None)
        notes.append(None if default is None else f"otherwise {spell(default)}")
        role = "outcome" if variable.role == "outcome" else "input"
        yield f"{role} {name} ({'; '.join(filter(None, notes))}): {variable.description}"
    for rule in policy.rules.values():
        overrides = f" (overrides {', '.join(rule.overrides)})" * bool(rule.overrides)
        condition, conclusion = to_text(rule.condition), to_text(rule.conclusion)
        yield f"rule {rule.id}: if {condition} then {conclusion}{overrides}"
    yield from (f"action {tool}: written already" for tool in policy.actions)


def _doubts(policy: Policy, toolbox: Toolbox) -> Iterator[str]:
    chosen = [*left_to_the_application(policy)]  # the model was free to
    yield from (found.message for found in check_agent(policy, toolbox) if found not in chosen)
    stamp = PolicyStamp(name=policy.name, digest=policy.digest, approved=False)
    authorizer = Authorizer(Reasoner(Theory(policy)), stamp)
    clock, calls = authorizer.origins.now(None), Counter[str]()
    open_: dict[str, Counter[str]] = defaultdict(Counter)
    for messages in toolbox.samples[:_MOST_TRIED]:
        replay = authorizer.origins.replay(Known({}))
        for exchange in (each for found in rounds(messages) for each in found.exchanges):
            [decision] = authorizer.decide_together([exchange.call], replay, clock, ())
            calls[decision.tool or ""] += 1
            if decision.reason in ("unknown_fact", "impossible", "bad_argument", "out_of_order"):
                open_[decision.tool or ""][decision.explanation] += 1
            replay.add(exchange, clock)
    for tool, causes in open_.items():
        commonest = " | ".join(cause for cause, _ in causes.most_common(_MOST_CAUSES))
        share = f"{causes.total()} of {calls[tool]}"
        yield f"{share} sample calls of `{tool}` lack what it needs: {commonest}"
