"""A Bolt app that does nothing, which no Bolt bot can beat. It takes the arguments of `oddsmith serve`."""

import os
import sys
import threading

import waitress
from slack_bolt import App
from slack_bolt.adapter.socket_mode import SocketModeHandler
from slack_bolt.adapter.wsgi import SlackRequestHandler
from slack_sdk import WebClient


def main() -> None:
    """Acknowledge messages until killed."""
    client = WebClient(os.environ["SLACK_BOT_TOKEN"], base_url=os.environ["SLACK_API_URL"])
    app = App(client=client, process_before_response=True)
    app.event("message")(lambda: None)
    if os.environ["SLACK_APP_TOKEN"]:
        SocketModeHandler(app).connect()
        threading.Event().wait()
    waitress.serve(SlackRequestHandler(app), host="127.0.0.1", port=int(sys.argv[-1]))


if __name__ == "__main__":
    main()
