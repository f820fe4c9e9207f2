"""How much a test puts the product through. A long path through real parts needs much to be arranged."""

from math import log2
from typing import NamedTuple

from scoring.facts.events import Phase
from scoring.facts.tests import TestFacts
from scoring.facts.values import Mock
from scoring.usefulness import vocabulary as v
from scoring.usefulness import weights as w


class Scene(NamedTuple):
    steps: int  # calls that no mock answers, those of its set-up included
    size: int  # of its own code, in nodes, which layout and comments do not change
    has_stubs: bool

    @property
    def weight(self) -> w.Weight:
        """0 for a usual test."""
        steps = log2((1 + min(self.steps, w.MOST_STEPS)) / w.USUAL_STEPS)
        size = log2((1 + min(max(self.size, w.SMALLEST_CASE), w.LARGEST_CASE)) / w.USUAL_SIZE)
        by_steps, by_size = w.PER_DOUBLING_OF_STEPS, w.PER_DOUBLING_OF_SIZE
        return w.Weight(
            by_steps.impact * steps + by_size.impact * size, by_steps.probability * steps + by_size.probability * size
        )

    def __str__(self) -> str:
        length = "short " if self.size < w.USUAL_SIZE / 2 else "long " if self.size > w.USUAL_SIZE * 2 else ""
        return f"the {length}test takes {self.steps} unmocked step{'s' * (self.steps != 1)}"


def scene_of(test: TestFacts) -> Scene:
    after = Phase.TEARDOWN
    steps = [call.callee for call in test.calls if type(call.callee) is not Mock and call.phase is not after]
    # A container may hand out a mock as the class that it stands for.
    has_stubs = bool(test.stubs) or any(callee.name in v.STUBBING for callee in steps[-w.MOST_STEPS :])
    size = test.size or test.site.shape.count("\0") + 1
    return Scene(len(steps), size // 2 if test.file.endswith(w.WORDY_LANGUAGES) else size, has_stubs)
