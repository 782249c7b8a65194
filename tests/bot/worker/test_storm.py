"""Nothing is lost or doubled through `kill -9`. `benchmarks/storm.py` is the long version."""

import pytest

from tests.support import storm


@pytest.mark.parametrize("transport", ["http", "socket"])
def test_the_trail_matches_a_simple_model_after_a_storm(tmp_path, transport):
    outcome = storm.run(tmp_path, transport, seed=1, events=160, kills=4, questions=3)
    assert outcome.faults == []
    assert outcome.entries > 80 and outcome.aged > 20 and outcome.arrowed > 2
