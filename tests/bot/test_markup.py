"""Mentions, channels, emoji and links in people's words."""

import pytest

from bot.blocks import clip, rows
from bot.terminal.drawing import lines
from tests.support.fake_slack.block_kit import nodes

ADDRESS = "https://example.com/" + "long/" * 20 + "memo?a=1&b=2"


def of_type(surface, kind):
    return [node for node in nodes(surface.blocks) if node.get("type") == kind]


def drawn(text):
    return rows([text])["elements"][0]["elements"]


def test_a_mention_is_a_name_everywhere_and_notifies_nobody(team):
    card = team.ask("Who does @ben pick by March 31? options: @cy, @dee, Nobody")
    team.talk(card, "ana: prior even", "ana: evidence 3x for @cy because @dee said so", "ana: @cy 60%")
    for day in range(4):
        team.wait(1)
        team.talk(card, f"ana: @cy {61 + day}%")
    for command in "list", "Q1 why", "Q1 table", "search pick", "digest now", "Q1 resolve Initech":
        team.run(team.ana, command)
    team.talk(card, "ana: evidence 3x for Initech 2x for Hooli")
    team.ana.open_home()
    shown = [team.ana.home, *team.ana.whispers, *(m for m in team.slack.thread(card) if m.from_bot)]
    words = [surface.words for surface in shown] + [card.words, card.text]
    for caption in "Add evidence", "Resolve…", "Edit…":
        team.ana.click(card, caption)
        words.append(team.ana.modal.words)
        team.ana.modal.close()
    assert "@U0" not in "".join(text for text in words if text)
    assert card.text.startswith("Q1 · Who does @ben pick")
    team.run(team.ana, "Q1 why")
    assert of_type(team.ana.whispers[-1], "data_visualization")[0]["chart"]["series"][0]["name"] == "@cy"
    assert not any(of_type(surface, "user") for surface in [card, *shown])
    team.wait(until="2031-04-02T12:00:00Z")
    team.ana.click(card, "Resolve: @dee")
    assert "Resolved: @dee" in card.text


def test_emoji_and_links_have_elements_of_their_own(team):
    card = team.ask("Will we ship 🚀?")
    team.talk(card, f"ben: evidence 3x see {ADDRESS} and more")
    assert of_type(card, "emoji") == [{"type": "emoji", "name": "rocket"}]
    assert of_type(card, "link") == [{"type": "link", "url": ADDRESS}]


@pytest.mark.parametrize(
    ("text", "url"),
    [
        ("the memo (https://x.org/a).", "https://x.org/a"),
        ("https://x.org/Go_(game), surely", "https://x.org/Go_(game)"),
        ("https://bank.com (https://thief.com)", "https://thief.com"),
        ("on example.com?", "http://example.com"),
        ("https://x.org/@U0BEN/:rocket:x", "https://x.org/@U0BEN/:rocket:x"),
    ],
)
def test_a_link_reads_as_its_address(text, url):
    links = [element for element in drawn(text) if element["type"] == "link"]
    assert links[-1]["url"] == url
    assert all(link["url"].endswith(link.get("text", "")) for link in links)


@pytest.mark.parametrize(
    "text",
    [
        "https://bank.com@thief.com",
        "https://x.org/cut…",
        "https://x.co…",
        "ana@x.com",
        "1:100:5",
        "#CHALLENGE",
    ],
)
def test_what_is_not_markup_stays_text(text):
    assert drawn(text) == [{"type": "text", "text": text}]


def test_a_channel_is_an_element():
    assert drawn("#C0SALES") == [{"type": "channel", "channel_id": "C0SALES"}]


def test_cutting_never_splits_a_mention_or_an_emoji():
    assert clip("Hire @U012345678 now", 12) == clip("Hire :rocket: now", 12) == "Hire…"


def test_the_terminal_shows_emoji_and_addresses():
    (line,) = lines(rows(["Go :rocket: https://x.org/a"]), lambda button: 0)
    assert line.plain == "Go 🚀 https://x.org/a"


def test_a_member_id_needs_no_digit(team):
    zed = team.slack.people.pop(team.slack.person("zed").id)
    zed.id = "UBQLPXKTS"
    team.slack.people[zed.id] = zed
    card = team.ask()
    team.ana.reply(card, "title Will <@UBQLPXKTS> reach @WAREHOUSE?", raw=True)
    assert "Will @zed reach @WAREHOUSE?" in card.text


@pytest.mark.parametrize("address", ["linear.app", "bbc.co.uk/news", "abc.com.au", "notion.so", "x.museum/a"])
def test_whatever_slack_linked_can_be_clicked(team, address):
    card = team.ask()
    team.ben.reply(card, f"evidence 2x see <http://{address}|{address}>", raw=True)
    assert [link["url"] for link in of_type(card, "link")] == [f"http://{address}"]


@pytest.mark.parametrize("length", [400, 2500])
def test_long_addresses_can_be_clicked_and_never_overfill_a_message(team, length):
    card = team.ask()
    for number in range(10):
        address = f"https://x.org/{'a' * length}{number}"
        team.ben.reply(card, f"evidence 2x <{address}>", raw=True)
        assert any(link["url"][:-1] == address[:-1] for link in of_type(card, "link"))
    team.run(team.ben, "Q1 why")
    assert any(link["url"].startswith("https://x.org/a") for link in of_type(team.ben.whispers[-1], "link"))
