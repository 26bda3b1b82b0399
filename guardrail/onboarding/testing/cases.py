"""cases.yaml: reading it, running it and adding to it."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Annotated, Any

from pydantic import BeforeValidator

from guardrail.errors import Diagnostic, InputError, RepliesPending
from guardrail.files import read_text, write_atomically
from guardrail.onboarding.agents.cases import is_call_case
from guardrail.pipeline import Pipeline
from guardrail.policy.editing import Editor, new_entry
from guardrail.policy.locking import locked
from guardrail.policy.schema import Format, Shape, validate
from guardrail.policy.yaml_tree import YamlTree, read_yaml
from guardrail.readings import ClaimKind
from guardrail.results import Result, Verdict

MAX_CASES = 10_000


def _upper(value: Any) -> Any:
    return value.upper() if isinstance(value, str) else value


class CaseShape(Shape):
    name: str
    facts: dict[str, str | None] | None = None
    claim: str | None = None
    when: str | None = None
    kind: ClaimKind = "statement"
    question: str | None = None
    answer: str | None = None
    expect: Annotated[Verdict, BeforeValidator(_upper)]


class CasesShape(Shape):
    format: Format
    cases: list[CaseShape] | None = None


@dataclass(frozen=True)
class Trial:
    case: CaseShape
    line: int
    result: Result

    @property
    def passed(self) -> bool:
        return self.result.verdict is self.case.expect


def cases_file(folder: Path) -> Path:
    return folder / "cases.yaml"


def run_cases(pipeline: Pipeline, folder: Path) -> list[Trial]:
    """Every faulty case is reported at once, and every request for a model written."""
    if not (file := cases_file(folder)).exists():
        return []
    tree = read_yaml(read_text(file), str(file))
    cases = _answer_cases(tree)
    if len(cases) > MAX_CASES:
        raise InputError(
            tree.diagnostic(["cases"], f"has more than the limit of {MAX_CASES:,} cases")
        )
    trials, pending = [], None
    problems: list[Diagnostic] = []
    for index, case in cases.items():
        try:
            result = pipeline.check(**case.model_dump(exclude={"name", "expect"}))
            trials.append(Trial(case, tree.line(("cases", index)), result))
        except InputError as error:
            problems += _placed(error, tree, index, case)
        except RepliesPending as error:
            pending = error
    if problems:
        raise InputError(*problems)
    if pending:
        raise pending
    return trials


def _answer_cases(tree: YamlTree) -> dict[int, CaseShape]:
    """By their place in the list. Cases with a `call` have their own shape and runner."""
    entries = tree.data.get("cases") if isinstance(tree.data, dict) else None
    calls = {n for n, entry in enumerate(entries or ()) if is_call_case(entry)}
    if entries and calls:
        blank = {"name": "", "expect": "VALID"}
        others = [blank if n in calls else entry for n, entry in enumerate(entries)]
        tree = replace(tree, data={**tree.data, "cases": others})
    cases = validate(CasesShape, tree).cases or []
    return {n: case for n, case in enumerate(cases) if n not in calls}


def _placed(error: InputError, tree: YamlTree, index: int, case: CaseShape) -> Iterator[Diagnostic]:
    line = tree.line(("cases", index))
    for found in error.diagnostics:
        message = f"case `{case.name}`: {found.message}"
        yield found if found.file else replace(found, message=message, file=tree.file, line=line)


def add_case(folder: Path, case: Mapping[str, object]) -> None:
    file = cases_file(folder)
    with locked(folder):
        text = read_text(file) if file.exists() else "format: 1\n"
        _answer_cases(read_yaml(text, str(file)))
        write_atomically(file, Editor(text).changed({}, {"cases": [new_entry("cases", case)]}))
