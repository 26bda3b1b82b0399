"""scenarios.yaml: cases that a model drew from the document, and that nobody has confirmed."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from pydantic import Field

from guardrail.errors import InputError
from guardrail.files import read_text
from guardrail.logic.parser import FormulaError
from guardrail.logic.tree import equals
from guardrail.policy.editing import Editor, new_entry
from guardrail.policy.facts import read_facts
from guardrail.policy.schema import Format, Shape, Sources, validate
from guardrail.policy.yaml_tree import read_yaml
from guardrail.readings import Claim, Premise, Reading
from guardrail.results import Finding, Verdict
from guardrail.solver.reasoner import Reasoner
from guardrail.verdicts.decider import decide_reading

FILE = "scenarios.yaml"
RULINGS = {Verdict.VALID: "true", Verdict.INVALID: "false", Verdict.SATISFIABLE: "open"}
_HEAD = (
    "# Model-written, and not confirmed: `guardrail test --confirm` goes through them.\nformat: 1\n"
)


class Scenario(Shape):
    name: str
    story: str
    statement: str
    facts: dict[str, str] = Field({})
    claim: str
    expect: Verdict
    source: Sources = Field([])

    def run(self, reasoner: Reasoner) -> Finding | None:
        """None if the policy no longer has the variables that it is put in."""
        try:
            return decide_claim(reasoner, self.facts, self.claim)
        except (InputError, FormulaError):
            return None

    def question(self, verdict: Verdict) -> str:
        ruling = RULINGS.get(verdict, verdict.lower().replace("_", " "))
        return (
            f'"{self.story}" Is it right to say "{self.statement}" A reader of the document takes'
            f" that to be {RULINGS.get(self.expect, self.expect)}; by the rules it is {ruling}."
        )

    def as_case(self) -> dict[str, object]:
        return self.model_dump(mode="json", include={"name", "facts", "claim", "expect"})


class _ScenariosShape(Shape):
    format: Format
    scenarios: list[Scenario] = Field([])


def decide_claim(reasoner: Reasoner, facts: Mapping[str, object], claim: str) -> Finding:
    variables = reasoner.theory.policy.variables
    premises = [Premise(equals(*fact), "fact") for fact in read_facts(facts, variables).items()]
    reading = Reading(claims=(Claim(variables.formula(claim), claim),))
    return decide_reading(reasoner, reading, premises).findings[0]


def load_scenarios(folder: Path) -> list[Scenario]:
    if not (file := folder / FILE).exists():
        return []
    return validate(_ScenariosShape, read_yaml(read_text(file), str(file))).scenarios


def scenarios_text(scenarios: Sequence[Scenario]) -> str:
    entries = [
        new_entry("scenarios", s.model_dump(mode="json", exclude_none=True)) for s in scenarios
    ]
    return Editor(_HEAD).changed({}, {"scenarios": entries})


def case_names(folder: Path) -> set[str]:
    file = folder / "cases.yaml"
    data = read_yaml(read_text(file), str(file)).data if file.exists() else None
    cases = data.get("cases") if isinstance(data, dict) else None
    return {str(case.get("name")) for case in cases or () if isinstance(case, dict)}


def open_scenarios(reasoner: Reasoner) -> Iterator[tuple[Scenario, Finding]]:
    """Those that are not yet in cases.yaml, each with what the policy makes of it."""
    scenarios = load_scenarios(folder := reasoner.theory.policy.folder)
    kept = case_names(folder) if scenarios else set()
    for scenario in scenarios:
        if scenario.name not in kept and (found := scenario.run(reasoner)):
            yield scenario, found
