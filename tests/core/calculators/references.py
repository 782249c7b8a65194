import json

from tests.support import DATA

REFERENCES = json.loads((DATA / "calculators.json").read_text())
