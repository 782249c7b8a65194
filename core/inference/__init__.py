"""Inference for numbers and dates: any prior times any observations, with no sampling."""

from core.inference.bounded import Beta, Percent, Uniform
from core.inference.cases import from_cases, from_trend
from core.inference.distribution import Distribution
from core.inference.mixture import Mixture
from core.inference.named_bells import Lognormal, Normal, Student
from core.inference.observations import Observation, Reading, Trials
from core.inference.posterior import Posterior, summary, surprise
from core.inference.power_laws import Lomax, Pareto
from core.inference.priors import FAMILIES, from_range
from core.inference.sensitivity import heavier_tailed, stretched

__all__ = [
    "FAMILIES",
    "Beta",
    "Distribution",
    "Lognormal",
    "Lomax",
    "Mixture",
    "Normal",
    "Observation",
    "Pareto",
    "Percent",
    "Posterior",
    "Reading",
    "Student",
    "Trials",
    "Uniform",
    "from_cases",
    "from_range",
    "from_trend",
    "heavier_tailed",
    "stretched",
    "summary",
    "surprise",
]
