"""The requests to the model: a vocabulary if the text is long, then rules, with one repair."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from typing import Protocol, TypeVar

from guardrail.errors import Diagnostic, RepliesPending, UnavailableError
from guardrail.models.gateway import Gateway, Request
from guardrail.models.prompts import load_prompt
from guardrail.onboarding.extraction.checking import Loss, Piece, check
from guardrail.onboarding.extraction.doubts import doubts
from guardrail.onboarding.extraction.merging import Merged, merge
from guardrail.onboarding.extraction.reply import Draft, P, read_reply, reply_schema
from guardrail.onboarding.extraction.sections import Section, Sentence, size, split
from guardrail.onboarding.extraction.vocabulary import SharedVocabulary, describe
from guardrail.policy.model import Rule, Variable

ONE_REQUEST = 20_000  # characters of text; beyond this, replies get too long to finish
SECTION = 12_000
SECTIONS_PER_VOCABULARY = 5

T = TypeVar("T")
R = TypeVar("R")


class Progress(Protocol):
    def __call__(self, step: str, total: int) -> Callable[[], None]:
        """Announces a step. What it returns is called, on any thread, as each part ends."""


@dataclass(frozen=True)
class Task:
    """One section, with all that the model is told about it."""

    section: Section
    briefing: str = ""
    known: Mapping[str, Variable] = field(default_factory=dict)
    standing: Mapping[str, Rule] = field(default_factory=dict)
    open: Sequence[int] | None = None  # the sentences to account for, if not all of its own

    @property
    def messages(self) -> list[dict[str, str]]:
        content = "\n\n".join(filter(None, [self.briefing, self.section.render()]))
        return [
            {"role": "system", "content": load_prompt("extract.md")},
            {"role": "user", "content": content},
        ]

    def unaccounted(self, draft: Draft) -> list[int]:
        kinds = (draft.variables, draft.rules, draft.defaults, draft.not_formalized)
        cited = {number for parts in kinds for part in parts for number in part.cite}
        sentences = self.section.sentences
        return [
            number
            for number in self.open or range(self.section.context + 1, len(sentences) + 1)
            if number not in cited and sentences[number - 1].passage.kind != "heading"
        ]


def sections_of(sentences: Sequence[Sentence]) -> list[Section]:
    return split(sentences, ONE_REQUEST if size(sentences) <= ONE_REQUEST else SECTION)


class Drafter:
    def __init__(
        self, gateway: Gateway, progress: Progress = lambda *_, **__: lambda: None
    ) -> None:
        self.gateway, self._progress = gateway, progress

    def draft(self, sentences: Sequence[Sentence]) -> Merged:
        sections, vocabulary = sections_of(sentences), SharedVocabulary()
        tasks = [Task(sections[0])] if len(sections) == 1 else self._briefed(sections, vocabulary)
        return self.run(tasks, vocabulary, Merged())

    def run(self, tasks: Sequence[Task], vocabulary: SharedVocabulary, standing: Merged) -> Merged:
        outcomes = self.each("Rules", self._piece, tasks)
        failures = [outcome for outcome in outcomes if isinstance(outcome, str)]
        # Half an update would delete reviewed rules.
        if len(failures) == len(tasks) or (failures and standing.variables):
            advice = "nothing was written; try again, or with a model that can write longer replies"
            raise UnavailableError(Diagnostic(f"no usable reply: {failures[0]}", help=advice))
        pieces = [
            _unread(task, outcome) if isinstance(outcome, str) else outcome
            for task, outcome in zip(tasks, outcomes, strict=True)
        ]
        return merge(pieces, [task.known for task in tasks], vocabulary, standing)

    def _briefed(self, sections: list[Section], vocabulary: SharedVocabulary) -> list[Task]:
        step = SECTIONS_PER_VOCABULARY
        groups = [sections[start : start + step] for start in range(0, len(sections), step)]
        defined = [
            [vocabulary.add(variable) for variable in variables]
            for variables in self.each("Vocabulary", self._variables, groups)
        ]
        tasks = []
        for group, names in zip(groups, defined, strict=True):
            for section in group:
                known = vocabulary.related(section.render(), names)
                briefing = f"{load_prompt('extract_section.md')}\nVariables:\n{describe(known)}"
                tasks.append(Task(section, briefing, known))
        return tasks

    def _variables(self, group: list[Section]) -> list[Variable]:
        """Faulty ones are not repaired: a section defines whatever it finds missing."""
        whole = Section((*group[0].sentences, *(s for other in group[1:] for s in other.own)))
        _, draft = self.ask(Task(whole, load_prompt("extract_vocabulary.md")).messages, Draft)
        if isinstance(draft, str):
            return []
        uncited = [variable.model_copy(update={"cite": []}) for variable in draft.variables]
        return list(check(Draft(variables=uncited), whole, {}, {}).variables.values())

    def _piece(self, task: Task) -> Piece | str:
        """The section's part of the policy, or why there is none."""
        text, draft = self.ask(task.messages, Draft)
        if isinstance(draft, str):
            again = follow_up(text, f"Give the whole reply again: {draft}.")
            _, draft = self.ask(task.messages + again, Draft, sample=1)
            return draft if isinstance(draft, str) else _checked(draft, task)
        piece = _checked(draft, task)
        problems = [loss.message for loss in piece.losses] + piece.doubts
        if skipped := task.unaccounted(draft):
            problems.append(f"nothing accounts for the sentences {skipped}")
        if not problems:
            return piece
        asked = load_prompt("extract_repair.md") + "".join(f"\n- {p}" for p in problems)
        _, patch = self.ask(task.messages + follow_up(text, asked), Draft)
        return piece if isinstance(patch, str) else _checked(draft.patched(patch), task)

    def ask(
        self, messages: list[dict[str, str]], shape: type[P], sample: int = 0
    ) -> tuple[str, P | str]:
        [reply] = self.gateway.ask([Request(messages, reply_schema(shape), sample)])
        return reply.text, read_reply(reply, shape)

    def each(self, step: str, work: Callable[[T], R], parts: Sequence[T]) -> list[R]:
        """Concurrently. With replies from files, every part gets to write its next request."""
        settings, advance = self.gateway.settings, self._progress(step, len(parts))
        from_files = settings.requests or settings.replies
        pool = ThreadPoolExecutor(1 if from_files else settings.concurrency)
        results, pending = [], None
        try:
            futures = [pool.submit(work, part) for part in parts]
            for future in futures:
                future.add_done_callback(lambda _: advance())
            for future in futures:
                try:
                    results.append(future.result())
                except RepliesPending as error:
                    pending = error
        finally:
            pool.shutdown(wait=False, cancel_futures=True)
        if pending:
            raise pending
        return results


def follow_up(reply: str, request: str) -> list[dict[str, str]]:
    turns = [{"role": "assistant", "content": reply}, {"role": "user", "content": request}]
    return turns if reply else []


def _checked(draft: Draft, task: Task) -> Piece:
    piece = check(draft, task.section, task.known, task.standing)
    piece.doubts += doubts(piece, task.known, task.standing)
    return piece


def _unread(task: Task, why: str) -> Piece:
    first = task.section.own[0]
    message = f'the section from "{first.text[:60]}" ({first.place}) was not read: {why}'
    outcomes = tuple(name for name, variable in task.known.items() if variable.role == "outcome")
    return Piece(losses=[Loss(message, outcomes=outcomes)])
