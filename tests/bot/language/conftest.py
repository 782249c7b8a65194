import pytest


@pytest.fixture(autouse=True)
def _exact_reader_alone(request):
    """Exact lines must work with no model, so only the tests of sentences have one."""
    if not request.node.get_closest_marker("sentences"):
        request.getfixturevalue("no_model")
