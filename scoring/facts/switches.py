"""What the code says about whether a test runs, and where it says so."""

from enum import auto

from scoring.common.classes import Numbered, record
from scoring.facts.site import Site
from scoring.syntax.nodes import Node


class Turn(Numbered):
    SKIP = auto()
    EXPECT_FAILURE = auto()
    FOCUS = auto()  # the file's other tests do not run


@record
class Switch:
    turn: Turn
    site: Site
    condition: Node | None = None  # one that it is handed, in the same file
    unless: bool = False  # it applies when the condition is false
    is_reached: bool = True  # false inside a branch, loop or callback of a running test
