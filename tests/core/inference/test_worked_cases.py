import pytest

from tests.core.inference.cases import answer, error, worked_cases

CASES = worked_cases()


@pytest.mark.parametrize("name", CASES)
def test_worked_case(name):
    problem, exact = CASES[name]
    assert error(answer(problem), exact) < 1e-10
