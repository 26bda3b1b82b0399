from tests.chat.conftest import bot  # noqa: F401
