"""Modals and the Home tab."""

from .block_kit import options_of
from .shapes import BOXES, SlackError, require
from .surfaces import APP, BOT, TEAM, VALUE_KEYS, Surface, with_ids
from .wording import words_of


def named(wanted, choices):
    """The first of some (caption, thing) pairs with this caption, or else the only caption that holds it."""
    near = [pair for pair in choices if wanted in pair[0]]
    exact = [pair for pair in near if pair[0] == wanted]
    assert exact or len(near) == 1, f"{wanted!r} does not pick out one of {[pair[0] for pair in choices]}"
    return (exact or near)[0][1]


def entered(element, value):
    """A value as Slack reports it. Options are given by caption; people and channels as themselves."""
    options = [(words_of(option["text"]), option) for option in options_of(element)]
    if VALUE_KEYS[element["type"]] == "selected_options":
        return [named(caption, options) for caption in ([value] if isinstance(value, str) else value)]
    if element["type"] in BOXES:
        assert element.get("multiline") or "\n" not in value, "this box takes one line"
    return named(value, options) if options else getattr(value, "id", value)


class View(Surface):
    """`errors` holds what the last `submit` showed beside each label."""

    def __init__(self, person, view):
        super().__init__(person.slack, {})
        self.person, self.id, self.errors = person, self.slack.new_id("V"), {}
        self.below = person.modal if view["type"] == "modal" else None
        self.update(view)

    @property
    def text(self):
        return words_of(self.data.get("title", ""))

    @property
    def words(self):
        return words_of(self.data)

    def update(self, view):
        blank = {"private_metadata": "", "callback_id": "", "external_id": ""}
        self.show(blank | view | {"blocks": with_ids(view["blocks"]), "hash": self.slack.stamp()})

    def json(self):
        return self.data | {
            "id": self.id,
            "state": self.state(self.person),
            "root_view_id": self.below.json()["root_view_id"] if self.below else self.id,
            "previous_view_id": self.below and self.below.id,
            "team_id": self.person.team,
            "app_installed_team_id": TEAM,
            "app_id": APP,
            "bot_id": BOT,
        }

    def _inputs(self):
        return [(words_of(block["label"]), block) for block in self.blocks if block["type"] == "input"]

    def fill(self, label, value):
        """Fills a field, telling the bot if the field asks for that. Returns the view, for chaining."""
        block = named(label, self._inputs())
        self.person.use(self, block, block["element"], entered(block["element"], value))
        return self

    def _complaints(self):
        """What Slack's own client objects to, before the bot hears of anything."""
        for label, block in self._inputs():
            element = block["element"]
            value = self.value(self.person, block, element)[VALUE_KEYS[element["type"]]] or ""
            if not value and not block.get("optional"):
                yield label, "Please complete this required field."
            elif value and not element.get("min_length", 0) <= len(value) <= element.get("max_length", 3000):
                yield label, "Please enter text of the allowed length."

    def submit(self):
        with self.slack.lock:
            assert self.person.sees(self) and "submit" in self.data, "there is nothing to submit"
            self.errors = dict(self._complaints())
            delivery = self.person.interaction("view_submission", view=self.json(), response_urls=[])
        delivery.on_ack = self._obey
        return delivery if self.errors else delivery.deliver()

    def _obey(self, payload):
        stack = self.person.modals
        match payload.get("response_action"):
            case None:
                require(not payload, "a submission's ack must be empty or have a response_action")
                stack[:] = [view for view in stack if view is not self]
            case "clear":
                stack.clear()
            case "update":
                self.update(self.slack.vetted_view("view_submission", payload.get("view"), "modal"))
            case "push":
                require(len(stack) < 3, "a fourth view was pushed", "push_limit_reached")
                view = self.slack.vetted_view("view_submission", payload.get("view"), "modal")
                stack.append(View(self.person, view))
            case "errors":
                labels = {block["block_id"]: label for label, block in self._inputs()}
                errors = payload.get("errors") or {}
                require(errors and errors.keys() <= labels.keys(), f"errors {list(errors)} must name inputs")
                require(
                    all(isinstance(text, str) and text for text in errors.values()), "an error has no text"
                )
                self.errors = {labels[block_id]: text for block_id, text in errors.items()}
            case other:
                raise SlackError("invalid_arguments", f"unknown response_action {other}")

    def close(self):
        """Presses Cancel."""
        with self.slack.lock:
            assert self.person.modal is self, "this view is not on top"
            cleared = self.data.get("clear_on_close", False)
            del self.person.modals[0 if cleared else -1 :]
            delivery = self.person.interaction("view_closed", view=self.json(), is_cleared=cleared)
        return delivery.deliver() if self.data.get("notify_on_close") else delivery
