"""How much a test puts the product through. A long path through real parts needs much to be arranged."""

from math import log2
from typing import NamedTuple

from scoring.facts.events import Phase
from scoring.facts.tests import TestFacts
from scoring.facts.values import Mock
from scoring.usefulness import weights as w


class Scene(NamedTuple):
    steps: int  # calls that no mock answers, those of its set-up included
    size: int  # of its own code, in nodes, which layout and comments do not change

    @property
    def doublings(self) -> tuple[float, float]:
        """Of the steps and the size of a usual test."""
        steps = log2((1 + min(self.steps, w.MOST_STEPS)) / w.USUAL_STEPS)
        return steps, log2((1 + min(max(self.size, w.SMALLEST_CASE), w.LARGEST_CASE)) / w.USUAL_SIZE)

    def __str__(self) -> str:
        length = "short " if self.size < w.USUAL_SIZE / 2 else "long " if self.size > w.USUAL_SIZE * 2 else ""
        return f"the {length}test takes {self.steps} unmocked step{'s' * (self.steps != 1)}"


def scene_of(test: TestFacts) -> Scene:
    after = Phase.TEARDOWN
    steps = [call for call in test.calls if type(call.callee) is not Mock and call.phase is not after]
    size = test.size or test.site.shape.count("\0") + 1
    is_wordy = test.idioms.returns_errors  # every step is followed by a check of its error
    return Scene(len(steps), size // 2 if is_wordy else size)
