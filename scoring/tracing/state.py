"""What the interpreter holds while it reads: what has happened, what it has seen, and where it is."""

from collections.abc import Sequence
from dataclasses import field
from enum import auto

from scoring.common.classes import Numbered, record
from scoring.facts.events import Call, Check, Guard, Phase, Stub, Unseen, Write
from scoring.facts.origin import WRITTEN, Origin
from scoring.facts.site import Site
from scoring.facts.switches import Switch
from scoring.facts.tests import Trait
from scoring.facts.values import Patch, Value
from scoring.syntax.nodes import Function, Node
from scoring.tracing.values import Scope

Variable = tuple[Function | None, str]  # with the function that declares it


class TooLong(Exception):
    """The test takes more steps to follow than it is given."""


class Mode(Numbered):
    LOADING = auto()  # one top-level declaration, when it is first needed; callbacks are not followed
    DECLARING = auto()  # the code around the tests
    TESTING = auto()


class Exit(Numbered):
    """How a statement leaves its block. One that goes on gives None."""

    RETURNS = auto()
    JUMPS = auto()
    RAISES = auto()


@record
class Log:
    """What has happened so far."""

    checks: list[Check] = field(default_factory=list)
    calls: list[Call] = field(default_factory=list)
    writes: list[Write] = field(default_factory=list)
    patches: list[Patch] = field(default_factory=list)
    stubs: list[Stub] = field(default_factory=list)
    gaps: list[Unseen] = field(default_factory=list)
    own_logic: list[Site] = field(default_factory=list)
    unresolved: dict[str, Unseen] = field(default_factory=dict)  # by import; unlike `gaps`, these check nothing
    traits: set[Trait] = field(default_factory=set)
    origin: Origin = WRITTEN
    order: int = 0
    steps: int = 0
    counts_assertions: bool = False
    switches: tuple[Switch, ...] = ()

    def copy(self) -> "Log":
        lists = self.checks[:], self.calls[:], self.writes[:], self.patches[:], self.stubs[:], self.gaps[:]
        others = self.own_logic[:], self.unresolved.copy(), self.traits.copy()
        return Log(*lists, *others, self.origin, self.order, self.steps, self.counts_assertions, self.switches)

    def possible_checks(self) -> int:
        """Grows whenever something may have been checked."""
        return len(self.checks) + len(self.gaps)


@record
class Seen:
    """What the interpreter has met, which tells how far its own knowledge of values can be trusted."""

    escaped: set[object] = field(default_factory=set)
    followed: set[Function] = field(default_factory=set)  # in a straight line, not as callbacks
    called_back: set[Function] = field(default_factory=set)
    plain_reads: set[Variable] = field(default_factory=set)  # variables read as literals
    aliases: set[frozenset[str]] = field(default_factory=set)  # `b = a`
    product: dict[Value, Phase] = field(default_factory=dict)  # values that lead to the product's definitions
    own_mocks: set[Value] = field(default_factory=set)  # made for this test alone, so rules may read them after it

    def copy(self) -> "Seen":
        """For a test that starts from here: no mock is its own yet, and it has named no product code."""
        return Seen(
            self.escaped.copy(),
            self.followed.copy(),
            self.called_back.copy(),
            self.plain_reads.copy(),
            set(self.aliases),
        )


@record
class Frame:
    function: Function
    call: Site
    anchor: Site | None  # the place in the test's own code that led here
    returned: list[Value]
    yielded: list[Value]
    deferred: Sequence[tuple[Scope, Node]] = ()


@record
class Position:
    """Where in the test's flow the interpreter is."""

    phase: Phase = Phase.SETUP
    frames: list[Frame] = field(default_factory=list)
    frames_around: int = 0  # how many of them were open when the body began, as a subtest's parent is
    guards: tuple[Guard, ...] = ()
    uncertainty: int = 0  # how many branches, loops and callbacks deep
    loops: int = 0
    callbacks: int = 0
    iterating: int = 0  # how many of those callbacks are only the body of a loop
    results_deep: int = 0  # inside what a callback returned, what one in there returned, and so on
    expecting_error: int = 0  # inside a block where a line may be there to raise
    doubting_error: int = 0  # how many of those are only the product's own blocks, which most often want none
    unreachable_from: Site | None = None
    is_self_contained: bool = False  # true from the start of the body until it takes something from outside
