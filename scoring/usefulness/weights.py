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
WORDY_LANGUAGES = (".go",)  # every error and table row is spelt out, so a test's size counts half
PER_DOUBLING_OF_STEPS = Weight(0.07, 0.13)
PER_DOUBLING_OF_SIZE = Weight(0.24, 0.34)

# Impact is a sum of points, starting from those of the level that the code suggests.
FOR_LEVEL = {2: 2.56, 3: 2.82, 4: 3.08, 5: 3.4}
IMPACT_FROM = (2.0, 2.65, 3.5, 3.8)  # the points at which levels 2, 3, 4 and 5 begin
MOST_LEVELS_LOST = 2
SLIGHT_BELOW = -0.1

# So is probability.
ANY_CODE = 2.17
UNREAD_CODE = 2.5
PER_DOUBLING_OF_STATEMENTS, MOST_STATEMENTS = 0.08, 63
PER_DOUBLING_OF_BRANCHES, MOST_BRANCHES = 0.05, 31
PER_DOUBLING_OF_COLLABORATORS, MOST_COLLABORATORS = 0.04, 15
HARD_LAYER = 0.07
BLACK_BOX_LEAST = 3
WORTH_TELLING = 0.15  # a reason leaves out lighter signs
PROBABILITY_FROM = (1.85, 2.35, 2.75, 4.35)

KEEPS_OUT = Weight(0.5, 0.15)
FROM_OUTSIDE = Weight(0.0, 0.33)
SHARED_CHECKS = Weight(0.0, 0.2)
EDGE_CASE = Weight(-0.28, -0.13)
LOOKS = Weight(-0.25, -0.13)

# For the words of `word_points.py`.
PARTS_OF_A_POINT = 100
FEWEST_WORDS = 4
OWN_TITLE = 0.8  # beside the titles of the whole file
MOST_FOR_CLAIMS = 0.4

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
