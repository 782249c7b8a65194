"""Classes of English words that tell a forecast from other talk, as patterns over lower-case words."""

import re
from functools import cache


def any_of(words: str) -> str:
    """A pattern for any one of these words or patterns. `_` stands for a space within one."""
    return f"(?:{'|'.join(words.split()).replace('_', ' ')})"


def has(pattern: str, words: str) -> bool:
    """Whether the pattern is found among the words, as whole words."""
    return bool(words and _as_words(pattern).search(words))


@cache
def _as_words(pattern: str) -> re.Pattern[str]:
    return re.compile(rf"\b(?:{pattern})\b")


def without_reason(words: str) -> str:
    """The words as far as "because", "given" and the like."""
    return _as_words(REASON).split(words, maxsplit=1)[0]


_SMALL = """
    zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen
    seventeen eighteen nineteen
"""
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
NUMBER_WORDS = (
    {word: number for number, word in enumerate(_SMALL.split())}
    | {word: 10 * number for number, word in enumerate(_TENS.split(), 2)}
    | {"hundred": 100, "thousand": 1000, "million": 10**6}
)
QUESTION = any_of("""
    why what how who where am is are was were do does did can could should would will shall has have anyone
""")
CHANCE = any_of("chances? probability likelihood odds shot")
FORECAST = any_of("forecast probability credence odds prediction")
OPINION = any_of("guess estimate number bet take call answer vote read gut gut_feel(?:ing)? view money")
MY = "my(?: (?:own|current|new|updated|revised|final|best|latest|honest|personal|rough))*"
LINKING = any_of("is are seems? looks? feels? sounds? stands? sits? remains? stays? (?:should|would|must)_be")
BOUND = any_of("""
    at_(?:least|most|best|worst) tops max (?:no_)?(?:more|less|higher|lower|better)_than under over below
    above or_(?:less|more|higher|lower)
""")
HEDGE = f"(?:maybe|perhaps|possibly|might|could|tentatively|idk|dunno|{BOUND})"
REASON = any_of(r"""
    because based_on due_to thanks_to in_light_of now_that seeing_as despite on_the_back_of
    (?:since|given|after|considering|following)(?=_(?:the|this|that|what|how|our|all|we|i|it|they|there)\b)
    after(?=_\w+ing) (?:since|given|after|considering)(?=_\w+'s|_\w+_(?:is|are|was|were|has|have|\w+ed)\b)
    as(?!_long|_low|_high|_many|_much|_an?_|_(?:the|our|my)_\S+$|_of|_\S+$)
""")
SURPRISE = any_of("wow whoa woah lol haha yikes oof ouch nice omg congrats")
CONDITION = any_of("""
    if unless assuming assume provided providing suppose supposing imagine hypothetically conditional
    otherwise (?:as|so)_long_as in_(?:that|which)_case in_case in_the_event once(?!_again) when without
    depending depends (?:best|worst)_case scenario should_(?:we|they|it|the) had_(?:we|they|you)
    were_(?:we|it) contingent as_soon_as pending subject_to barring
""")
REPORTING = any_of(r"""
    said says? saying wrote writes told tells? thinks thought reckons claims? asked replied posted quot\w+
    according_to per typed? write enter reply example e_g was_like goes predicts forecasts estimates gives
    shows puts expects believes apparently reportedly messaged words
""")
MEASURE = any_of(r"""
    progress done complete completion finished coverage battery charg\w+ capacity utili[sz]ation quota
    attainment rollout roll(?:ing|ed)?_(?:it_)?out ramp\w* canary traffic sampl\w+ thresholds? discounts?
    tips? split share equity stake allocat\w+ budget margins? churn conversion retention growth uptime
    (?<!base_)rates? ratio cpu memory disk load volume opacity zoom brightness width fees? commission tax
    interest bonus accuracy inflation turnout attendance adoption lift uplift percentage usage
    how_(?:much|many|far|big|full) fraction proportion portion download\w* upload\w* buffer markup workload
    revenue halfway flag unemployment deposit upfront typo
""")
