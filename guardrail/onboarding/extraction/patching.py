"""Having a model change a policy that exists. The change is taken whole, or not at all."""

from __future__ import annotations

from collections.abc import Collection, Mapping
from dataclasses import dataclass, replace

from guardrail.documents.quotes import fingerprint
from guardrail.logic.printer import to_text
from guardrail.logic.tree import variables_in
from guardrail.logic.values import spell
from guardrail.models.prompts import load_prompt
from guardrail.onboarding.extraction.checking import check, has_one_conclusion
from guardrail.onboarding.extraction.doubts import conflicts
from guardrail.onboarding.extraction.drafting import Drafter, Task, follow_up
from guardrail.onboarding.extraction.merging import Merged, merge
from guardrail.onboarding.extraction.reply import Draft
from guardrail.onboarding.extraction.sections import Section
from guardrail.onboarding.extraction.vocabulary import SharedVocabulary, describe
from guardrail.policy.model import Rule, Variable

MOST_RULES_SHOWN = 200


class Unusable(Exception):
    """The text says what is wrong with a patch, in words that the model can act on."""


def patch_task(
    current: Merged, section: Section, opening: str, closing: str, names: Collection[str] = ()
) -> Task:
    """The model sees the rules on `names` first, and then those that quote the section."""
    text = fingerprint(" ".join(sentence.text for sentence in section.sentences))

    def remoteness(rule: Rule) -> tuple[bool, bool]:
        decides = any(name in names for name in variables_in(rule.conclusion))
        return not decides, not any(fingerprint(q.quote) in text for q in rule.sources)

    nearest = {r.id for r in sorted(current.rules.values(), key=remoteness)[:MOST_RULES_SHOWN]}
    rules = {id: rule for id, rule in current.rules.items() if id in nearest}
    used = [*names, *(name for rule in rules.values() for name in mentioned(rule))]
    known = SharedVocabulary(current.variables.values()).related(section.render(), used)
    listed = "\n".join([*map(rule_line, rules.values()), *default_lines(known)])
    parts = [opening, load_prompt("extract_patch.md"), f"Variables:\n{describe(known)}\n"]
    return Task(section, "\n".join([*parts, f"Rules:\n{listed}\n", closing]), known, rules)


@dataclass(frozen=True)
class Patch:
    task: Task
    draft: Draft

    def applied(self, current: Merged) -> Merged:
        """Raises Unusable."""
        draft, section = self.draft, self.task.section
        gone = {*draft.remove, *(rule.id for rule in draft.rules if rule.id in self.task.standing)}
        undefaulted = {name.removeprefix("default:") for name in draft.remove}
        undefaulted |= {default.outcome for default in draft.defaults}
        variables = {
            name: replace(variable, otherwise=None) if name in undefaulted else variable
            for name, variable in self._reworded(current.variables).items()
        }
        rules = {id: rule for id, rule in current.rules.items() if id not in gone}
        known = {name: variables[name] for name in self.task.known if name in variables}
        shown = {id: rule for id, rule in rules.items() if id in self.task.standing}
        piece = check(draft, section, known, shown, uncited=True)
        if piece.losses:
            raise Unusable("; ".join(loss.message for loss in piece.losses))
        standing = Merged(variables, rules, current.omissions, current.losses)
        merged = merge([piece], [known], SharedVocabulary(variables.values()), standing)
        for id, rule in merged.rules.items():
            earlier = current.rules[id].sources if id in gone and id in current.rules else ()
            merged.rules[id] = replace(
                rule,
                overrides=tuple(target for target in rule.overrides if target in merged.rules),
                sources=tuple(dict.fromkeys([*rule.sources, *earlier])),
            )
        for target in {target for rule in merged.rules.values() for target in rule.overrides}:
            if not has_one_conclusion(merged.rules[target]):
                raise Unusable(f"rule `{target}` is overridden, so it must have one conclusion")
        used = {name for rule in merged.rules.values() for name in mentioned(rule)}
        for name in set(draft.remove) - used:
            merged.variables.pop(name, None)
        cited = " ".join(q.quote for rule in piece.rules.values() for q in rule.sources)
        merged.omissions = [
            each
            for each in merged.omissions
            if each in piece.omissions or each.source.quote not in cited
        ]
        merged.losses = [*current.losses, *merged.losses]
        before = {found.name for found in conflicts(current.variables, current.rules)}
        for found in conflicts(merged.variables, merged.rules):
            if found.name not in before:
                raise Unusable(f"{found.message} Case: {found.case and found.case.values}")
        return merged

    def _reworded(self, variables: Mapping[str, Variable]) -> dict[str, Variable]:
        again = [variable for variable in self.draft.variables if variable.name in self.task.known]
        new = check(Draft(variables=again), self.task.section, {}, {}).variables
        return {
            name: replace(old, description=new[name].description, assume=new[name].assume)
            if name in new and new[name].type.kind == old.type.kind
            else old
            for name, old in variables.items()
        }


def ask_for_patch(drafter: Drafter, task: Task, current: Merged) -> Patch | str:
    """A patch that applies to `current`, or why the second try gave none either."""
    messages = task.messages
    for sample in range(2):
        text, draft = drafter.ask(messages, Draft, sample)
        try:
            if isinstance(draft, str):
                raise Unusable(draft)
            (patch := Patch(task, draft)).applied(current)
            return patch
        except Unusable as error:
            why = str(error)
        messages = task.messages + follow_up(text, f"Give all of your changes again: {why}")
    return why


def mentioned(rule: Rule) -> list[str]:
    return variables_in(rule.condition, rule.conclusion)


def rule_line(rule: Rule) -> str:
    overrides = f" (overrides {', '.join(rule.overrides)})" if rule.overrides else ""
    return f"- {rule.id}: if {to_text(rule.condition)} then {to_text(rule.conclusion)}{overrides}"


def default_lines(variables: Mapping[str, Variable]) -> list[str]:
    return [
        f"- the {kind} of `{name}`: {spell(value)}"
        for name, variable in variables.items()
        for kind, value in (("default", variable.otherwise), ("`assume`", variable.assume))
        if value is not None
    ]
