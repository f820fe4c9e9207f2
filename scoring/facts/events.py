"""What happens in a test: checks, calls, stubs and writes, and the gaps in what was seen of it."""

from collections.abc import Sequence
from enum import auto

from scoring.common.classes import Numbered, record
from scoring.facts.origin import Origin
from scoring.facts.site import Site
from scoring.facts.values import Mock, Value
from scoring.report import Edit, GapKind
from scoring.repository.modules import Definition


class Phase(Numbered):
    SETUP = auto()
    BODY = auto()
    TEARDOWN = auto()


class Relation(Numbered):
    """What a check says of its subject."""

    TRUTHY = auto()
    EQUAL = auto()
    SAME = auto()
    DEFINED = auto()  # is not undefined
    NULL = auto()
    CONTAINS = auto()
    WITHIN = auto()  # the subject is one of the expected values
    MATCHES = auto()
    ABOVE = auto()
    AT_LEAST = auto()
    BELOW = auto()
    AT_MOST = auto()
    INSTANCE = auto()
    HAS_MEMBER = auto()
    CALLED = auto()
    RAISES = auto()
    SNAPSHOT = auto()
    FAILS = auto()  # the test fails if it gets here
    FINDS = auto()  # a query, wait or action that throws when its target is absent
    TYPE = auto()  # read by a type checker
    OTHER = auto()


EQUALITIES = (Relation.EQUAL, Relation.SAME)


class Form(Numbered):
    """How a check is written."""

    ASSERTION = auto()
    THROW = auto()  # a `raise` of the test's own
    RUNNER_FAILURE = auto()  # it fails in a way that ordinary error handlers do not catch
    RECORDED = auto()  # its failure goes straight to the runner, whatever is caught
    CHAINED = auto()  # on to a request or a command, whose response it is about


class Flaw(Numbered):
    """Why a check does not count."""

    UNREACHABLE = auto()
    SWALLOWED = auto()
    ONLY_IN_CATCH = auto()
    AFTER_RAISE = auto()
    NO_MATCHER = auto()
    NOT_CALLED = auto()
    MISSPELT = auto()
    NOT_AWAITED = auto()
    IN_FOR_EACH = auto()
    IN_TIMER = auto()
    IN_THREAD = auto()
    IN_EMPTY_LOOP = auto()
    HALF_COMPARED = auto()
    NOT_ENTERED = auto()
    NEVER_CALLED = auto()
    VALUE_AS_MESSAGE = auto()
    DISCARDED_COMPARISON = auto()
    DISCARDED_QUERY = auto()
    DISCARDED_ANSWER = auto()
    RETURNED = auto()
    MISUSED = auto()  # in a way that only its library's model knows, and explains


class Certainty(Numbered):
    """Why a check holds whatever the product does."""

    LITERALS = auto()
    WRITTEN = auto()
    SELF = auto()
    TUPLE = auto()
    NEVER_NEGATIVE = auto()
    ALTERNATIVE = auto()
    FALLBACK = auto()
    NULL_IS_DEFINED = auto()
    PROMISE = auto()
    LOCATOR = auto()
    GENERATOR = auto()
    UNCALLED = auto()
    LIST = auto()
    TEXT = auto()
    BOOLEAN = auto()
    OPPOSITES = auto()
    TYPE_NAME = auto()
    NEVER_NULL = auto()
    WRAPPER = auto()
    STARTS_AS_NULL = auto()
    IN_PLACE = auto()
    ANSWERS = auto()
    NO_CONDITION = auto()
    IMPORTED = auto()
    ASKS_NOTHING = auto()
    MOCK = auto()
    CONTAINER = auto()
    REORDERED = auto()
    ELEMENT = auto()


class Effect(Numbered):
    """What a call does to the running system."""

    RENDER = auto()
    INTERACT = auto()
    BROWSER = auto()
    HTTP = auto()
    PROCESS = auto()
    READ_FILE = auto()


BLACK_BOX = frozenset({Effect.BROWSER, Effect.HTTP, Effect.PROCESS})


@record
class Guard:
    """A condition that a check stands behind."""

    condition: Value
    site: Site
    either_way: bool = False  # the other branch checks something too
    skips: bool = False  # one branch skips the test openly
    is_around_a_loop: bool = False  # and in none, so it is no filter


@record
class Check:
    relation: Relation
    negated: bool
    subject: Value
    expected: Sequence[Value]
    origin: Origin  # of all its values, at the time
    matcher: str  # as written
    site: Site
    subject_site: Site | None
    anchor: Site | None  # where in the test's own code it is reached; None in a hook or fixture
    phase: Phase
    order: int
    guards: tuple[Guard, ...]
    repeated: bool  # in a loop or a callback
    deferred: bool  # in a callback
    form: Form = Form.ASSERTION
    incidental: bool = False  # may be part of the scenery: a fake that throws, a check that is expected to fail
    certainty: Certainty | None = None
    flaw: Flaw | None = None
    flaw_site: Site | None = None  # the `return`, handler or call that causes the flaw
    fix: Edit | None = None
    misuse: str = ""  # follows "The check on line 3"; `{line}` is that of the cause, and `{}` quotes the check

    @property
    def direct(self) -> bool:
        """Written in the test itself."""
        return self.anchor is self.site

    @property
    def values(self) -> tuple[Value, ...]:
        return (self.subject, *self.expected)

    def spoil(self, flaw: Flaw, cause: Site | None = None) -> None:
        """The first flaw that is found stands."""
        if self.flaw is None:
            self.flaw, self.flaw_site = flaw, cause

    def spoil_by_misuse(self, why: str, cause: Site | None = None) -> None:
        if self.flaw is None:
            self.flaw, self.flaw_site, self.misuse = Flaw.MISUSED, cause, why


@record
class Call:
    """A call to code that is not followed: the product, a dependency, a mock or something unknown."""

    callee: Value
    definition: Definition | None
    args: Sequence[Value]
    keywords: dict[str, Value]
    given: Sequence[Value]  # both of those
    site: Site
    anchor: Site | None
    phase: Phase
    order: int
    effect: Effect | None
    deferred: bool = False  # in a callback
    conditional: bool = False  # in a callback, a branch or a loop
    may_raise: bool = False  # the test drops an error of its
    caught: bool = False  # whichever error that is


@record
class Stub:
    """A mock is told what to return or do."""

    mock: Mock
    told: Value
    phase: Phase


@record
class Write:
    """`holder.name = value`, on something that the test did not build itself."""

    holder: Value
    name: str
    value: Value
    order: int


@record
class Unseen:
    """A gap in what the engine saw. No rule fires across one, unless it declares that it tolerates it."""

    kind: GapKind
    subject: str  # the import, library, function or file
    site: Site
    in_set_up: bool  # neither the test's own code nor its tear-down leads to it
    in_callback: bool = False
