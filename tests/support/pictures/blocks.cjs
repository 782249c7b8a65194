// Reads a message's blocks and users as JSON on standard input, and writes their HTML.
const { readFileSync } = require("node:fs");
const React = require("react");
const server = require("react-dom/server");
const { Message } = require("slack-blocks-to-jsx");

// Slack still formats text that is marked `verbatim`. This package does not, so the mark is left out.
function withoutVerbatim(key, value) {
  return key === "verbatim" ? undefined : value;
}

const message = JSON.parse(readFileSync(0, "utf8"), withoutVerbatim);
const element = React.createElement(Message, { ...message, theme: "light", withoutWrapper: true });
process.stdout.write(server.renderToStaticMarkup(element));
