"""Which scale a title calls for. The titles are model-labelled."""

from zoneinfo import ZoneInfo

import pytest

from bot.language.questions.asking import read_questions
from bot.language.reading import Moment
from core.refusal import Refusal

MOMENT = Moment(2e9, lambda: ZoneInfo("UTC"))
TITLES = {
    "share": [
        "What percentage of users will renew?",
        "What percent of trial users will drop out?",
        "What % of tickets will miss the target?",
        "What share of staff will return to the office?",
        "What fraction of the tests will be flaky?",
        "Percentage of orders returned in May?",
        "What will the email open rate be?",
        "What will our market share be in 2040?",
        "What will uptime be for Q4, in percent?",
        "What will the turnout be in the by-election (%)?",
        "What will the trial conversion rate be after the price change?",
        "What percentage will renew?",
    ],
    "count": [
        "How many incidents will we have?",
        "How many users will change plans?",
        "How many of the 40 pilot customers will drop out?",
        "How many preorders in the first 48 hours?",
        "How many times will the build break in May?",
        "How many GitHub stars will we have a week after the launch?",
        "How many bugs will be fixed by Friday?",
        "How many people will come to the party?",
        "How many of us will run the marathon?",
        "When we launch, how many will come?",
        "Number of signups in March?",
        "# of outages in Q3?",
        "What will the final headcount be in December?",
    ],
    "plain": [
        "How much will it be?",
        "What will revenue growth be, in %?",
        "By what percentage will churn fall?",
        "How much will the conversion rate change?",
        "How much will the share of mobile traffic grow?",
        "What percentage of quota will we hit?",
        "What percent of last year's sales will we make?",
        "What will net revenue retention be (%)?",
        "What will gross margin be for Q3, in percent?",
        "What will inflation be, in %?",
        "What will the share price be?",
        "What will a share of Acme cost?",
        "What will the EUR to USD conversion rate be?",
        "What will our burn rate be?",
        "What will the error rate be?",
        "How many days will the migration take?",
        "How many GPU hours will the sweep burn?",
        "How many kilos will the pumpkin weigh?",
        "How many million users will we have?",
        "How many more users will we have?",
        "How many net new customers will we add?",
        "How many orders per day in May?",
        "How many seats will we gain?",
        "How many goals will we win by?",
        "How many times faster will the new parser be?",
        "How many percentage points will Yes lead by?",
        "What will the average number of seats be?",
        "How many engineer-days will the port cost?",
        "How many requests/sec can it take?",
        "How many tickets will we close daily?",
        "How many orders an hour will we handle?",
        "How many stars will the app be rated?",
        "How many children will the typical family have?",
        "How many M users will we have?",
        "How many mm of rain will fall in May?",
        "How many mph will the fastest serve be?",
        "How many hrs will the outage last?",
        "How many very long and boring working hours will it take?",
        "How many times EBITDA will they pay?",
        "What will our headcount cost be?",
        "What will revenue be if the number of users doubles?",
        "What percent of normal rainfall will we get?",
        "What percentage of growth will we see?",
        "What will the response rate be, in requests per second?",
        "What will the open rate gap between A and B be?",
        "What will our market share be worth?",
        "What will the vote margin be (%)?",
        "What will pipeline coverage be (%)?",
    ],
}


def asked(text):
    return read_questions(text, MOMENT)[0][0]


@pytest.mark.parametrize(("title", "scale"), [(t, scale) for scale, titles in TITLES.items() for t in titles])
def test_the_title_decides(title, scale):
    ask = asked(title).meaning
    assert (ask.kind, ask.scale) == ("number", scale)
    if scale == "share":
        assert (ask.unit, ask.signed) == ("%", False)


@pytest.mark.parametrize(
    ("text", "scale"),
    [("Outages in May? scale: count", "count"), ("How many will come? scale: plain", "plain")],
)
def test_a_setting_overrules_the_title(text, scale):
    ask = asked(text).meaning
    assert (ask.kind, ask.scale) == ("number", scale)


def test_the_word_in_a_title_is_no_setting():
    title = "Pricing at scale: will we break even by 2040"
    assert asked(title).label == title


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("How many? scale: log", "`plain`, `share` or `count`"),
        ("When will it ship? kind: date scale: count", "Only a number question"),
        ("What will it cost, in $? scale: share", "A share is in percent"),
    ],
)
def test_a_scale_that_cannot_be_is_refused(text, cause):
    with pytest.raises(Refusal, match=cause):
        asked(text)
