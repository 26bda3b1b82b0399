"""What programs are written against. Add to these lists, and never take from them."""

import inspect
import json
from pathlib import Path

import pytest
import typer
from jsonschema import Draft202012Validator
from ruamel.yaml import YAML

import guardrail
from guardrail import results
from guardrail.cli import app
from guardrail.policy.loading import examples
from guardrail.policy.schema import PolicyShape
from guardrail.server.openapi import describe

ROOT = Path(__file__).parents[2]
MODEL = "--model --base-url --timeout --cache"
READING = f"--translator --readings {MODEL}"
FILES = "--requests --replies"
FLAGS = {
    "check": f"--question --answer --fact --claim --when --kind --draft --json {READING} {FILES}",
    "extract": f"--out --update --self-test --tools --samples --json {MODEL} {FILES}",
    "import": "--out --document",
    "export": "--to --out",
    "review": f"--reviewer --web --port {READING}",
    "approve": "--reviewer --all --accept --withdraw --overrule",
    "lint": "--tools --samples --json",
    "test": f"--confirm --json {READING} {FILES}",
    "repair": f"--say --json {READING} {FILES}",
    "replay": f"--json {READING} {FILES}",
    "verify": "--json",
    "diff": "--json",
    "batch": "--out --report --csv --column --fact --fail-on --workers --scheduler --draft --json"
    f" --sample --seed {READING} {FILES}",
    "serve": "--host --port --upstream --on --strict --observe --fallback --rewrites --log --queue"
    f" --observe-text --log-words --shadow {READING}",
    "prove": "--concurrent --depth --smtlib --json",
    "audit": f"--fact --column --report --draft --json {MODEL} {FILES}",
}
CHECK = "question answer messages facts claim when kind"
ARGUMENTS = {
    "__init__": "policy draft translator model base_url api_key"
    " readings timeout cache requests replies",
    "check": CHECK,
    "acheck": CHECK,
    "wrap": "client facts on strict observe fallback rewrites log log_words shadow",
    "reload": "",
    "authorize": "tool arguments facts messages",
    "confirm": "tool arguments before after",
}
KEYS = {
    results.Result: "format verdict ok policy translator premises findings asides warnings",
    results.Finding: "verdict reason quote span about claim explanation rules premises"
    " counterexample example correction questions set_aside readings",
    results.PolicyStamp: "name digest approved",
    results.CitedRule: "id text source other_sources unmet",
    results.Source: "document page quote",
    results.ListedPremise: "formula text origin quote about",
    results.ListedClaim: "kind when then text",
    results.ListedReading: "verdict premises claims",
    results.Question: "variable text trusted",
    guardrail.Decision: "format allowed reason tool explanation policy rules missing next_state"
    " values earlier agreement",
    guardrail.Report: "id policy enforced attempts writes",
    guardrail.Confirmation: "format ok tool policy problems",
}
REPORTS = {
    "lint policy": "format ok findings",
    "test policy": "format ok cases calls untested proposals",
    "diff policy example:leave": "format equivalent changes edited",
    "prove policy": "format policy concurrent properties checks warnings ok",
    "audit policy decisions.jsonl": "format policy conversations calls counts findings ok",
    "batch policy decisions.jsonl --workers 1": "format policy checked errors without_question"
    " verdicts broken_rules unchecked expected wrong trend sample",
    "replay policy decisions.jsonl": "format policy changes by_rule answers rewrites tool_calls"
    " changed unread errors",
    "verify decisions.jsonl": "format ok lines unchained cut_short chains problem",
}


def test_names():
    names = "Confirmation Decision Finding Guard GuardrailError InputError RepliesPending Report"
    assert guardrail.__all__ == [
        *names.split(),
        "Result",
        "UnavailableError",
        "Verdict",
        "report_of",
    ]
    assert [getattr(guardrail, name).__name__ for name in guardrail.__all__] == guardrail.__all__


def test_guard():
    public = {name for name in vars(guardrail.Guard) if not name.startswith("_")}
    assert public == {*ARGUMENTS, "policy"} - {"__init__"}
    for name, arguments in ARGUMENTS.items():
        assert [*inspect.signature(getattr(guardrail.Guard, name)).parameters][
            1:
        ] == arguments.split()


def test_commands_and_flags():
    found = {
        name: {flag for option in command.params for flag in option.opts if flag.startswith("-")}
        for name, command in typer.main.get_command(app).commands.items()
    }
    assert found == {name: set(flags.split()) for name, flags in FLAGS.items()}


def test_routes():
    assert set(describe(keyed=False)["paths"]) == {
        "/check",
        "/v1/chat/completions",
        "/v1/responses",
        "/v1/messages",
        "/v1/models",
        "/reload",
        "/guardrail/{name}/version/{version}/apply",
        "/health",
        "/metrics",
        "/openapi.json",
    }


@pytest.mark.parametrize("record", KEYS, ids=lambda record: record.__name__)
def test_keys(record):
    assert {*record.model_fields, *record.model_computed_fields} == set(KEYS[record].split())


@pytest.mark.parametrize("command", REPORTS)
def test_report_keys(run, command, monkeypatch):
    monkeypatch.chdir(Path(__file__).with_name("format1"))
    assert set(json.loads(run(*command.split(), "--json").out)) == set(REPORTS[command].split())


def test_the_published_schema():
    published = json.loads((ROOT / "docs/policy.schema.json").read_text())
    assert published == PolicyShape.model_json_schema()
    validator = Draft202012Validator(published)
    for folder in [*examples().values(), Path(__file__).with_name("format1") / "policy"]:
        policy = json.loads(json.dumps(YAML().load(folder / "policy.yaml"), default=str))
        assert list(validator.iter_errors(policy)) == []
    assert not validator.is_valid({"format": 1, "name": "x", "rules": [{"id": "a", "than": "b"}]})
