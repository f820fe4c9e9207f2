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


USUAL_STEPS, FEW_STEPS, MOST_STEPS = 8, 4, 128
SMALLEST_CASE, USUAL_SIZE, LARGEST_CASE = 24, 64, 400
PER_DOUBLING_OF_STEPS = Weight(0.1, 0.13)
PER_DOUBLING_OF_SIZE = Weight(0.21, 0.32)

# Impact is a sum of points, starting from those of the level that the code suggests.
FOR_LEVEL = {2: 2.35, 3: 2.67, 4: 2.7, 5: 3.05}
IMPACT_FROM = (1.7, 2.4, 3.2, 3.6)  # the points at which levels 2, 3, 4 and 5 begin
MOST_LEVELS_LOST = 2

# So is probability.
ANY_CODE = 2.12
UNREAD_CODE = 2.5
HANDED_OVER = 1.7
PER_DOUBLING_OF_STATEMENTS, MOST_STATEMENTS = 0.06, 63
PER_DOUBLING_OF_BRANCHES, MOST_BRANCHES = 0.04, 31
PER_DOUBLING_OF_LOOPS, MOST_LOOPS = 0.08, 7
HARD_LAYER = 0.15
BLACK_BOX_LEAST = 3
WORTH_TELLING = 0.15  # a reason leaves out lighter signs
PROBABILITY_FROM = (1.8, 2.3, 3.0, 4.35)

THEME_IN_TITLE = Weight(0.45, 0.05)
THEME = Weight(0.4, 0.05)
HINTED_THEME = Weight(0.2, 0.0)
KEEPS_OUT = Weight(0.55, 0.25)
TURNS_AWAY = Weight(0.35, 0.0)
CHANGES = Weight(0.25, 0.15)
DECIDES = Weight(0.2, 0.2)
ALGORITHM = Weight(0.15, 0.25)
TANGLE = Weight(0.35, 0.25)
FROM_OUTSIDE = Weight(0.1, 0.3)
INTEGRATION = Weight(0.0, 0.15)
REAL_DATA = Weight(0.15, 0.15)
SHARED_CHECKS = Weight(0.0, 0.2)
EDGE_CASE = Weight(-0.15, -0.1)
LOOKS = Weight(-0.3, -0.1)
LOGS = Weight(-0.5, -0.1)
MARKUP = Weight(-0.35, -0.2)
IDLE_SCREEN = Weight(-0.15, -0.2)
PERIPHERY = Weight(-0.45, -0.15)
LOOSE = Weight(-0.4, 0.0)
ONLY_BUILDS = Weight(-0.4, -0.15)
DECLARED = Weight(-0.2, -0.15)

LOOP_AS_BRANCHES = 2
SMALL_HELPER_STATEMENTS = 3  # code this short, with no collaborators, is a small helper
MAIN_API_BRANCHES = 8  # an export of a library with this much logic is its main API
SMALL_CONSTRUCTOR_STATEMENTS = 12
SMALL_UTILITY_BRANCHES = 4
LOOKUP_BRANCHES = 6  # with more, `get_…` works something out
SMALL_HOOK_BRANCHES = 3
CALCULATION_OPERATORS = 3
CALCULATION_BRANCHES = 3
INTRICATE_BRANCHES = 8
NEVER_SIMPLE_BRANCHES = 12
LONG_FLOW_ACTIONS = 6


def level(points: float, bars: tuple[float, ...]) -> int:
    return 1 + bisect_right(bars, points)
