"""Text on its way in and out: what Slack makes of typing, and what a reader sees in blocks."""

import re

EMOJI = {"👍": ":+1:", "👎": ":-1:", "💯": ":100:", "🎉": ":tada:", "🤔": ":thinking_face:", "🚀": ":rocket:"}
LINKABLE = re.compile(
    r"(?P<url>https?://[^\s<>]*[^\s<>.,;:!?)])|(?P<mail>\b[\w.+-]+@[\w-]+(?:\.[a-z]{2,})+)"
    r"|(?P<site>\b(?:[a-z0-9-]+\.)+(?:com|org|net|io)\b(?:/[^\s<>]*[^\s<>.,;:!?)])?)"
    r"|(?<!\w)(?P<name>[@#][\w-]+)|[&<>]"
)
SHOWN = "title label text fields elements element accessory initial_value placeholder options option_groups"
SHOWN += " description hint alt_text caption rows chart series name segments data blocks submit close"


def escape(text):
    return text.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")


def unescape(text):
    return text.replace("&lt;", "<").replace("&gt;", ">").replace("&amp;", "&")


def tokenise(typed, names):
    """Typed text as Slack sends it. `names` maps `@ana` and `#general` to their tokens."""
    names = names | {f"@{group}": f"<!{group}>" for group in ("channel", "here", "everyone")}

    def token(match):
        text = escape(match[0])
        forms = {"url": f"<{text}>", "mail": f"<mailto:{text}|{text}>", "site": f"<http://{text}|{text}>"}
        return forms.get(match.lastgroup) or names.get(text, text)

    return LINKABLE.sub(token, typed).translate(str.maketrans(EMOJI)).strip()


def _span(piece):
    target, _, label = unescape(piece[1:-1]).partition("|")
    match piece[:2]:
        case "<@":
            return {"type": "user", "user_id": target[1:]}
        case "<#":
            return {"type": "channel", "channel_id": target[1:]}
        case "<!":
            return {"type": "broadcast", "range": target[1:]}
    if piece[0] == "<":
        return {"type": "link", "url": target} | ({"text": label} if label else {})
    if re.fullmatch("`.+`", piece):
        return {"type": "text", "text": unescape(piece[1:-1]), "style": {"code": True}}
    return {"type": "text", "text": unescape(piece)}


def rich_text(text):
    """The blocks that come with a person's message, with its quotes and code set apart."""
    paragraphs = []
    for part in filter(None, re.split(r"(```[\s\S]+?```|^&gt;.*\n?)", text, flags=re.MULTILINE)):
        kind = "preformatted" if part.startswith("```") else "quote" if part.startswith("&gt;") else "section"
        inner = {"preformatted": part[3:-3], "quote": part[4:].strip(), "section": part}[kind]
        spans = [_span(piece) for piece in re.split(r"(<[^<>]+>|`[^`\n]+`)", inner) if piece]
        paragraphs.append({"type": f"rich_text_{kind}", "elements": spans})
    return [{"type": "rich_text", "elements": paragraphs}]


def words_of(value):
    """All that can be read in some Block Kit, a line for each piece. A mention reads `@ana`."""
    match value:
        case str():
            return value
        case list():
            return "\n".join(filter(None, map(words_of, value)))
        case {"type": "rich_text_section" | "rich_text_quote" | "rich_text_preformatted"}:
            return "".join(map(words_of, value["elements"]))
        case {"type": "mrkdwn"}:
            return unescape(re.sub(r"<@U0(\w+)>", lambda user: f"@{user[1].lower()}", value["text"]))
        case {"type": "user"}:
            return "@" + value["user_id"][2:].lower()
        case {"type": "channel"}:
            return "#" + value["channel_id"][2:].lower()
        case {"type": "emoji"}:
            return f":{value['name']}:"
        case {"type": "link"}:
            return value.get("text", value["url"])
        case {"type": "date"}:
            return value.get("fallback", "")
    return words_of([value[key] for key in SHOWN.split() if key in value])
