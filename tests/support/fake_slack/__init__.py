"""A strict Slack on loopback, with people who talk in it. `test_fake.py` shows it in use.

It follows Slack's documentation and has never been compared with Slack itself.
"""

from .people import Person
from .slack import FakeSlack
from .surfaces import Channel, Message
from .transports import Delivery
from .views import View

__all__ = ["Channel", "Delivery", "FakeSlack", "Message", "Person", "View"]
