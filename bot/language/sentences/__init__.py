"""The sentence reader. The model sorts a message and points at its figures, and the lexer reads them."""

from bot.language.sentences.reader import read
from bot.language.sentences.review import review, review_among_talk

__all__ = ["read", "review", "review_among_talk"]
