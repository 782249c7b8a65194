"""The one function that turns a refusal into a reply."""

import pytest

from bot.blocks import say
from bot.views.replies.answers import Fault, or_mistake
from core.refusal import require

SORRY = Fault("a test", say("Sorry."), passed_on=(KeyError,))


def test_work_that_is_not_refused_gives_its_result():
    assert or_mistake(lambda: 3, SORRY) == 3


def test_a_refusal_gives_its_cause_and_its_example():
    reply = or_mistake(lambda: require(False, "That is too high.", "70%"), SORRY)
    assert reply.text == "That is too high. · Try: 70%"


def test_a_bug_is_answered_only_if_the_caller_asks_for_that():
    assert or_mistake(lambda: 1 / 0, SORRY) == SORRY.reply
    with pytest.raises(ZeroDivisionError):
        or_mistake(lambda: 1 / 0)
    with pytest.raises(KeyError):
        or_mistake(lambda: {}["missing"], SORRY)
