"""Writes the tables of docs/language.md from the language's examples: `python -m tests.support.manual`."""

from bot.language.examples import topics
from bot.views.pages.help import spelled
from tests.support import ROOT

PAGE = ROOT / "docs" / "language.md"
MARK = "<!-- The rest is written from bot/language/examples.toml by `python -m tests.support.manual`. -->"


def up_to_date():
    sections = [
        f"## {topic.title}\n\n{topic.summary}\n\n| Line | Means |\n|---|---|\n"
        + "".join(f"| `{spelled(example, '/forecast')}` | {example.means} |\n" for example in topic.examples)
        for topic in topics()
    ]
    return PAGE.read_text("utf-8").partition(MARK)[0] + "\n".join([MARK + "\n", *sections])


if __name__ == "__main__":
    PAGE.write_text(up_to_date(), "utf-8")
