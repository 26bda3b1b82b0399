"""What the answers that went outside the policy were about."""

from __future__ import annotations

import re
import sqlite3
import weakref
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

from guardrail.english.markup import to_plain
from guardrail.english.words import FUNCTION_WORDS, NEGATORS, stem

_CANDIDATES = 500
_EXAMPLE = 160
_WORD = re.compile(r"(?<![\w'’])[^\W\d_]{3,}(?![\w'’])")
# Patter recurs too, so a phrase counts for more where the customer used its words first,
# and a lone word only where many did.
_RANKED = """SELECT phrase FROM phrases GROUP BY phrase
    HAVING count(*) > 1 AND (phrase LIKE '% %' OR 3 * sum(asked) > count(*))
    ORDER BY (count(*) + 9 * sum(asked)) * (1 + (phrase LIKE '% %') / 2.0) DESC, phrase LIMIT ?"""


@dataclass(frozen=True)
class Topic:
    words: str
    answers: list[int]  # the numbers of all that use these words outside the policy
    example: str


class Topics:
    def __init__(self) -> None:
        self._db = sqlite3.connect("", check_same_thread=False)  # a private file with no name
        weakref.finalize(self, self._db.close)
        self._db.execute("CREATE TABLE phrases (phrase, answer, asked, example)")
        self._db.execute("CREATE INDEX by_phrase ON phrases (phrase)")

    def add(self, answer: int, passages: Sequence[str], question: str) -> None:
        asked = {stem(word) for word in _WORD.findall(question.lower())}
        plain = (" ".join(to_plain(passage).text.replace("**", "").split()) for passage in passages)
        found = {phrase: text[:_EXAMPLE] for text in plain for phrase in _phrases(text.lower())}
        rows = (
            (phrase, answer, asked.issuperset(map(stem, phrase.split())), example)
            for phrase, example in found.items()
        )
        self._db.executemany("INSERT INTO phrases VALUES (?, ?, ?, ?)", rows)

    def most_common(self, count: int) -> list[Topic]:
        """A phrase whose answers are mostly under a topic already is that topic again."""
        topics: list[Topic] = []
        covered: set[int] = set()
        for (phrase,) in self._db.execute(_RANKED, [_CANDIDATES]).fetchall():
            found = self._db.execute("SELECT answer FROM phrases WHERE phrase = ?", [phrase])
            answers = [answer for (answer,) in found]
            if len(topics) < count and 2 * len(covered.intersection(answers)) < len(answers):
                best = "SELECT example FROM phrases WHERE phrase = ? ORDER BY asked DESC LIMIT 1"
                topics.append(Topic(phrase, answers, *self._db.execute(best, [phrase]).fetchone()))
                covered.update(answers)
        return sorted(topics, key=lambda topic: -len(topic.answers))


def _phrases(text: str) -> Iterator[str]:
    """Telling words, alone and side by side."""
    words = [w for w in _WORD.finditer(text) if w[0] not in FUNCTION_WORDS and w[0] not in NEGATORS]
    yield from (word[0] for word in words)
    yield from (f"{a[0]} {b[0]}" for a, b in pairwise(words) if text[a.end() : b.start()] == " ")
