"""The closed classes of English words, which show where a statement ends and a sentence goes on."""


def words_in(text: str) -> frozenset[str]:
    """The words of a list that has spaces between them."""
    return frozenset(text.split())


def any_of(words: str) -> str:
    """A pattern for any one of these words or patterns. `_` stands for a space within one."""
    return f"(?:{'|'.join(words.split()).replace('_', ' ')})"


VERBS = words_in("""
    is isn't are aren't was wasn't were weren't has hasn't have had does doesn't did didn't do don't will
    won't would wouldn't should shouldn't could can can't might must seems seem seemed looks look looked
    feels feel felt sounds sound needs need means makes gets got goes went be been being too
""")
PRONOUNS = words_in("""
    i i'm i'd i've i'll we we're we've we'll you you're he she they they're it it's its this that that's
    these those me us them my our your his her their what which who here there both all any some each
""")
NEGATIONS = words_in("not no non never isn't aren't wasn't weren't can't cannot don't hardly less")
LINKING_WORDS = words_in("""
    a an the to of in on at by for from with as than and or but so if when then up down out off about into
    over after before now later soon still also just very more please again yet first
""")
SMALL_WORDS = VERBS | PRONOUNS | NEGATIONS | LINKING_WORDS
REASONS = words_in("because bc cause cuz coz since given based due")
CONDITIONS = words_in("if iff unless assuming provided providing supposing conditional contingent depending")
COMPARATIVES = words_in("""
    more less fewer higher lower faster slower louder quieter bigger smaller larger better worse longer
    shorter cheaper stronger weaker gain growth drop increase decrease
""")
JOKING = words_in("lol lmao haha jk kidding joking")
PAUSES = words_in(', ; : - . ... ! ( ) "')
