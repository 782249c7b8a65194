import pytest

from bot.language.tokens.text import TextLine, links, plain, said, typed


@pytest.mark.parametrize(
    ("sent", "meant"),
    [
        ("P &lt; 40% &amp;amp; more", "P < 40% &amp; more"),
        ("&lt;!channel&gt; <!here> <!subteam^S1|@ops>", "<!channel> @here @ops"),
        ("<@U1|ben> in <#C1|launch> and <#C2|>", "@U1 in #launch and #C2"),
        ("<tel:1000-5000|1000-5000>", "1000-5000"),
        ("<https://example.com/?a=1&amp;b=2|memo>", "memo (https://example.com/?a=1&b=2)"),
        ("<http://Acme.com|Acme.com>", "Acme.com"),
        ("7\u200b0\xa0%\x1b\u202e", "70 %"),
        ("👩\u200d💻 *snake_case*", "👩\u200d💻 *snake_case*"),
    ],
)
def test_typed_text_is_what_the_person_typed(sent, meant):
    assert typed(sent) == meant


@pytest.mark.parametrize(
    ("sent", "meant"),
    [
        ("*_70%_* :+1::skin-tone-2: 🎉", "70%"),
        ("I’d say “６０–７０％”", 'I\'d say "60-70%"'),
        ("1:100:5 and 3:1:tada:", "1:100:5 and 3:1"),
        ("~60 to ~70", "~60 to ~70"),
        ("~60%~ 70%", "70%"),
    ],
)
def test_plain_text_drops_what_parsing_ignores(sent, meant):
    assert plain(sent) == meant


def test_quotes_and_code_are_read_only_when_said_directly():
    message = "```\n10%\n```\n`20%`\n1. 30%\n&gt;&gt;&gt; 40%\n50%"
    assert [line.text for line in said(message, direct=False)] == ["30%"]
    assert [line.text for line in said(message, direct=True)][:3] == ["10%", "`20%`", "30%"]


def test_a_label_keeps_its_emoji_and_minus_sign():
    assert TextLine.of("3x: :tada: done :tada:").words(2) == ":tada: done :tada:"
    assert TextLine.of("3x — -5% churn").words(2) == "-5% churn"


def test_different_pages_are_different_links():
    assert len(links("https://example.com/r?a=1 https://example.com/r?a=2 example.com/r?a=1")) == 2
