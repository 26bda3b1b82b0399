"""Forward evaluation against Z3, on random policies, facts and claims.

    python -m benchmarks.agreement [CASES [FIRST_SEED]]

A statement's verdict and evidence are put to Z3 with the whole policy, unsliced. Every other kind
of claim, and every tenth statement, is decided again by Z3 alone, and must be equal in every field.
"""

import random
import sys
from collections import Counter
from functools import cache
from pathlib import Path

from benchmarks.generated import Tangle
from guardrail.logic.tree import equals, negate, variables_in
from guardrail.policy.facts import read_value
from guardrail.policy.loading import parse_policy
from guardrail.policy.theory import Theory
from guardrail.readings import Claim, Premise, Reading
from guardrail.solver.engine import Budget
from guardrail.solver.reasoner import Reasoner
from guardrail.verdicts.decider import decide_reading

CASES_PER_POLICY = 25
BUDGET = Budget(seconds=600)  # a busy machine is no disagreement
KINDS = ["statement"] * 36 + ["hypothetical", "universal", "limit", "meets"]


def question(tangle, read):
    kind = tangle.chance.choice(KINDS)
    premises = tuple(Premise(read(text), "user") for text in tangle.premises())
    if kind == "statement":
        return Reading(premises, (Claim(read(tangle.claim()), ""),))
    then = tangle.bound() if kind in ("limit", "meets") else tangle.claim()
    kind = "statement" if kind == "hypothetical" else kind
    return Reading(premises, (Claim(read(then), "", None, read(tangle.claim()), kind),))


def confirm(session, theory, read, claim, ruling):
    """The verdict, the cited rules and the cases shown, by Z3 on every rule of the policy."""
    [finding], vocabulary = ruling.findings, theory.policy.variables
    given, rules = [p.formula for p in ruling.premises], [c.formula for c in theory.constraints]
    true, false = claim.then, negate(claim.then)
    verdict, refuted = {
        (False, False): ("IMPOSSIBLE", []),
        (True, False): ("VALID", [false]),
        (False, True): ("INVALID", [true]),
        (True, True): ("SATISFIABLE", None),
    }[tuple(session.possible([*given, *rules, side]) for side in (true, false))]
    assert verdict == ("VALID" if finding.reason == "repeats_premise" else finding.verdict)
    for case, side in ((finding.counterexample, false), (finding.example, true)):
        if case is not None:
            values = [equals(n, read_value(raw, vocabulary[n].type)) for n, raw in case.items()]
            assert session.possible([*given, *rules, *values, side]), "the case breaks a rule"
    if refuted is not None:
        ids = {rule.id for rule in finding.rules}
        fixed = [c.formula for c in theory.constraints if c.kind == "definition"] + refuted
        cited = [c.formula for c in theory.constraints if c.id in ids]
        cited += [read(premise.formula) for premise in finding.premises]
        assert not session.possible(fixed + cited), "the evidence does not prove it"
        for index in range(len(cited)):
            rest = cited[:index] + cited[index + 1 :]
            assert session.possible(fixed + rest), "the evidence is not minimal"


def compare(seed):
    """Counts for one policy's cases. Raises at a disagreement."""
    tangle, counts = Tangle(random.Random(seed)), Counter()
    theory = Theory(parse_policy(tangle.policy(), Path()))
    forward, plain = Reasoner(theory, BUDGET), Reasoner(theory, BUDGET, forward=False)
    borrow, borrowed = forward.solver.borrow, []
    forward.solver.borrow = lambda: borrowed.append(1) or borrow()
    read = cache(theory.policy.variables.formula)
    for index in range(CASES_PER_POLICY):
        reading = question(tangle, read)
        borrowed.clear()
        ruling = decide_reading(forward, reading, [])
        [claim], [finding] = reading.claims, ruling.findings
        counts.update(["cases", finding.verdict.value, *["without Z3"] * (not borrowed)])
        if claim.when or index % 10 == 0:
            counts["decided twice"] += 1
            expected = decide_reading(plain, reading, [])
            assert ruling == expected, f"{ruling}\n{expected}"
        if not claim.when:
            with plain.solver.session() as session:
                confirm(session, theory, read, claim, ruling)
            upstream, ids = theory.upstream(variables_in(claim.then)), [r.id for r in finding.rules]
            decided = {name for c in theory.constraints if c.id in ids for name in c.decides}
            if finding.verdict == "IMPOSSIBLE" and decided and not decided & upstream:
                counts["contradictions away from the claim"] += 1
    return counts


def main(cases=100_000, first=0):
    counts = Counter()
    for seed in range(first, first + cases // CASES_PER_POLICY):
        try:
            counts += compare(seed)
        except Exception as error:
            counts["policies with a disagreement"] += 1
            print(f"seed {seed}: {error!r}", flush=True)
    print(*(f"{name}: {count:,}" for name, count in counts.most_common()), sep="\n")
    return counts["policies with a disagreement"]


if __name__ == "__main__":
    sys.exit(bool(main(*map(int, sys.argv[1:]))))
