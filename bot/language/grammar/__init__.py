"""The grammars, and the parser that reads tokens with them."""
