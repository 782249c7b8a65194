import json
from pathlib import Path

REFERENCES = json.loads((Path(__file__).parent.parent / "data" / "calculators.json").read_text())
