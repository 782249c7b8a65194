"""Measures how well likely repeats are told from different news: `python -m training.repeats`.

Every other question of `repeats.txt` is for choosing the threshold, and the rest are held out.
"""

from collections.abc import Sequence
from itertools import combinations
from pathlib import Path

from bot import model
from bot.language.news.gist import Gist, bare_words
from bot.language.news.repeats import may_agree
from bot.settings import Settings

_THRESHOLDS = (0.4, 0.45, 0.5, 0.55, 0.6, 0.7)


def _likeness(text: str, other: str) -> float:
    if not may_agree(Gist(bare_words(text)), Gist(bare_words(other))):
        return 0
    found = model.likeness(text, [other])
    assert found, "Run `oddsmith fetch-model` first."
    return found[0]


def _scored(blocks: Sequence[str]) -> tuple[list[float], list[float]]:
    """The likeness of each pair that is the same news, and of each that is not."""
    same, different = list[float](), list[float]()
    for block in blocks:
        lines = block.splitlines()[1:]
        tellings = [(news, text) for news, line in enumerate(lines) for text in line.split(" | ")]
        for (news, text), (other_news, other) in combinations(tellings, 2):
            (same if news == other_news else different).append(_likeness(text, other))
    return same, different


def main() -> None:
    """Print how many pairs of each sort would draw an offer."""
    model.load(Settings().oddsmith_model)
    blocks = Path(__file__).with_suffix(".txt").read_text(encoding="utf-8").split("\n\n")[1:]
    for name, half in ("For choosing", blocks[::2]), ("Held out", blocks[1::2]):
        same, different = _scored(half)
        print(f"{name}: {len(same)} pairs of the same news, and {len(different)} of different news")
        for threshold in _THRESHOLDS:
            right, wrong = (sum(each >= threshold for each in pairs) for pairs in (same, different))
            print(f"  at {threshold}, {right} and {wrong} draw an offer")


if __name__ == "__main__":
    main()
