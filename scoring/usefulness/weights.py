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


class Breadth(NamedTuple):
    """The points for each doubling of a scene."""

    steps: float
    size: float
    stubbed_size: float


USUAL_STEPS, MOST_STEPS = 8, 128
SMALLEST_CASE, USUAL_SIZE, LARGEST_CASE = 24, 64, 400

# Impact is a sum of points, starting from those of the level that the code suggests.
FOR_LEVEL = {2: 2.45, 3: 2.8, 4: 3.15, 5: 3.55}
BREADTH_FOR_IMPACT = Breadth(0.05, 0.1, 0.3)
IMPACT_FROM = (0.0, 2.55, 3.4, 4.0)  # the points at which levels 2, 3, 4 and 5 begin

# So is probability.
ANY_CODE = 1.95
UNREAD_CODE = 2.5
PLAIN_CODE = 1.7
PER_DOUBLING_OF_STATEMENTS, MOST_STATEMENTS = 0.15, 63
BREADTH_FOR_PROBABILITY = Breadth(0.12, 0.2, 0.45)
PER_DOUBLING_OF_BRANCHES, MOST_BRANCHES = 0.02, 31
HARD_LAYER = 0.25
ARITHMETIC = 0.1
BLACK_BOX, BLACK_BOX_LEAST = 0.2, 3
AT_ONCE = 0.3  # the test itself starts calls side by side
UNDRIVEN = -0.45  # a test that only renders a component leaves its handlers alone
EARLY_EXIT = -0.05
PROBABILITY_FROM = (1.7, 2.4, 3.05, 4.35)

HINTED_THEME = Weight(0.1, 0.0)
THEME = Weight(0.45, 0.2)
THEME_IN_TITLE = Weight(0.6, 0.2)
GUARDS_A_THEME = Weight(0.35, 0.2)
KEEPS_OUT = Weight(0.8, 0.15)
LETS_IN = Weight(0.6, 0.2)
WHO_SEES = Weight(0.5, 0.0)
DECIDES = Weight(0.35, 0.0)
RULES_OUT = Weight(0.3, 0.0)
DELICATE = Weight(0.35, 0.0)
LOOKS = Weight(-0.4, -0.25)
EDGE_CASE = Weight(-0.3, -0.05)
PERIPHERY = Weight(-0.4, -0.1)
SCREEN = Weight(-0.2, 0.0)
ONLY_BUILDS = Weight(-0.2, -0.15)
INTEGRATION = Weight(0.15, 0.35)
WRITES = Weight(0.15, 0.0)

LOOP_AS_BRANCHES = 2
SMALL_HELPER_STATEMENTS = 3  # code this short, with no collaborators, is a small helper
MAIN_API_BRANCHES = 8  # an export of a library with this much logic is its main API
SMALL_CONSTRUCTOR_STATEMENTS = 12
SMALL_UTILITY_BRANCHES = 4
SMALL_HOOK_BRANCHES = 3
CALCULATION_OPERATORS = 3
CALCULATION_BRANCHES = 3
INTRICATE_BRANCHES = 8
NEVER_SIMPLE_BRANCHES = 12
LONG_FLOW_ACTIONS = 6


def level(points: float, bars: tuple[float, ...]) -> int:
    return 1 + bisect_right(bars, points)
