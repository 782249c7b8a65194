"""How a question and a message are laid out for the model."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bot.model.inputs import MESSAGE_PIECES, OPTION_PIECES, SEPARATOR, TITLE_PIECES, Vocabulary


@pytest.fixture(scope="module")
def row(model_folder):
    vocabulary = Vocabulary(model_folder)

    def lay_out(text, title="Will it ship?", options=()):
        return vocabulary.row(text, title=title, kind="yesno", options=options, after_aside=False)

    return lay_out


def ids(row):
    return [piece.id for piece in row.pieces]


def words(row, text):
    places = dict.fromkeys((piece.start, piece.end) for piece in row.pieces[row.first + 1 : -1])
    return [text[start:end] for start, end in places]


def test_places_are_those_of_the_text_as_typed(row):
    text = "🙂 İ’d say\n\n72% :man-shrugging: @U0BEN https://example.com/a?b=3"
    expected = ["🙂", "İ", "’", "d", "say", "\n\n", "72", "%", ":man-shrugging:", "@U0BEN", text[-25:]]
    assert words(row(text), text) == expected


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("ask @ben", "ask <@U0BEN>"),
        ("see https://example.com/70", "see http://example.org"),
        ("I’D SAY 72%", "i'd say 78%"),
        ("60–70", "60-70"),
    ],
)
def test_names_links_case_and_exact_digits_are_not_seen(row, one, other):
    assert ids(row(one)) == ids(row(other))


def test_odds_are_not_taken_for_an_emoji(row):
    assert words(row("1:2:3"), "1:2:3") == ["1", ":", "2", ":", "3"]


def test_a_word_in_both_the_question_and_the_message_is_flagged(row):
    text = "it is shipping"
    laid_out = row(text)
    flagged = [piece for piece, role in zip(laid_out.pieces, laid_out.roles, strict=True) if role == 3]
    assert [text[piece.start : piece.end] for piece in flagged] == ["shipping"]


def test_of_a_long_text_the_start_and_the_end_are_read(row):
    text = "first " + "and so on " * 400 + "last"
    laid_out = row(text, title=text, options=[text] * 20)
    assert len(laid_out.pieces) == TITLE_PIECES + OPTION_PIECES + MESSAGE_PIECES + 5
    read = words(laid_out, text)
    assert (read[0], read[-1]) == ("first", "last")


@given(st.text(st.characters(exclude_categories=())) | st.just("[SEP] 70%"))
def test_any_text_is_laid_out_in_order(row, text):
    laid_out = row(text, title=text)
    places = [(piece.start, piece.end) for piece in laid_out.pieces[laid_out.first + 1 : -1]]
    assert places == sorted(places)
    assert all(0 <= start < end <= len(text) for start, end in places)
    assert ids(laid_out).count(SEPARATOR) == 2
