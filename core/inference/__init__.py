"""Inference for numbers and dates: any prior times any observations, with no sampling."""

from core.inference.bells import Lognormal, Normal, Student
from core.inference.bounded import Beta, Uniform
from core.inference.distribution import Distribution
from core.inference.mixture import Mixture
from core.inference.observations import Observation, Reading, Trials
from core.inference.posterior import Posterior, summary, surprise
from core.inference.power_laws import Lomax, Pareto
from core.inference.priors import FAMILIES, from_cases, from_range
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
    "Posterior",
    "Reading",
    "Student",
    "Trials",
    "Uniform",
    "from_cases",
    "from_range",
    "heavier_tailed",
    "stretched",
    "summary",
    "surprise",
]
