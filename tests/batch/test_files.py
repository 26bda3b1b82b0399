import os

import pytest

from guardrail.errors import InputError
from guardrail.files import append_privately, check_outputs, replacing, write_atomically


def test_a_file_that_quotes_customers_is_its_owners_alone(tmp_path):
    before = os.umask(0o022)
    try:
        write_atomically(tmp_path / "policy", "a")
        write_atomically(tmp_path / "report", "a")
        write_atomically(tmp_path / "report", "b", private=True)
        append_privately(tmp_path / "results").close()
    finally:
        os.umask(before)
    modes = {path.name: path.stat().st_mode & 0o777 for path in tmp_path.iterdir()}
    assert modes == {"policy": 0o644, "report": 0o600, "results": 0o600}


def test_an_unfinished_file_has_no_name_and_replaces_nothing(tmp_path):
    write_atomically(path := tmp_path / "report", "good")
    with pytest.raises(KeyboardInterrupt), replacing(path) as file:
        file.write(b"half")
        assert list(tmp_path.iterdir()) == [path]
        raise KeyboardInterrupt
    assert list(tmp_path.iterdir()) == [path] and path.read_text() == "good"


@pytest.mark.parametrize("link", [os.link, os.symlink])
def test_an_input_is_known_under_another_name(tmp_path, link):
    (chats := tmp_path / "chats").touch()
    link(chats, tmp_path / "other")
    with pytest.raises(InputError, match="both an input and an output"):
        check_outputs([tmp_path / "other"], [chats])
    with pytest.raises(InputError, match="two outputs"):
        check_outputs([tmp_path / "new", None, tmp_path / "." / "new"], [chats])
