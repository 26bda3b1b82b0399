"""`Guard.authorize` against a fresh Z3 solver for each call, and as a conversation grows.

python -m benchmarks.authorize
"""

from __future__ import annotations

import argparse
import json
import random
import statistics
import time
from collections.abc import Callable
from typing import Any

import z3

from guardrail import Guard

Request = tuple[int, dict[str, Any]]
ROUNDS = 5


def requests(count: int) -> list[Request]:
    """All distinct, with every fact known. About half are allowed."""
    draw = random.Random(7)
    found = []
    for _ in range(count):
        paid = draw.randrange(1_000, 50_000)
        facts = {
            "paid": paid,
            "refunded": draw.randrange(paid // 2),
            "limit": 20_000,
            "authorized": draw.random() < 0.9,
        }
        found.append((draw.randrange(1, paid), facts))
    return found


def with_fresh_solver() -> Callable[[Request], bool]:
    """The same policy in z3py. Its rules are built once, and one query decides a call."""
    paid, refunded, limit, requested, approved = z3.Ints("paid refunded limit requested approved")
    authorized, eligible = z3.Bools("authorized eligible")
    inputs = {"paid": paid, "refunded": refunded, "limit": limit, "authorized": authorized}
    fits = z3.And(authorized, requested > 0, requested <= limit, requested <= paid - refunded)
    rules = z3.And(eligible == fits, approved == z3.If(eligible, requested, 0))
    denied = z3.Not(z3.And(approved > 0, approved == requested))

    def decide(request: Request) -> bool:
        amount, facts = request
        solver = z3.Solver()
        solver.add(rules, denied, requested == amount, *(inputs[n] == v for n, v in facts.items()))
        return bool(solver.check() == z3.unsat)

    return decide


def timed(decide: Callable[[Request], bool], batch: list[Request]) -> tuple[float, list[bool]]:
    began = time.process_time()
    answers = [decide(request) for request in batch]
    return (time.process_time() - began) / len(batch), answers


def conversation(length: int) -> list[dict[str, Any]]:
    """A customer who has one order after another looked up, and agrees to return the last."""

    def exchange(tool: str, result: object, **arguments: str) -> list[dict[str, Any]]:
        function = {"name": tool, "arguments": json.dumps(arguments)}
        return [
            {"role": "assistant", "tool_calls": [{"id": "1", "function": function}]},
            {"role": "tool", "tool_call_id": "1", "content": json.dumps(result)},
        ]

    items = [{"item_id": f"i{n}", "price": 19.99, "final_sale": False} for n in range(8)]
    order = {"customer_id": "C1", "status": "delivered", "delivered_on": "2026-03-01"}
    messages = exchange("sign_in", "C1")
    messages += exchange("get_customer", {"payment_methods": ["visa"]}, customer_id="C1")
    while len(messages) < length:
        id = f"A{length - len(messages)}"
        messages += exchange("get_order", order | {"items": items}, order_id=id)
        messages.append({"role": "assistant", "content": f"Shall I return these from {id}?"})
        messages.append({"role": "user", "content": "Yes, please."})
    return messages


def growth() -> None:
    guard = Guard("example:support-agent")
    arguments = {"order_id": "A4", "item_ids": ["i1", "i2"], "payment_id": "visa"}
    for length in (100, 1_000, 10_000):
        messages, times = conversation(length), []
        for _ in range(20_000 // length + 3):
            began = time.process_time()
            decision = guard.authorize(
                "return_items", arguments, facts={"today": "2026-03-02"}, messages=messages
            )
            times.append(time.process_time() - began)
        if not decision:
            raise SystemExit(decision.explanation)
        print(f"{length:6,} messages  {statistics.median(times) * 1e6:8.0f} microseconds of CPU")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--calls", type=int, default=1_000, help="calls in each round")
    calls = parser.parse_args().calls
    guard, fresh = Guard("example:refund-agent"), with_fresh_solver()

    def authorize(request: Request) -> bool:
        return guard.authorize(
            "issue_refund", {"amount_cents": request[0]}, facts=request[1]
        ).allowed

    everything = requests(calls * ROUNDS + 10)
    for decide in (authorize, fresh):
        timed(decide, everything[-10:])
    ours, theirs, allowed = [], [], 0
    for start in range(0, calls * ROUNDS, calls):
        batch = everything[start : start + calls]
        (quick, answers), (slow, expected) = timed(authorize, batch), timed(fresh, batch)
        if answers != expected:
            raise SystemExit("authorize and Z3 disagree")
        ours.append(quick)
        theirs.append(slow)
        allowed += sum(answers)
    quick, slow = statistics.median(ours), statistics.median(theirs)
    print(f"{calls * ROUNDS:,} calls, {allowed:,} allowed; both ways agree on all")
    print(f"authorize        {quick * 1e6:8.0f} microseconds of CPU a call")
    print(f"fresh Z3 solver  {slow * 1e6:8.0f} microseconds of CPU a call")
    print(f"ratio            {slow / quick:8.1f}")
    growth()


if __name__ == "__main__":
    main()
