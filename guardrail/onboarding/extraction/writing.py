"""Variables, rules and omissions as the entries of policy.yaml."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import Any

from guardrail.logic.printer import to_text
from guardrail.logic.tree import TRUE, Value
from guardrail.logic.values import spell
from guardrail.onboarding.coverage import citations
from guardrail.onboarding.extraction.merging import Merged
from guardrail.policy.digests import of_omission
from guardrail.policy.editing import Editor, new_entry, new_key, to_yaml
from guardrail.policy.model import Omission, Policy, Quote, Rule, Variable
from guardrail.policy.yaml_tree import Where

Entry = dict[str, Any]


def policy_text(name: str, documents: Sequence[str], merged: Merged) -> str:
    sections = {
        "variables": [{"name": n, **_variable_entry(v)} for n, v in merged.variables.items()],
        "rules": [_rule_entry(rule) for rule in merged.rules.values()],
        "not_formalized": [_omission_entry(omission) for omission in merged.omissions],
    }
    head = to_yaml({"format": 1, "name": name}) + new_key("documents", [*documents])
    head += "".join(f"\n{section}:\n" for section, entries in sections.items() if entries)
    added = {key: [new_entry(key, entry) for entry in each] for key, each in sections.items()}
    return Editor(head).changed({}, added)


def revised_text(editor: Editor, policy: Policy, documents: Sequence[str], merged: Merged) -> str:
    """The text of `policy`, with only those keys rewritten that differ in `merged`."""
    before = _entries(Merged.of(policy), policy.not_formalized)
    omissions = {f"not_formalized:{of_omission(o)[:10]}": o for o in merged.omissions}
    after = _entries(merged, omissions)
    changes: dict[Where, Entry] = defaultdict(dict)
    replaced: dict[Where, str] = {}
    for id, (_, old) in before.items():
        if id not in after:
            replaced[policy.items[id].path] = ""
        elif old != (new := after[id][1]):
            differing = (key for key in old | new if old.get(key) != new.get(key))
            changes[policy.items[id].path] = {key: new.get(key) for key in differing}
    if tuple(documents) != policy.documents:
        replaced["documents",] = new_key("documents", [*documents])
    if len(documents) > len(policy.documents) == 1:  # a source could leave its document unnamed
        for id, quote in citations(policy):
            path, named = policy.items[id].path, {"document": quote.document}
            if id in omissions:
                changes[path] |= named
            elif path not in replaced and "source" not in changes[path]:
                source = editor.data(path)["source"]
                each = [named | s for s in source] if isinstance(source, list) else named | source
                changes[path]["source"] = each
    replaced |= {path: editor.revised(path, fields) for path, fields in changes.items() if fields}
    added: dict[str, list[str]] = defaultdict(list)
    for id, (section, entry) in after.items():
        if id not in before:
            name = {"name": id} if section == "variables" else {}
            added[section].append(new_entry(section, name | entry))
    return editor.changed(replaced, added)


def _entries(merged: Merged, omissions: Mapping[str, Omission]) -> dict[str, tuple[str, Entry]]:
    return {
        **{name: ("variables", _variable_entry(v)) for name, v in merged.variables.items()},
        **{id: ("rules", _rule_entry(rule)) for id, rule in merged.rules.items()},
        **{id: ("not_formalized", _omission_entry(each)) for id, each in omissions.items()},
    }


def _variable_entry(variable: Variable) -> Entry:
    return _filled(
        {
            "type": variable.type.kind,
            "role": None if variable.role == "given" else variable.role,
            "unit": variable.unit,
            "min": _scalar(variable.type.min),
            "max": _scalar(variable.type.max),
            "assume": _scalar(variable.assume),
            "otherwise": _scalar(variable.otherwise),
            "description": variable.description,
            "values": dict(variable.values),
            "examples": list(variable.examples),
            "phrases": list(variable.phrases),
            "value_phrases": {value: list(ways) for value, ways in variable.value_phrases.items()},
            "source": _sources(variable.sources),
        }
    )


def _rule_entry(rule: Rule) -> Entry:
    return _filled(
        {
            "id": rule.id,
            "if": None if rule.condition == TRUE else to_text(rule.condition),
            "then": to_text(rule.conclusion),
            "overrides": list(rule.overrides),
            "source": _sources(rule.sources),
        }
    )


def _omission_entry(omission: Omission) -> Entry:
    return {**_source(omission.source), "reason": omission.reason}


def _source(quote: Quote) -> Entry:
    return _filled({"document": quote.document, "page": quote.page, "quote": quote.quote})


def _sources(quotes: Sequence[Quote]) -> Entry | list[Entry]:
    return _source(quotes[0]) if len(quotes) == 1 else [_source(quote) for quote in quotes]


def _scalar(value: Value | None) -> str | None:
    return None if value is None else spell(value)


def _filled(entry: Entry) -> Entry:
    return {key: value for key, value in entry.items() if value not in (None, [], {})}
