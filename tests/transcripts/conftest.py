import json
from pathlib import Path

import pytest

from guardrail.transcripts import Columns, read_answers


@pytest.fixture
def read(tmp_path, monkeypatch):
    """The turns in a file of this content. A list is written as JSON Lines."""
    monkeypatch.chdir(tmp_path)

    def turns(name, content, *columns):
        if isinstance(content, list):
            content = "\n".join(map(json.dumps, content))
        Path(name).write_bytes(content.encode() if isinstance(content, str) else content)
        return list(read_answers([Path(name)], Columns.parse(columns)))

    return turns
