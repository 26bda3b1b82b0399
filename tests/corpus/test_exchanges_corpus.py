from benchmarks import corpus_exchanges


def test_no_false_verdict_on_the_practice_set():
    trials = list(corpus_exchanges.run("practice"))
    assert [str(trial) for trial in trials if trial.error] == []
    # Never deciding must not pass.
    for name in ("Direct correct confirmed", "Direct wrong caught", "Off-topic delivered"):
        rate = corpus_exchanges.figures(trials)[name]
        assert rate.count >= 0.5 * rate.total, name
