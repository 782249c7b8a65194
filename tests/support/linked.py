"""A launch, Q3, that depends on two other questions: Q1 at 80% and Q2 at 50%."""


def launch(team):
    legal, payments = team.ask("Will Zebracorp sign? 80%"), team.ask("Will payments be ready? 50%")
    parent = team.ask("Will we launch by June 30?")
    team.talk(parent, "ana: depends on Q1 and Q2")
    return legal, payments, parent


def delete(team, id):
    team.run(team.ana, f"Q{id} delete question")
    team.ana.click(team.ana.whispers[-1], f"Delete Q{id}")


def everything_shown(team):
    return "\n".join(f"{m.text} {m.words}" for m in team.channel.messages.values() if m.from_bot)
