"""What tests share: a team in a fake Slack, and longer simulations."""

from pathlib import Path

ROOT = Path(__file__).parents[2]
DATA = ROOT / "tests" / "data"
