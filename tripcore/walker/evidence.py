"""From each step's likelihoods to a name, a confidence, or "stranger"."""

import math
from dataclasses import dataclass

import numpy as np

from tripcore.walk import Floats

RIVALS = 3
RIVAL_MARGIN = 5.0  # of log-likelihood


@dataclass(frozen=True)
class Match:
    best: str  # the nearest enrolled person, even for a stranger
    name: str | None  # `best`, or None for a stranger
    confidence: float  # 0 to 1, that the walker is `best` and neither another nor a stranger
    score: float  # how far the likeness to `best` is above the stranger threshold
    steps: int  # how many were usable


def weigh(names: list[str], enrolled_steps: list[int], people: Floats, anyone: Floats) -> Match:
    """`people` (steps, people) and `anyone` (steps,) are log-likelihoods."""
    count = len(anyone)
    best, share = likeliest(people)
    # A stranger is anyone at all or, where they fit about as well, like the runners-up.
    runners_up = np.argsort(people.sum(axis=0))[-1 - RIVALS : -1]
    rivalry = np.maximum(people[:, runners_up] + RIVAL_MARGIN - anyone[:, None], 0)
    likeness = people[:, best] - anyone - rivalry.sum(axis=1) / RIVALS
    # A turn or a stumble says little about anyone, so only the best two steps in five count.
    score = float(np.sort(likeness)[count * 3 // 5 :].mean())
    score += 2.5 / min(count, 5) - 0.5  # the best of fewer steps is not as good
    score -= _threshold(len(names), enrolled_steps[best])
    enrolled = 0.5 + 0.5 * math.tanh(score * _worth(count) / 2)
    return Match(names[best], names[best] if score > 0 else None, share * enrolled, score, count)


def likeliest(people: Floats) -> tuple[int, float]:
    """The likeliest person, and their probability if the walker is known to be enrolled."""
    evidence = people.mean(axis=0) * _worth(len(people))
    best = int(evidence.argmax())
    return best, 1 / float(np.exp(evidence - evidence[best]).sum())


def _threshold(people: int, enrolled_steps: int) -> float:
    """A larger gallery holds a nearer look-alike, and a model of more steps is sharper.

    Past 30 people, the runners-up allow for look-alikes by themselves.
    """
    sharpness = (math.sqrt(min(max(enrolled_steps, 10), 100)) - math.sqrt(10)) / 7  # 0 to 1
    return 1.3 + 3.3 * sharpness + (0.85 + 1.1 * sharpness) * math.log(min(people, 30))


def _worth(steps: int) -> float:
    """Steps of one walk share their errors, so their evidence grows slowly and levels off."""
    return 0.3 * math.sqrt(min(steps, 10))
