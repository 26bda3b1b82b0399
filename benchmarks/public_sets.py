"""What the benchmarks on public data share: their options, and one table for all contenders."""

from __future__ import annotations

import argparse
import json
import re
import sys
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.judges import Case, bart_judge, model_judge, outcomes
from benchmarks.scoring import Outcome, table
from guardrail.errors import GuardrailError, InputError, RepliesPending
from guardrail.files import write_atomically
from guardrail.guard import Guard
from guardrail.models.gateway import Gateway, ModelSettings
from guardrail.onboarding.extraction.drafting import Drafter
from guardrail.onboarding.extraction.folder import extract, read_sources
from guardrail.results import Result

_TIMEOUT = 600  # an extraction is a long reply


@dataclass
class Run:
    name: str
    data: Path
    work: Path  # extracted policies and results quote the data, so they stay out of the project
    scratch: Path
    model: str | None = None
    base_url: str | None = None
    requests: Path | None = None
    replies: Sequence[Path] = ()
    bart: Path | None = None
    held_out: bool = False
    extract_only: bool = False
    rows: dict[str, list[Outcome]] = field(default_factory=dict)
    waiting: list[str] = field(default_factory=list)
    _parts: list[Path] = field(default_factory=list)

    def extract(self, documents: Sequence[Path]) -> dict[Path, Path]:
        """The policy for each document that has one. One that is already in `work` is kept."""
        folders = {document: self.work / "extracted" / document.stem for document in documents}
        for document, folder in folders.items():
            if self.model and not (folder / "policy.yaml").exists():
                with suppress(RepliesPending):
                    extract(read_sources([document]), folder, self._drafter)
        return {d: folder for d, folder in folders.items() if (folder / "policy.yaml").exists()}

    def guards(self, name: str, cases: Sequence[Case], policies: Mapping[Path, Path]) -> None:
        if self.extract_only:
            return
        embedded = {document: Guard(folder, draft=True) for document, folder in policies.items()}
        self._check(f"Embedded, {name}", cases, embedded)
        if self.model:
            modelled = {document: self._guard(folder) for document, folder in policies.items()}
            self._check(f"Model, {name}", cases, modelled)

    def judges(self, cases: Sequence[Case]) -> None:
        if self.model and not self.extract_only:
            try:
                self.rows["Model as judge"] = outcomes(cases, model_judge(cases, self._gateway()))
            except RepliesPending:
                self.waiting.append("Model as judge")
        if self.bart:
            self.rows["bart-large-mnli"] = outcomes(cases, bart_judge(cases, self.bart, self.work))

    def write_requests(self) -> None:
        if self.requests:
            written = (part.read_bytes() for part in self._parts if part.exists())
            write_atomically(self.requests, b"".join(written))

    def _check(self, row: str, cases: Sequence[Case], guards: Mapping[Path, Guard]) -> None:
        results: list[Result] = []
        for case in (case for case in cases if case.document in guards):
            with suppress(RepliesPending):
                results.append(guards[case.document].check(case.question, case.answer))
        if len(results) < len(cases):
            self.waiting.append(row)
            return
        self.rows[row] = outcomes(cases, [result.verdict for result in results])
        records = (
            json.dumps({"id": case.id, "label": case.label} | result.model_dump(mode="json"))
            for case, result in zip(cases, results, strict=True)
        )
        name = re.sub(r"\W+", "-", f"{self.name} {row}".lower())
        write_atomically(self.work / f"{name}.jsonl", "\n".join(records) + "\n")

    def _part(self) -> Path | None:
        """A requests file belongs to one gateway, so each writes its own and they are joined."""
        self._parts.append(self.scratch / str(len(self._parts)))
        return self.requests and self._parts[-1]

    def _guard(self, policy: Path) -> Guard:
        return Guard(
            policy,
            draft=True,
            model=self.model,
            base_url=self.base_url,
            cache=self.work,
            requests=self._part(),
            replies=self.replies,
        )

    def _gateway(self) -> Gateway:
        files = (self.work, self._part(), tuple(self.replies))
        return Gateway(ModelSettings(self.model or "", self.base_url, None, _TIMEOUT, *files))

    def _drafter(self) -> Drafter:
        return Drafter(self._gateway())


def main(name: str, measure: Callable[[Run], None], description: str | None) -> None:
    parser = argparse.ArgumentParser(
        description=description, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    add = parser.add_argument
    add("--data", type=Path, required=True, help="the folder of public data sets")
    add("--work", type=Path, required=True, help="a folder for policies, replies and results")
    add("--model", help="extract, translate and judge with this model")
    add("--base-url", help="the model's OpenAI-compatible endpoint")
    add("--requests", type=Path, help="write the model's requests to this file")
    add("--replies", type=Path, nargs="+", action="extend", default=[], help="files of replies")
    add("--bart", type=Path, metavar="PYTHON", help="an interpreter with torch and transformers")
    add("--held-out", action="store_true", help="only documents that no prompt was tuned on")
    add("--extract-only", action="store_true", help="leave answers and judges for a later run")
    with TemporaryDirectory() as scratch:
        run = Run(name, scratch=Path(scratch), **vars(parser.parse_args()))
        try:
            measure(run)
            run.write_requests()
        except GuardrailError as error:
            print(error, file=sys.stderr)
            sys.exit(2 if isinstance(error, InputError) else 3)
    print(f"Each cell: count, share and 95% interval.\n\n{table(run.rows)}")
    if run.waiting:
        need = "the replies to its requests" if run.model else "--model"
        print(f"\nNot measured without {need}: {'; '.join(run.waiting)}.", file=sys.stderr)
        sys.exit(3 if run.model else 0)
