"""`oddsmith chat`: reads lines from a keyboard or a pipe, and prints what the bot answers."""

import gc
import getpass
import sqlite3
import sys
import threading
from collections.abc import Generator, Iterable
from contextlib import closing, suppress
from pathlib import Path

from rich.console import Console, RenderableType
from rich.text import Text
from tzlocal import get_localzone_name

from bot.language.dates.zones import zone_named
from bot.logs import start_logging
from bot.settings import Settings, require_command_name
from bot.store import Store
from bot.terminal.chat import NAME, Chat
from bot.terminal.drawing import inert
from bot.terminal.screen import Screen

_PIPE_WIDTH = 110
_TIMER_SECONDS = 5
_CONTINUED = "… "


def run_chat(settings: Settings, name: str | None) -> None:
    """Chat until the input ends."""
    require_command_name(settings.oddsmith_command)
    start_logging()
    gc.freeze()  # otherwise Python searches every loaded module for garbage as it exits, which is slow
    with Store(settings.oddsmith_db) as store:
        screen = Screen(store, Path())
        chat = Chat(store, screen, settings.oddsmith_command, _machine_zone())
        chat.speak_as(name or _login_name())
        Session(chat, screen).run()


def _machine_zone() -> str:
    with suppress(LookupError, ValueError):
        if zone := zone_named(get_localzone_name() or ""):
            return zone.key
    print(
        "This machine's time zone has no name, so dates are read in UTC. Set TZ to change it.",
        file=sys.stderr,
    )
    return "UTC"


def _login_name() -> str:
    with suppress(LookupError, OSError):  # a container's user may have none
        return str(NAME.findall(getpass.getuser())[0])
    return "me"


class Session:
    """One run of the chat, from its greeting to the end of the input."""

    def __init__(self, chat: Chat, screen: Screen) -> None:
        self._chat, self._screen = chat, screen
        self._console = Console(width=None if sys.stdout.isatty() else _PIPE_WIDTH)
        self._one_at_a_time = threading.Lock()
        self._unfinished: list[str] = []

    def run(self) -> None:
        """Take messages until `/quit` or the end of the input."""
        self._chat.begin()
        self._print(self._screen.take())
        self._take("")
        at_a_keyboard = sys.stdin.isatty() and sys.stdout.isatty()
        with closing(self._typed() if at_a_keyboard else self._piped()) as lines:
            for line in map(str.rstrip, lines):
                self._unfinished.append(line.removesuffix("\\"))
                if not line.endswith("\\"):
                    self._finish_message()
                if self._chat.ended:
                    return
        self._finish_message()

    def _finish_message(self) -> None:
        text, self._unfinished = "\n".join(self._unfinished), []
        self._take(text)

    def _take(self, text: str) -> None:
        with self._one_at_a_time:
            self._chat.keep_time()
            self._chat.say(text)
            self._print(self._screen.take())

    def _prompt(self) -> str:
        if self._unfinished:
            return _CONTINUED
        speaker, question = self._chat.speaker, self._chat.question
        return f"{speaker} in Q{question}> " if question else f"{speaker}> "

    def _print(self, shown: Iterable[RenderableType]) -> None:
        with self._console.capture() as captured:
            for renderable in shown:
                self._console.print(renderable)
        sys.stdout.write("".join(f"{line.rstrip()}\n" for line in captured.get().splitlines()))
        sys.stdout.flush()

    def _piped(self) -> Generator[str, None, None]:
        for line in sys.stdin:
            if line.strip() and not sys.stdin.isatty():
                self._print([Text.assemble((self._prompt(), "bold"), inert(line.rstrip()))])
            yield line

    def _typed(self) -> Generator[str, None, None]:
        from prompt_toolkit import PromptSession
        from prompt_toolkit.completion import WordCompleter
        from prompt_toolkit.patch_stdout import patch_stdout

        commands = WordCompleter(list(self._chat.commands), sentence=True)
        keyboard = PromptSession[str](
            completer=commands, complete_while_typing=False, reserve_space_for_menu=3
        )
        leaving = threading.Event()
        clock = threading.Thread(target=self._keep_time, args=[leaving])
        with patch_stdout(raw=True):
            clock.start()
            try:
                while True:
                    yield from keyboard.prompt([("bold", self._prompt())]).splitlines() or [""]
            except (EOFError, KeyboardInterrupt):
                self._unfinished = []
            finally:
                leaving.set()
                clock.join()

    def _keep_time(self, leaving: threading.Event) -> None:
        while not leaving.wait(_TIMER_SECONDS):
            with suppress(sqlite3.OperationalError):  # busy for now, and a timer stays due
                self._take("")
