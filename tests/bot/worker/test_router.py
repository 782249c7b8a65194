"""Calculations and previews are worked out from the text that their jobs hold."""

import json

import pytest


@pytest.mark.parametrize(
    ("look", "text", "question", "answer"),
    [
        ("Calculate", "20%, 4x", None, "from 20% to 50%"),
        ("Calculate", "shrnk 1, 2", None, "Did you mean"),
        ("WhatIf", "evidence 4x", 1, "What if, on Q1"),
        ("WhatIf", "evidence 4x", 7, "Q7"),
    ],
)
def test_a_job_as_the_first_release_stored_it_is_answered(team, look, text, question, answer):
    team.talk(team.ask(), "ana: prior 20%")
    route = {"person": team.ben.id, "channel": team.channel.id}
    job = {"type": "show", "route": route, "look": [look, {"text": text}], "question": question}
    with team.store.write():
        team.store.db.run(
            "insert into outbox (lane, channel, job, created) values ('lane', ?, ?, ?)",
            *(team.channel.id, json.dumps(job), team.clock()),
        )
    team.settle()
    assert answer in team.told(team.ben)
