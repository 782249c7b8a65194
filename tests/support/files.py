"""What the tests of import and export share."""

import io
import json
from datetime import datetime

from bot.files.exports.export import write_json
from bot.files.importing import import_file
from bot.files.spreadsheets.options import ImportOptions
from bot.store import Store

NOW = datetime.fromisoformat("2031-01-08T12:00:00Z").timestamp()


class Database:
    """A database in a folder of its own, which takes files as text."""

    def __init__(self, folder, store=None, clock=lambda: NOW):
        folder.mkdir(exist_ok=True)
        self.folder, self.store = folder, store or Store(folder / "files.db", clock)

    def _saved(self, name, text):
        (self.folder / name).write_bytes(text if isinstance(text, bytes) else text.encode())
        return self.folder / name

    def take(self, text, *, names=None, questions=None, progress=lambda done, total: None, **options):
        names = names and self._saved("names.csv", names)
        questions = questions and self._saved("questions.csv", questions)
        options = ImportOptions(names=names, questions=questions, **options)
        return import_file(self.store, self._saved("file.txt", text), options, progress)

    def export(self, write=write_json):
        write(self.store, out := io.StringIO())
        return out.getvalue()

    def questions(self):
        return json.loads(self.export())["questions"]
