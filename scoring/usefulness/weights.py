"""Every number that usefulness rests on. Points were fitted to model-labelled tests, and then rounded."""

from bisect import bisect_right
from typing import NamedTuple

# How much a topic's word counts, by where it stands. A path alone never reaches the bar.
IN_NAME = 3
IN_BODY = 1
IN_HELPER = 0.5
AS_HINT = 0.5
LEAST_SHARE = 0.08  # of the names in a body: below it, the topic is only touched in passing
WITH_CRYPTOGRAPHY = 2  # for a name that only hints at secrets
IN_PATH = 1
TOPIC_BAR = 3


class Weight(NamedTuple):
    """The points that a kind of case adds."""

    impact: float
    probability: float


USUAL_STEPS, MOST_STEPS = 8, 128
SMALLEST_CASE, USUAL_SIZE, LARGEST_CASE = 24, 64, 400
PER_DOUBLING_OF_STEPS = Weight(0.09, 0.16)
PER_DOUBLING_OF_SIZE = Weight(0.22, 0.32)

# Impact is a sum of points, starting from those of the level that the code suggests.
FOR_LEVEL = {2: 2.53, 3: 2.76, 4: 2.85, 5: 3.37}
IMPACT_FROM = (1.7, 2.6, 3.45, 4.0)  # the points at which levels 2, 3, 4 and 5 begin
MOST_LEVELS_LOST = 2

# So is probability.
ANY_CODE = 2.15
UNREAD_CODE = 2.58
HANDED_OVER = 1.7
PER_DOUBLING_OF_STATEMENTS, MOST_STATEMENTS = 0.07, 63
PER_DOUBLING_OF_BRANCHES, MOST_BRANCHES = 0.07, 31
HARD_LAYER = 0.2
BLACK_BOX_LEAST = 3
WORTH_TELLING = 0.15  # a reason leaves out lighter signs
PROBABILITY_FROM = (1.8, 2.3, 2.95, 4.35)

THEME_IN_TITLE = Weight(0.4, 0.0)
THEME = Weight(0.35, 0.0)
KEEPS_OUT = Weight(0.55, 0.2)
TURNS_AWAY = Weight(0.3, 0.0)
CHANGES = Weight(0.25, 0.1)
DECIDES = Weight(0.3, 0.25)
ALGORITHM = Weight(0.15, 0.2)
TANGLE = Weight(0.25, 0.2)
FROM_OUTSIDE = Weight(0.1, 0.3)
EDGE_CASE = Weight(-0.25, -0.1)
LOOKS = Weight(-0.4, -0.2)
MARKUP = Weight(-0.3, -0.1)
PERIPHERY = Weight(-0.45, -0.15)
DECLARED = Weight(-0.2, -0.2)

LOOP_AS_BRANCHES = 2
SMALL_HELPER_STATEMENTS = 3  # code this short, with no collaborators, is a small helper
MAIN_API_BRANCHES = 8  # an export of a library with this much logic is its main API
SMALL_CONSTRUCTOR_STATEMENTS = 12
LOOKUP_BRANCHES = 6  # with more, `get_…` works something out
CALCULATION_OPERATORS = 3
CALCULATION_BRANCHES = 3
INTRICATE_BRANCHES = 8
NEVER_SIMPLE_BRANCHES = 12


def level(points: float, bars: tuple[float, ...]) -> int:
    return 1 + bisect_right(bars, points)
