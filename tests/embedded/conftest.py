from functools import cache
from pathlib import Path

from guardrail import Guard

HERE = Path(__file__).parent
_ROOTS = (
    HERE / "policies",
    HERE.parents[1] / "policies",
    HERE.parents[1] / "benchmarks" / "corpus" / "practice",
    HERE.parents[1] / "benchmarks" / "natural_answers",
)


def folder(name):
    return next(root / name for root in _ROOTS if (root / name).is_dir())


@cache
def guard(name):
    return Guard(folder(name), draft=True, translator="embedded")


def check(policy, *turns):
    """The turns alternate between the user and the assistant."""
    roles = ("user", "assistant") * len(turns)
    messages = [{"role": role, "content": turn} for role, turn in zip(roles, turns, strict=False)]
    return guard(policy).check(messages=messages)
