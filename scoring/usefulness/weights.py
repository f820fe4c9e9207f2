"""The limits and borders that usefulness rests on. The fitted points are in `word_points.py`."""

from bisect import bisect_right

# How much a topic's word counts, by where it stands. A path alone never reaches the bar.
IN_NAME = 3
IN_BODY = 1
IN_HELPER = 0.5
AS_HINT = 0.5
LEAST_SHARE = 0.08  # of the names in a body: below it, the topic is only touched in passing
IN_PATH = 1
TOPIC_BAR = 3

USUAL_STEPS, MOST_STEPS = 8, 128
USUAL_WORDS, MOST_WORDS = 16, 128
SMALLEST_CASE, USUAL_SIZE, LARGEST_CASE = 24, 64, 400
USUAL_DOUBLINGS = (4.0, 2.5, 1.5)  # of statements, branches and collaborators, for code that cannot be read
MOST_STATEMENTS, MOST_BRANCHES, MOST_COLLABORATORS = 63, 31, 15

# The points at which levels 2, 3, 4 and 5 begin.
IMPACT_FROM = (1.5, 2.5, 3.5, 4.5)
PROBABILITY_FROM = (1.5, 2.5, 3.5, 5.0)
MOST_CARRIED = 0.35  # to the probability, of the points that the impact's level leaves out
MOST_LEVELS_LOST = 2
BLACK_BOX_LEAST = 3

# For words.
PARTS_OF_A_POINT = 100
FEWEST_WORDS = 4
MOST_FOR_CLAIMS = 0.75
CODE_BORNE_OUT_FROM, ROUTE_BORNE_OUT_FROM = 0.2, -0.6  # a name misleads more often than a route
WORTH_TELLING = 0.15

LOOP_AS_BRANCHES = 2
SMALL_HELPER_STATEMENTS = 3  # code this short, with no collaborators, is a small helper
SMALL_HELPER_STEPS = 3  # a test that takes more is about more than such a helper
MAIN_API_BRANCHES = 8  # an export of a library with this much logic is its main API
SMALL_CONSTRUCTOR_STATEMENTS = 12
LOOKUP_BRANCHES = 6  # with more, `get_…` works something out
CALCULATION_OPERATORS = 3
CALCULATION_BRANCHES = 3
INTRICATE_BRANCHES = 8


def level(points: float, bars: tuple[float, ...]) -> int:
    return 1 + bisect_right(bars, points)
