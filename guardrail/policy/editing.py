"""Changing a YAML file entry by entry. Only an entry's own lines are touched, so comments stay."""

from __future__ import annotations

import io
import json
import re
import textwrap
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import reduce
from operator import getitem
from pathlib import Path
from typing import Any

from ruamel.yaml import YAML
from ruamel.yaml.comments import CommentedSeq

from guardrail.errors import Diagnostic, InputError
from guardrail.files import read_text, write_atomically
from guardrail.policy.locking import locked
from guardrail.policy.yaml_tree import Where, read_yaml

Fields = Mapping[str, object]
_EMPTY: tuple[object, ...] = ("", [], {}, None)
_ONE_LINE = 80  # characters of a list that is written on one line


class Outdated(InputError):
    """What is on disk is no longer what the person was looking at."""


@dataclass(frozen=True)
class Excerpt:
    """One entry: its range of lines, and their text without the common indent."""

    start: int
    end: int
    text: str
    indent: str


class Editor:
    """The text of a valid policy.yaml or cases.yaml. Each change returns a new text."""

    def __init__(self, text: str, file: str = "policy.yaml") -> None:
        self.tree = read_yaml(text, file)
        self.lines = [line + "\n" for line in text.removesuffix("\n").split("\n")]
        # Entries that share a line, as in `rules: [a, b]`, are first given lines of their own.
        crowded = [key for key in self.tree.data if self._is_crowded(key)]
        if crowded or text.lstrip().startswith("{"):
            data = _yaml().load(text)
            for node in (data, *(data[key] for key in crowded)):
                node.fa.set_block_style()
            text = to_yaml(data)
            self.tree, self.lines = read_yaml(text, file), text.splitlines(keepends=True)

    def _is_crowded(self, section: str) -> bool:
        entries, heading = self.tree.data[section], self.lines[self.tree.line([section]) - 1]
        nested = bool(entries) and section != "documents" and not isinstance(entries, str)
        return nested and not re.fullmatch(r"\w+:\s*(#.*)?\n?", heading)

    def data(self, path: Where) -> Any:
        return reduce(getitem, path, self.tree.data)

    def excerpt(self, path: Where) -> Excerpt:
        lines, start = self.lines, self.tree.line(path) - 1
        if start and lines[start - 1].strip() == "-":
            start -= 1
        depth, end = _depth(lines[start]), start + 1
        for number in range(start + 1, len(lines)):
            line = lines[number]
            flush_list = len(path) == 1 and line.startswith("-")
            if line.strip() and (_depth(line) > depth or flush_list):
                end = number + 1
            elif line.strip() and not line.lstrip().startswith("#"):
                break
        own = "".join(line[min(depth, _depth(line)) :] for line in lines[start:end])
        return Excerpt(start, end, own.replace("\r\n", "\n"), " " * depth)

    def revised(self, path: Where, fields: Fields) -> str:
        """An entry's text with these keys set. An empty value removes its key."""
        text, current = self.excerpt(path).text, self.data(path)
        if not isinstance(current, dict):
            raise InputError(Diagnostic("this item has no form", help="edit it as YAML"))
        try:
            read_yaml(text, self.tree.file)
        except InputError:  # it has an alias, which means nothing by itself
            name = {"name": path[-1]} if path[0] == "variables" else {}
            return new_entry(str(path[0]), {**name, **current, **fields})
        # A list is written back indented, and its comments keep their columns.
        data = _yaml().load(textwrap.indent(text, "  ") if text.startswith("-") else text)
        entry = data[0] if isinstance(data, list) else next(iter(data.values()))
        for key, value in fields.items():
            if value in _EMPTY:
                entry.pop(key, None)
            elif key not in entry and "source" in entry:
                entry.insert(list(entry).index("source"), key, _plain(value))
            elif value != current.get(key):
                _assign(entry, key, value)
        return textwrap.dedent(to_yaml(data))

    def changed(
        self, replaced: Mapping[Where, str], added: Mapping[str, Sequence[str]] | None = None
    ) -> str:
        """The whole text, with entries replaced (by "": removed) and others added to sections."""
        return "".join(self.changed_lines(replaced, added or {}))

    def changed_lines(
        self, replaced: Mapping[Where, str], added: Mapping[str, Sequence[str]]
    ) -> list[str]:
        """What stands in the place of each line, and last what follows them."""
        lines = [*self.lines, ""]
        for path, text in replaced.items():
            place = self.excerpt(path) if path[0] in self.tree.data else None
            if place is None:
                lines[-1] += self._laid_out(text, "")
                continue
            blank = [""] * (place.end - place.start - 1)
            lines[place.start : place.end] = [self._laid_out(text, place.indent), *blank]
        for section, texts in added.items():
            at, indent = len(self.lines), "  "
            if entries := self.tree.data.get(section):
                key = [*entries][-1] if isinstance(entries, dict) else len(entries) - 1
                last = self.excerpt((section, key))
                at, indent = last.end - 1, last.indent
            elif texts and section in self.tree.data:
                at = self.tree.line([section]) - 1
                comment = "".join(lines[at].partition(" #")[1:])
                lines[at] = self._laid_out(f"{section}:{comment}", "")
            elif texts:
                lines[at] += self._laid_out(f"{section}:", "")
            lines[at] += "".join(self._laid_out(text, indent) for text in texts)
        return lines

    def _laid_out(self, text: str, indent: str) -> str:
        own = textwrap.dedent(text.replace("\r\n", "\n")).strip("\n")
        new = textwrap.indent(own + "\n", indent) if own.strip() else ""
        return new.replace("\n", "\r\n") if self.lines[0].endswith("\r\n") else new


def new_entry(section: str, fields: Fields) -> str:
    """The text of an entry. A variable's name is among its fields."""
    entry = {key: _plain(value) for key, value in fields.items() if value not in _EMPTY}
    data = {str(entry.pop("name", "")): entry} if section == "variables" else [entry]
    return textwrap.dedent(to_yaml(data))


def new_key(key: str, value: object) -> str:
    return to_yaml({key: _plain(value)})


def to_yaml(data: Any) -> str:
    stream = io.StringIO()
    _yaml().dump(data, stream)
    return stream.getvalue()


def replace_file(file: Path, text: str, *, replacing: str) -> None:
    """Write `text`, if the file still holds `replacing`."""
    with locked(file.parent):
        if read_text(file) != replacing:
            help = "nothing was saved; load it again, and repeat the edit"
            raise Outdated(Diagnostic("was changed by someone else", str(file), help=help))
        write_atomically(file, text)


def _yaml() -> YAML:
    yaml = YAML()
    yaml.preserve_quotes = True
    yaml.width = 1_000_000  # folding long lines would put untouched rules in a diff
    yaml.indent(mapping=2, sequence=4, offset=2)
    return yaml


def _assign(node: Any, key: str, value: object) -> None:
    """Key by key, for the sake of the comments inside."""
    inner = node.get(key)
    if (
        isinstance(value, dict)
        and isinstance(inner, dict)
        and [each for each in value if each in inner] == [each for each in inner if each in value]
    ):
        for gone in inner.keys() - value.keys():
            del inner[gone]
        for each, part in value.items():
            _assign(inner, each, part)
    elif key not in node or inner != value:
        node[key] = _plain(value)


def _plain(value: object) -> object:
    """As a person would write it: `12` and `false` without quotes, and a short list on one line."""
    if isinstance(value, str) and re.fullmatch(r"true|false|-?[1-9]\d{0,15}|0", value):
        return json.loads(value)
    if isinstance(value, dict):
        return {key: _plain(part) for key, part in value.items()}
    if isinstance(value, list) and all(isinstance(part, str) for part in value):
        listed, line = CommentedSeq(value), ", ".join(value)
        # Between brackets, the writer leaves bare some marks that the parser refuses, such as `?`.
        if len(line) <= _ONE_LINE and re.fullmatch(r"[\w ,.-]*", line):
            listed.fa.set_flow_style()
        return listed
    return value


def _depth(line: str) -> int:
    return len(line) - len(line.lstrip(" "))
