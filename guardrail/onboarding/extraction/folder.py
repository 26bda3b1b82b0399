"""`extract`, from the files given to the policy folder. Nothing is written until all is checked."""

from __future__ import annotations

import re
import tempfile
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from guardrail.documents.document import Document
from guardrail.documents.reading import parse_document
from guardrail.errors import Diagnostic, InputError
from guardrail.files import read_bytes, write_atomically
from guardrail.onboarding.agents.drafting import add_actions
from guardrail.onboarding.agents.toolbox import Toolbox
from guardrail.onboarding.coverage import Coverage, coverage
from guardrail.onboarding.extraction.drafting import Drafter
from guardrail.onboarding.extraction.merging import Merged
from guardrail.onboarding.extraction.sections import sentences_of
from guardrail.onboarding.extraction.self_test import Tested, tested_draft
from guardrail.onboarding.extraction.writing import policy_text
from guardrail.onboarding.testing import scenarios
from guardrail.policy.loading import parse_policy
from guardrail.policy.model import Omission, Policy


@dataclass(frozen=True)
class Source:
    """A document, and the very bytes that were read."""

    data: bytes
    document: Document


@dataclass(frozen=True)
class Extraction:
    policy: Policy
    coverage: Coverage
    problems: list[str]  # what was left out, or kept in doubt
    tested: Tested | None = None


def read_sources(paths: Sequence[Path]) -> dict[str, Source]:
    """By the name that each will have in the folder. Reports every bad file at once."""
    sources: dict[str, Source] = {}
    problems: list[Diagnostic] = []
    for path in paths:
        try:
            data = read_bytes(path)
            name = re.sub(r"[\x00-\x1f\x7f-\x9f\ud800-\udfff]", "_", path.name).strip()
            if name in sources and sources[name].data != data:
                message = "has the name of another of the documents"
                raise InputError(Diagnostic(message, str(path), help="rename one"))
            sources[name] = Source(data, parse_document(data, str(path)))
        except InputError as error:
            problems += error.diagnostics
    if problems:
        raise InputError(*problems)
    return sources


def extract(
    sources: Mapping[str, Source],
    folder: Path,
    drafter: Callable[[], Drafter],
    toolbox: Toolbox | None = None,
    *,
    self_test: bool = True,
) -> Extraction:
    _refuse_to_overwrite(folder, sources)
    sentences = sentences_of({name: source.document for name, source in sources.items()})
    if not sentences:
        raise InputError(Diagnostic("is empty: it holds no sentence", ", ".join(sources)))
    tested = tested_draft(drafter(), sentences) if self_test else None
    merged = tested.merged if tested else drafter().draft(sentences)
    note_losses(merged)
    name = re.sub(r"[^\w.-]+", "-", folder.resolve().name)[:100] or "policy"
    text = policy_text(name, list(sources), merged)
    if toolbox:
        text, problems = add_actions(text, sentences, toolbox, drafter().gateway)
        merged.doubts += problems
    _refuse_to_overwrite(folder, sources)  # the model may have taken an hour
    if tested and tested.scenarios:
        write_atomically(folder / scenarios.FILE, scenarios.scenarios_text(tested.scenarios))
    return replace(save(text, sources, folder, merged, toolbox), tested=tested)


def _refuse_to_overwrite(folder: Path, sources: Mapping[str, Source]) -> None:
    if folder.exists() and not folder.is_dir():
        raise InputError(Diagnostic("is a file", str(folder), help="give --out a folder"))
    if (folder / "policy.yaml").exists():
        advice = (
            "add --update to bring it up to date with a changed document, or choose a new --out"
        )
        raise InputError(Diagnostic("already holds a policy", str(folder), help=advice))
    refuse_other_files(folder, sources)


def refuse_other_files(folder: Path, sources: Mapping[str, Source]) -> None:
    for name, source in sources.items():
        if (folder / name).exists() and read_bytes(folder / name) != source.data:
            message = "differs from the document of that name, and would be overwritten"
            raise InputError(Diagnostic(message, str(folder / name), help="move it away"))


def note_losses(merged: Merged) -> None:
    """Where a lost rule shares its sentence with a kept one, coverage alone would hide it."""
    kept = [q.quote for rule in merged.rules.values() for q in rule.sources]
    kept += [q.quote for variable in merged.variables.values() for q in variable.sources]
    for loss in merged.losses:
        merged.omissions += [
            Omission(source, f"MISSING, since extraction failed here: {loss.message}")
            for source in loss.sources
            if any(source.quote in quote or quote in source.quote for quote in kept)
        ]


def save(
    text: str, sources: Mapping[str, Source], folder: Path, merged: Merged, toolbox: Toolbox | None
) -> Extraction:
    with tempfile.TemporaryDirectory() as trial:
        for name, source in sources.items():
            write_atomically(Path(trial, name), source.data)
        policy = parse_policy(text, Path(trial))
    for name, source in sources.items():
        if not (folder / name).exists() or read_bytes(folder / name) != source.data:
            write_atomically(folder / name, source.data)
    write_atomically(folder / "policy.yaml", text)
    if toolbox:
        toolbox.save(folder)
    problems = [f"left out: {loss.message}" for loss in merged.losses] + merged.doubts
    found = coverage(policy, {name: source.document for name, source in sources.items()})
    return Extraction(replace(policy, folder=folder), found, problems)
