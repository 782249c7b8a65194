"""Heavy-tailed ranges, shares and counts, against a brute-force integration."""

import pytest

from benchmarks.inference_reference import exact
from tests.core.inference.cases import answer, error
from tests.core.inference.drawn import TYPICAL


@pytest.mark.parametrize("seed", range(2))
@pytest.mark.parametrize("kind", TYPICAL)
def test_a_typical_posterior_is_exact(kind, seed):
    problem = TYPICAL[kind](seed)
    assert error(answer(problem), exact(problem)) < 1e-9
