"""What review.json keeps, and when an approval lapses."""

import json
import subprocess
import sys

import pytest

from guardrail.onboarding.approval import Desk
from tests.onboarding.policies import text_of

HANDBOOK = "# Leave\n\nStaff qualify after 12 months. Leavers never qualify.\n\nBe kind.\n"
POLICY = """\
format: 1
name: leave
documents: [handbook.md]
variables:
  service: {type: int, unit: months, description: Length of service}
  leaving: {type: bool, description: The employee is leaving}
  eligible: {type: bool, role: outcome, description: The employee is eligible}
rules:
  - {id: tenure, if: service >= 12, then: eligible, source: {quote: Staff qualify after 12 months}}
  - id: leavers
    if: leaving
    then: not eligible
    overrides: [tenure]
    source: {quote: Leavers never qualify.}
"""


@pytest.fixture(params=["with grounds", "as the first release signed"])
def approved(request, make_policy, run):
    old = request.param != "with grounds"
    folder = make_policy(POLICY, approved=old, documents={"handbook.md": HANDBOOK})
    if not old:
        assert run("approve", folder, "--reviewer", "Dana", "--all").code == 0
    return folder


def edit(file, old, new):
    assert old in file.read_text()
    file.write_text(file.read_text().replace(old, new))


def pending(folder):
    desk = Desk(folder, "Dana")
    return list(desk.review.pending(desk.policy))


@pytest.mark.parametrize(
    ("old", "new", "reopened"),
    [
        ("12 months", "18 months", ["tenure"]),
        ("12 months.", "12 months, unless on probation.", ["tenure"]),
        ("Staff qualify", "No staff qualify", ["tenure"]),
        (" Leavers never qualify.", "", ["leavers"]),
        ("Be kind.", "Be very kind.", []),
        ("Staff qualify after", "**Staff** qualify\nafter", []),
    ],
)
def test_a_rule_is_reviewed_again_when_its_sentence_changes(approved, run, old, new, reopened):
    edit(approved / "handbook.md", old, new)
    run("approve", approved, "--reviewer", "Dana", "document:handbook.md")
    assert pending(approved) == reopened
    checked = run("check", approved, "--claim", "eligible")
    assert (checked.code == 2) == bool(reopened)
    assert all(f"`{id}` (changed)" in checked.err for id in reopened)
    if reopened:
        assert (
            "was changed or deleted" in run("approve", approved, "--reviewer", "D", *reopened).err
        )
    assert run("check", approved, "--claim", "eligible").code == 1


@pytest.mark.parametrize(
    ("old", "new"), [("unit: months", "unit: years"), ("Length of service", "The age of the child")]
)
def test_a_rule_is_reviewed_again_when_its_variable_means_something_else(approved, run, old, new):
    edit(approved / "policy.yaml", old, new)
    assert "meaning of `service`" in run("approve", approved, "--reviewer", "Dana", "service").out
    assert pending(approved) == ["tenure"]


def test_a_new_phrase_or_an_undone_change_reopens_no_rule(make_policy, run):
    folder = make_policy(POLICY, approved=False, documents={"handbook.md": HANDBOOK})
    run("approve", folder, "--reviewer", "Dana", "--all")
    edit(folder / "handbook.md", "12", "18")
    edit(folder / "handbook.md", "18", "12")
    edit(folder / "policy.yaml", "unit: months", "unit: months, phrases: [time here]")
    assert pending(folder) == ["service"]


def test_no_decision_is_lost_between_processes(make_policy):
    folder = make_policy(text_of(*["a -> x"] * 40), approved=False)
    code = (
        "import sys, pathlib; from guardrail.onboarding.approval import Desk\n"
        "desk = Desk(pathlib.Path(sys.argv[1]), sys.argv[2]); print(flush=True); input()\n"
        "for id in desk.policy.rules: desk.decide([id], 'approved')"
    )
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    both = [subprocess.Popen([sys.executable, "-c", code, folder, n], **pipes) for n in "AB"]
    for process in both:
        process.stdout.readline()
    for process in both:
        process.stdin.write(b"\n")
        process.stdin.flush()
    assert [process.communicate() and process.returncode for process in both] == [0, 0]
    review = Desk(folder, "Dana").review
    assert all(
        sorted(s.reviewer for s in review.history(f"r{n}")) == ["A", "B"] for n in range(1, 41)
    )
    assert sorted(file.name for file in folder.iterdir()) == ["policy.yaml", "review.json"]


def test_approving_over_a_rejection_is_explicit_and_both_stay_on_record(approved, run):
    Desk(approved, "Sam").decide(["tenure"], "rejected", "Too short")
    Desk(approved, "Kim").decide(["tenure"], "rejected")  # which must not hide Sam's
    refused = run("approve", approved, "--reviewer", "Kim", "tenure")
    assert refused.code == 2 and 'rejected by Sam ("Too short")' in refused.err
    assert run("approve", approved, "--reviewer", "Kim", "--all", "--overrule").code == 1
    assert run("approve", approved, "--reviewer", "Kim", "tenure", "--overrule").code == 0
    record = json.loads((approved / "review.json").read_text())
    assert record["items"]["tenure"]["overrules"] == ["Sam"]
    assert [s["reviewer"] for s in record["earlier"]["tenure"][-2:]] == ["Sam", "Kim"]


def test_a_reviewer_can_take_back_their_own_rejection(approved, run):
    Desk(approved, "Sam").decide(["tenure"], "rejected")
    assert run("approve", approved, "--reviewer", "Sam", "tenure").code == 0


def test_withdrawing_an_acceptance_ends_the_approval(make_policy, run):
    folder = make_policy(text_of("a -> x", "b -> not x"), approved=False)
    approve = ("approve", folder, "--reviewer", "Dana")
    assert run(*approve, "--all", "--accept", "conflict:r1+r2").code == 0
    assert run(*approve, "--withdraw", "conflict:r1+r2").code == 0
    assert run("check", folder, "--claim", "x").code == 2
    assert run(*approve, "--withdraw", "conflict:r1+r2").code == 2


@pytest.mark.parametrize("name", ["policy.yaml", "review.json", "handbook.md"])
def test_no_command_writes_over_an_input(approved, run, name):
    file = approved / name
    before = file.read_bytes()
    assert run("export", approved, "--to", "smtlib", "--out", file).code == 2
    extract = ("extract", approved / "handbook.md", "--out", approved, "--update", "--model", "m")
    assert run(*extract, "--requests", file).code == 2
    assert file.read_bytes() == before
