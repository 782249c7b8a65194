"""The long fault run: `python -m benchmarks.storm [SEED]`, over each transport."""

import sys
import tempfile
from pathlib import Path

from tests.support import storm


def main(seed: int) -> bool:
    """Print each run's figures, and return whether both were clean."""
    clean = True
    for transport in "http", "socket":
        with tempfile.TemporaryDirectory() as folder:
            found = storm.run(Path(folder), transport, seed=seed, events=10_000, kills=100, questions=20)
        print(*found.faults, sep="\n", end="\n" * bool(found.faults))
        print(
            f"{transport}: {found.events:,} events, {found.kills} kills, {found.entries:,} entries, "
            f"{len(found.faults)} faults"
        )
        clean &= not found.faults
    return clean


if __name__ == "__main__":
    sys.exit(not main(int(sys.argv[1]) if sys.argv[1:] else 7))
