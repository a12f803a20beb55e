from tests.validation.ferrari import HELD_OUT, LIMITS, follow


def test_the_fitted_ferrari_follows_its_log_and_the_part_that_the_fit_did_not_see(data):
    comparison = follow(data / "logs")
    split = (1 - HELD_OUT) * comparison.drive.stretches[-1][1]
    assert comparison.warnings() == []
    for name, limit in LIMITS.items():
        assert comparison.error(name, end=split) < limit, name
        assert comparison.error(name, start=split) < limit, name
