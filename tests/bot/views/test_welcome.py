"""What the bot says when it is invited."""


def posts(channel):
    return [message for message in channel.messages.values() if message.from_bot]


def test_the_welcome_starts_a_first_question(team):
    channel = team.slack.channel("launch", bot=False)
    team.slack.invite(channel)
    (welcome,) = posts(channel)
    assert "I'd say 70%" in welcome.words
    team.ben.click(welcome, "How it works")
    assert "/forecast" in team.told(team.ben)
    team.ben.click(welcome, "Ask a first question")
    team.ben.modal.fill("Question", "Will v2 ship by March 31?").submit()
    assert "Will v2 ship" in team.slack.cards(channel)[0].words


def test_nobody_is_welcomed_twice(team):
    team.ask()
    before = len(posts(team.channel))
    team.slack.remove(team.channel)
    team.slack.invite(team.channel)
    assert len(posts(team.channel)) == before
    quiet = team.slack.channel("quiet", members=["ana"])
    team.slack.invite(quiet, "ben")
    assert not posts(quiet)
