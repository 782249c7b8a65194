"""Photographs messages and web pages in Chromium. The npm package slack-blocks-to-jsx draws the blocks."""

import base64
import io
import json
import os
import subprocess
from datetime import UTC, datetime
from pathlib import Path
from typing import NamedTuple

from jinja2 import Environment, FileSystemLoader
from PIL import Image

HERE = Path(__file__).parent
PACKAGES = ["slack-blocks-to-jsx@1.1.1", "react@18.3.1", "react-dom@18.3.1"]
PEOPLE = {"ana": "#b4532a", "ben": "#3d64b8", "cy": "#7a4aa8", "dee": "#a8357a"}
SHARPNESS = 2  # pixels of the picture to one of the page


class Panel(NamedTuple):
    """A channel or a thread. `messages` maps each message to the blocks to draw for it."""

    title: str
    messages: dict
    width: int = 640


class Camera:
    """It installs its npm packages in `folder`, and keeps its pages there."""

    def __init__(self, tab, folder):
        self.tab, self.folder = tab, folder
        subprocess.run(
            ["npm", "install", "--silent", "--ignore-scripts", "--prefix", folder, *PACKAGES], check=True
        )

    def slack(self, *panels):
        """A picture of some panels, side by side."""
        template = Environment(loader=FileSystemLoader(HERE), autoescape=True).get_template("slack.html")
        page = template.render(
            panels=[(panel, self._posts(panel.messages)) for panel in panels],
            styles=(self.folder / "node_modules/slack-blocks-to-jsx/dist/style.css").as_uri(),
        )
        return self.web(page, down_to="main", width=sum(panel.width for panel in panels))

    def web(self, html, down_to, width=900):
        """A picture of a page, from its top to the bottom of the element that `down_to` selects."""
        page = self.folder / "page.html"
        page.write_text(html, "utf-8")
        self.tab.open(page, width)
        height = self.tab.value(f"document.querySelector({down_to!r}).getBoundingClientRect().bottom")
        clip = {"x": 0, "y": 0, "width": width, "height": height, "scale": SHARPNESS}
        shot = self.tab.call("Page.captureScreenshot", clip=clip, captureBeyondViewport=True)
        picture = Image.open(io.BytesIO(base64.b64decode(shot["data"]))).convert("RGB")
        return picture.quantize(method=Image.Quantize.MAXCOVERAGE, dither=Image.Dither.NONE)

    def _posts(self, messages):
        """What the template shows of each message, oldest first."""
        posts = []
        for message in sorted(messages, key=lambda message: message.ts):
            name = "Oddsmith" if message.from_bot else message.data["user"].removeprefix("U0").lower()
            posts.append(
                {
                    "message": message,
                    "name": name,
                    "colour": PEOPLE.get(name, "teal"),
                    "time": f"{datetime.fromtimestamp(float(message.ts), UTC):%H:%M}",
                    "body": self._draw(messages[message]),
                    "reactions": [
                        (self._draw(_emoji(name)), len(who)) for name, who in message.reactors.items()
                    ],
                }
            )
        return posts

    def _draw(self, blocks):
        users = [{"id": f"U0{name.upper()}", "name": name} for name in PEOPLE]
        return subprocess.check_output(
            ["node", HERE / "blocks.cjs"],
            input=json.dumps({"blocks": blocks, "data": {"users": users}}),
            env=os.environ | {"NODE_PATH": str(self.folder / "node_modules")},
            encoding="utf-8",
        )


def _emoji(name):
    return [{"type": "section", "text": {"type": "mrkdwn", "text": f":{name}:"}}]
