import os
import shutil
import textwrap
from dataclasses import dataclass
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

from guardrail.cli import main
from guardrail.policy.loading import load_policy, policy_folder
from guardrail.policy.review import Review, save_review, signature

# Before any test imports them: no library may reach beyond this machine.
os.environ.update(
    LITELLM_LOCAL_MODEL_COST_MAP="True",
    OPENAI_AGENTS_DISABLE_TRACING="1",
    LANGSMITH_TRACING="false",
)

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def no_outside_model(monkeypatch):
    """A client that a test forgets to point somewhere reaches only a closed loopback port."""
    monkeypatch.setenv("OPENAI_BASE_URL", "http://127.0.0.1:9/v1")
    for name in ("OPENAI_API_KEY", "GUARDRAIL_MODEL", "GUARDRAIL_MODEL_KEY"):
        monkeypatch.delenv(name, raising=False)


@pytest.fixture(scope="session")
def public_data():
    """The folder of public data sets that GUARDRAIL_DATA names."""
    folder = os.environ.get("GUARDRAIL_DATA")
    if not folder:
        pytest.skip("GUARDRAIL_DATA is not set")
    return Path(folder)


@pytest.fixture
def make_policy(tmp_path):
    """Write a policy folder from the text of its policy.yaml."""

    def make(text, *, name="policy", approved=True, documents=None):
        folder = tmp_path / name
        folder.mkdir(exist_ok=True)
        (folder / "policy.yaml").write_text(textwrap.dedent(text), encoding="utf-8")
        for file, content in (documents or {}).items():
            (folder / file).write_text(content, encoding="utf-8")
        if approved:
            policy, review = load_policy(folder), Review()
            review.sign(policy, policy.items, "approved", "test")
            review.policy = signature("approved", policy.digest, "test")
            save_review(policy, review)
        return folder

    return make


@pytest.fixture
def copy_example(tmp_path):
    return lambda name: shutil.copytree(policy_folder(f"example:{name}"), tmp_path / name)


@dataclass
class Run:
    code: int
    out: str
    err: str


@pytest.fixture
def run(capsys):
    """Run the command line in this process."""

    def invoke(*args):
        with pytest.raises(SystemExit) as stopped:
            main([str(arg) for arg in args])
        return Run(stopped.value.code or 0, *capsys.readouterr())

    return invoke
