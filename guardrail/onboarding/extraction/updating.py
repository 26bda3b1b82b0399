"""`extract --update`: only what a changed document touches is drafted again."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path, PurePath

from guardrail.documents.document import Document
from guardrail.documents.quotes import fingerprint
from guardrail.errors import Diagnostic, InputError
from guardrail.files import read_text
from guardrail.logic.tree import variables_in
from guardrail.logic.values import spell
from guardrail.models.prompts import load_prompt
from guardrail.onboarding.agents.drafting import add_actions
from guardrail.onboarding.agents.toolbox import Toolbox
from guardrail.onboarding.coverage import citations, coverage, locate
from guardrail.onboarding.extraction.drafting import Drafter, Task, sections_of
from guardrail.onboarding.extraction.folder import (
    Extraction,
    Source,
    note_losses,
    read_sources,
    refuse_other_files,
    save,
)
from guardrail.onboarding.extraction.merging import Merged
from guardrail.onboarding.extraction.patching import (
    MOST_RULES_SHOWN,
    default_lines,
    mentioned,
    rule_line,
)
from guardrail.onboarding.extraction.sections import Section, Sentence, sentences_of
from guardrail.onboarding.extraction.vocabulary import SharedVocabulary, describe, words
from guardrail.onboarding.extraction.writing import revised_text
from guardrail.policy.editing import Editor
from guardrail.policy.loading import parse_policy, policy_folder
from guardrail.policy.model import Policy, Quote, Rule, Variable
from guardrail.policy.review import load_review


def update(
    given: Mapping[str, Source],
    out: Path,
    drafter: Callable[[], Drafter],
    toolbox: Toolbox | None = None,
) -> Extraction:
    folder = policy_folder(out)
    before = read_text(folder / "policy.yaml")
    policy = parse_policy(before, folder)
    old = {name: next(iter(read_sources([folder / name]).values())) for name in policy.documents}
    given = _named_as_before(given, policy)
    refuse_other_files(folder, {name: given[name] for name in given if name not in old})
    sources = old | given
    # The copy in the folder may have been edited too, unless it is still the approved one.
    review = load_review(policy)
    changed = {
        name
        for name, source in given.items()
        if review.status(policy, f"document:{name}") != "approved" or source.data != old[name].data
    }
    revision = _Revision(policy, _documents(old), _documents(sources), changed)
    standing = revision.standing()
    vocabulary = SharedVocabulary(standing.variables.values())
    tasks = revision.tasks(standing, vocabulary)
    merged = drafter().run(tasks, vocabulary, standing) if tasks else standing
    revision.finish(merged)
    note_losses(merged)
    text = revised_text(Editor(before), policy, list(sources), merged)
    if toolbox:
        text, problems = add_actions(text, revision.sentences, toolbox, drafter().gateway)
        merged.doubts += problems
    if read_text(policy.file) != before:
        message = "was changed while the model was working"
        raise InputError(Diagnostic(message, str(policy.file), help="run the command again"))
    return save(text, sources, folder, merged, toolbox)


def _documents(sources: Mapping[str, Source]) -> dict[str, Document]:
    return {name: source.document for name, source in sources.items()}


def _named_as_before(given: Mapping[str, Source], policy: Policy) -> dict[str, Source]:
    """handbook-v2.pdf takes the place and name of handbook.pdf if it has most of its quotes."""
    named: dict[str, Source] = {}
    for name, source in given.items():
        for earlier in () if name in policy.documents else policy.documents:
            quotes = {q.quote for _, q in citations(policy) if q.document == earlier}
            shared = sum(bool(source.document.find(quote)) for quote in quotes)
            if earlier not in given and earlier not in named and shared * 2 > len(quotes):
                if PurePath(earlier).suffix.lower() != PurePath(name).suffix.lower():
                    message = f"looks like a new version of `{earlier}`, but in another format"
                    advice = "give it in the same format, or extract it into a new folder"
                    raise InputError(Diagnostic(message, name, help=advice))
                name = earlier
                break
        named[name] = source
    return named


@dataclass(frozen=True)
class _Outdated:
    """A rule or an `otherwise`, as the model is shown it."""

    line: str
    variables: list[str]
    sources: tuple[Quote, ...]


class _Revision:
    """Which items still rest on the text, and which sentences are open."""

    def __init__(
        self, policy: Policy, old: dict[str, Document], new: dict[str, Document], given: set[str]
    ) -> None:
        self.policy, self.old, self.new = policy, old, new
        self.sentences = sentences_of(new)
        self._by_passage: dict[tuple[str, int], list[Sentence]] = defaultdict(list)
        for sentence in self.sentences:
            self._by_passage[sentence.name, sentence.passage_index].append(sentence)
        # What the reviewer left uncited stays so, unless its text changed too.
        unchanged = {name for name in old if old[name].text == new[name].text}
        seen = {(s.name, fingerprint(s.text)) for s in sentences_of(old) if s.name not in unchanged}
        self.open = {
            sentence
            for sentence in self._with_gaps()
            if sentence.name in given and (sentence.name, fingerprint(sentence.text)) not in seen
        }
        self.outdated_items = {
            item
            for item, quote in citations(policy)
            if quote.document in given and not self._holds(quote)
        }
        for item, quote in citations(policy):
            if item in self.outdated_items:
                self.open.update(self._sentences_of(quote))

    def _with_gaps(self) -> Iterable[Sentence]:
        for passage in coverage(self.policy, self.new).passages:
            offset = self.new[passage.document].starts[passage.index]
            for sentence in self._by_passage[passage.document, passage.index]:
                if any(
                    offset + a < sentence.end and sentence.start < offset + b
                    for a, b in passage.gaps
                ):
                    yield sentence

    def _sentences_of(self, quote: Quote) -> list[Sentence]:
        for name, (start, end) in locate(quote, self.new)[:1]:
            document = self.new[name]
            indexes = range(document.passage_at(start), document.passage_at(end - 1) + 1)
            near = (sentence for index in indexes for sentence in self._by_passage[name, index])
            return [sentence for sentence in near if start < sentence.end and sentence.start < end]
        return []

    def _holds(self, quote: Quote) -> bool:
        """Words added beside a quote, such as "unless ...", outdate it as a change in it does."""
        found = self._sentences_of(quote)
        return bool(found) and self.open.isdisjoint(found)

    def standing(self) -> Merged:
        policy, outdated = self.policy, self.outdated_items
        variables = {
            name: replace(variable, otherwise=None, sources=()) if name in outdated else variable
            for name, variable in policy.variables.items()
        }
        rules = {id: rule for id, rule in policy.rules.items() if id not in outdated}
        omissions = [entry for id, entry in policy.not_formalized.items() if id not in outdated]
        return Merged(variables, rules, omissions)

    def tasks(self, standing: Merged, vocabulary: SharedVocabulary) -> list[Task]:
        sections = [s for s in sections_of(self.sentences) if not self.open.isdisjoint(s.own)]
        if not sections:
            return []
        open_words = [
            {
                word
                for sentence in section.own
                if sentence in self.open
                for word in words(sentence.text)
            }
            for section in sections
        ]
        outdated: list[list[_Outdated]] = [[] for _ in sections]
        for item in self._outdated():
            quoted = set(words(" ".join(quote.quote for quote in item.sources)))
            overlaps = [len(quoted & found) / (len(found) + 1) ** 0.25 for found in open_words]
            outdated[overlaps.index(max(overlaps))].append(item)
        return [
            self._task(section, items, standing, vocabulary)
            for section, items in zip(sections, outdated, strict=True)
        ]

    def _outdated(self) -> Iterable[_Outdated]:
        for id, rule in self.policy.rules.items():
            if id in self.outdated_items:
                yield _Outdated(rule_line(rule), mentioned(rule), rule.sources)
        for name, variable in self.policy.variables.items():
            if name in self.outdated_items and variable.otherwise is not None:
                line = f"- the default of `{name}`: {spell(variable.otherwise)}"
                yield _Outdated(line, [name], variable.sources)

    def _task(
        self,
        section: Section,
        outdated: Sequence[_Outdated],
        standing: Merged,
        vocabulary: SharedVocabulary,
    ) -> Task:
        numbered = list(enumerate(section.sentences, 1))[section.context :]
        numbers = [number for number, sentence in numbered if sentence in self.open]
        text = " ".join(section.sentences[number - 1].text for number in numbers)
        known = vocabulary.related(text, (name for item in outdated for name in item.variables))
        rank = {name: index for index, name in enumerate(known)}
        ranked = [
            (min(rank.get(name, len(rank)) for name in variables_in(rule.conclusion) or [""]), rule)
            for rule in standing.rules.values()
        ]
        ranked.sort(key=lambda pair: pair[0])
        rules = {rule.id: rule for place, rule in ranked[:MOST_RULES_SHOWN] if place < len(rank)}
        known |= {n: standing.variables[n] for rule in rules.values() for n in mentioned(rule)}
        lists = {
            "Variables": describe(known),
            "Standing rules": "\n".join([*map(rule_line, rules.values()), *default_lines(known)]),
            "Outdated": "\n".join(
                f"{item.line}\n  rested on: {[quote.quote for quote in item.sources]}"
                for item in outdated
            ),
            "Open sentences": str(numbers),
        }
        briefing = "".join(f"\n{title}:\n{body or 'none'}\n" for title, body in lists.items())
        return Task(section, load_prompt("extract_update.md") + briefing, known, rules, numbers)

    def finish(self, merged: Merged) -> None:
        """Keeps what was rewritten to the same effect as it was, and mends links and pages."""
        for id, rule in merged.rules.items():
            earlier = self.policy.rules.get(id)
            if earlier and self._same(earlier, rule):
                rule = earlier
            overrides = tuple(target for target in rule.overrides if target in merged.rules)
            merged.rules[id] = replace(rule, overrides=overrides, sources=self._paged(rule.sources))
        for name, variable in merged.variables.items():
            sources = variable.sources or self._requoted(name, merged)
            merged.variables[name] = replace(variable, sources=self._paged(sources))
            if variable.otherwise is None and _had_default(self.policy.variables.get(name)):
                merged.doubts.append(f"`{name}` lost its `otherwise`, whose sentences changed")
        merged.omissions = [replace(o, source=self._paged([o.source])[0]) for o in merged.omissions]
        merged.doubts += [
            f"`{item}` quotes text that changed: bring it up to date by hand"
            for item in sorted(self.outdated_items)
            if self.policy.items[item].kind in ("action", "property", "record")
        ]

    def _requoted(self, name: str, merged: Merged) -> tuple[Quote, ...]:
        """A variable whose sentence changed takes the quotes of a redrafted rule that uses it."""
        if name in self.outdated_items:
            for id, rule in merged.rules.items():
                if id in self.outdated_items and name in mentioned(rule):
                    return rule.sources
        return ()

    def _same(self, earlier: Rule, rule: Rule) -> bool:
        """Only where the document is as it was: there, a partial quote is the reviewer's choice."""
        return replace(rule, sources=earlier.sources) == earlier and all(
            quote.document in self.old
            and self.old[quote.document].text == self.new[quote.document].text
            and self._sentences_of(quote)
            for quote in earlier.sources
        )

    def _paged(self, quotes: Iterable[Quote]) -> tuple[Quote, ...]:
        def paged(quote: Quote) -> Quote:
            for name, (start, _) in locate(quote, self.new)[:1] if quote.page else ():
                return replace(quote, page=self.new[name].page_at(start))
            return quote

        return tuple(map(paged, quotes))


def _had_default(variable: Variable | None) -> bool:
    return variable is not None and variable.otherwise is not None
