from functools import cache
from pathlib import Path

from guardrail import Guard

HERE = Path(__file__).parent
_ROOTS = (HERE / "policies", HERE.parent.parent / "benchmarks" / "corpus" / "practice")


@cache
def guard(name):
    folder = next((root / name for root in _ROOTS if (root / name).is_dir()), f"example:{name}")
    return Guard(folder, draft=True, translator="embedded")


def check(policy, *turns):
    """The turns alternate between the user and the assistant."""
    roles = ("user", "assistant") * len(turns)
    messages = [{"role": role, "content": turn} for role, turn in zip(roles, turns, strict=False)]
    return guard(policy).check(messages=messages)
