import json
import re
from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bot.blocks import escape
from bot.language.commands.slash import read_command
from bot.language.examples import topics
from bot.language.messages import read
from bot.language.reading import Mistake, Offer, Understood, Unsure
from bot.views.replies.offers import Accepted, OfferOrigin, pack, unpack
from core.refusal import Refusal
from tests.bot.language.speaking import KINDS, MOMENT, context, one

EXAMPLES = [example for topic in topics() for example in topic.examples]
ODD = """0 1 -1 0% 100% 1e100 1e999 1e-100 0.0000001 9999999999999999 0/0 0:0 0x 5M ? : - , ( ) " * ` ~ # &
against for no if is per the maybe 2040 e0 oom df 95% :tada: <@U1> <https://example.com|a> ² İ"""
WORDS = sorted({word for example in EXAMPLES for word in example.line.split()} | {*ODD.split(), "\n"})


@st.composite
def near_lines(draw):
    words = draw(st.sampled_from(EXAMPLES)).line.split()
    for _ in range(draw(st.integers(0, 3))):
        at = draw(st.integers(0, len(words)))
        pool = st.sampled_from(WORDS) | st.sampled_from(ODD.split())
        words[at : at + draw(st.integers(0, 1))] = draw(st.lists(pool, max_size=2))
    return " ".join(words)


TEXTS = near_lines() | st.text(max_size=30)


def check_line(text, kind, direct):
    match read(text, context(kind, direct=direct)):
        case Mistake(cause):
            assert cause
        case Offer(suggestions=suggestions):
            assert suggestions
            for each in suggestions:
                clicked = Accepted(OfferOrigin(1, "key", None, 0, 0), False, each.lines)
                assert [line.meaning for line in unpack(pack(clicked)).lines] == [
                    line.meaning for line in each.lines
                ]
        case Understood(lines):
            assert lines
            for line in lines:
                json.dumps(line.meaning.model_dump(), allow_nan=False)


def check_command(text):
    with suppress(Refusal):
        try:
            json.dumps(read_command(text, MOMENT).model_dump(), allow_nan=False)
        except Unsure as unsure:
            assert all(read_command(escape(choice.text), MOMENT) for choice in unsure.offer.suggestions)


@settings(max_examples=400)
@given(TEXTS)
def test_any_text_is_read_refused_or_offered_back_readably(text):
    for kind in KINDS:
        check_line(text, kind, direct=False)
        check_line(text, kind, direct=True)
    check_command(text)


@pytest.mark.parametrize(
    "dress",
    [
        str.upper,
        "*{}*".format,
        "_{}_ :tada:".format,
        "• {}".format,
        lambda line: line.replace(" ", " \xa0"),
        lambda line: line.replace("-", "–").replace("'", "’").replace("%", " %"),
        lambda line: re.sub(r"^(\S+) ", r"*\1* ", line),
    ],
)
def test_case_spacing_and_formatting_make_no_difference(dress):
    for example in EXAMPLES:
        if example.kind != "command" and example.gives not in ("NotYet", "Owner", "WhatIf", "AddOption"):
            assert one(dress(example.line), example.kind).meaning == one(example.line, example.kind).meaning
