"""One test: how it is declared, and what it does."""

from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass, field
from enum import auto

from scoring.common.classes import Numbered, lazy
from scoring.facts.events import BLACK_BOX, Call, Check, Effect, Phase, Stub, Unseen, Write
from scoring.facts.idioms import Idioms
from scoring.facts.origin import PRODUCT, REAL, WRITTEN, Origin
from scoring.facts.site import Site
from scoring.facts.switches import Switch
from scoring.facts.values import Patch
from scoring.report import GapKind
from scoring.report.prose import Prose
from scoring.repository.modules import Definition
from scoring.syntax import nodes as n
from scoring.syntax.nodes import Node
from scoring.syntax.queries import bound_names, holds, name_of, walk


class Trait(Numbered):
    SKIPPED = auto()
    EXPECTS_FAILURE = auto()
    ON_REQUEST = auto()  # an ordinary run leaves it out, as it does a benchmark
    UNTRACED = auto()  # its code did not parse, or was too large to follow
    BORROWED = auto()  # its code stands in another file
    SHARED = auto()  # its code runs as several tests: inherited, or made by a function
    OVERRIDES = auto()  # it may replace an inherited test
    PARAMETRISED = auto()
    GENERATED = auto()  # a library draws its inputs, of which some may be meant to raise and others not
    NEVER_AWAITED = auto()  # it is asynchronous, and its runner is not
    TESTS_FRAMEWORK = auto()  # the product is the test framework, or becomes a part of it or of the language
    PRODUCT_RUNS_AROUND = auto()  # the code that declares it calls the product, or reads its files
    COUNTS_CHECKS = auto()  # it fails if too few of them run
    RECORDS_ERRORS = auto()  # it notes whether an error came, where a later check may look
    SHARES_STATE = auto()  # it uses an object that outlives it
    SET_UP_ONCE = auto()  # some of its set-up runs once for several tests, so each meets what the others left
    TAKES_FROM_OUTSIDE = auto()  # its body names more than its own locals, its file's functions and dependencies


_DOES_NOT_COUNT = (Trait.SKIPPED, Trait.EXPECTS_FAILURE, Trait.UNTRACED)


@dataclass(eq=False, repr=False)
class Declaration:
    """What is known of a test before its code is followed."""

    title: str
    full_name: str
    suite: tuple[str, ...]
    site: Site
    signal: str
    idioms: Idioms
    traits: set[Trait]
    code: Site | None = None  # its function, where that is written for this test
    shadowed_by: Site | None = None
    never_runs: tuple[Prose, Site] | None = None  # why else its runner leaves it out, and the place that shows it
    is_unheard: tuple[Prose, Site] | None = None  # likewise, why its failure would not fail the run
    copied_from: Sequence[str] = ()  # earlier files that share its names, and have its code
    context: Hashable = None  # equal for tests of one file that have the same set-up
    switches: tuple[Switch, ...] = ()  # conditional ones too, which leave the traits alone
    size: int = 0  # of its code, in nodes, where its signal counted them

    @property
    def file(self) -> str:
        return self.site.module.path

    @property
    def function(self) -> n.Function | None:
        return self.code.node if self.code and type(self.code.node) is n.Function else None

    @property
    def docstring(self) -> str:
        return self.function.code.docstring if self.function else ""

    @property
    def is_empty(self) -> bool:
        return self.function is not None and not self.function.body

    @property
    def counts(self) -> bool:
        """It runs, is meant to pass, and could be read."""
        return self.traits.isdisjoint(_DOES_NOT_COUNT)

    def has(self, *traits: Trait) -> bool:
        """Any of them."""
        return not self.traits.isdisjoint(traits)

    @lazy
    def states_types(self) -> bool:
        """It spells out types, so a type checker may be what judges it."""
        return any(map(_type_in, walk(self.site.node)))

    @lazy
    def has_markup(self) -> bool:
        return holds(self.site.node, n.Element)

    @lazy
    def discarded(self) -> set[Node]:
        """What stands on a line of its own, or goes to `_`."""
        statements = (one for node in walk(self.site.node) if type(node) is n.Block for one in node.statements)
        return {node.value if type(node) is n.Await else node for node in map(_unassigned, statements)}

    @property
    def reads_for_effect(self) -> bool:
        """A bare `module.name` or `table[key]` is there to raise when that is gone."""
        return any(isinstance(node, n.Member | n.Index) for node in self.discarded)

    @lazy
    def comments(self) -> list[tuple[int, str]]:
        """The line and text of each comment in the test, on its first and last lines, or directly above it."""
        module, first, last = self.site.module, self.site.line, self.site.end_line
        source, marker = module.source, module.language.line_comment
        indent = self.site.node.start - source.start_of(first)
        while source.line(first - 1).lstrip().startswith((marker, "/*", "*")):
            first -= 1
        # Where indentation ends a block, deeper comments below the last statement are still inside it.
        while module.language.empty_block and (below := source.line(last + 1))[: indent + 1].isspace():
            if not below.lstrip().startswith(marker):
                break
            last += 1
        found = module.parsed.comments(source.start_of(first), source.start_of(last + 1))
        return [(source.line_of(offset), text) for offset, text in found]


@dataclass(eq=False, repr=False)
class TestFacts(Declaration):
    """What the test does, with its hooks, fixtures and helpers, in order."""

    __test__ = False

    checks: Sequence[Check] = ()
    calls: Sequence[Call] = ()
    writes: Sequence[Write] = ()
    stubs: Sequence[Stub] = ()
    patches: list[Patch] = field(default_factory=list)
    gaps: list[Unseen] = field(default_factory=list)
    ambient_checks: Sequence[Check] = ()  # those that the runner's environment makes around every test
    own_logic: Sequence[Site] = ()  # functions of the test file that compute a value
    followed: Sequence[n.Function] = ()  # its own function, with its hooks, fixtures, helpers and callbacks
    reached: Sequence[Definition] = ()  # the product code that it names; the body's comes first
    origin: Origin = WRITTEN  # of everything that it touches
    # More gaps in its set-up. Finding them reads many files, so it waits until a rule would not tolerate them.
    find_extensions: Callable[["TestFacts"], list[Unseen]] = field(default=lambda test: [])
    # Whether its file has no way at all to reach the product. That takes a reading of the whole file, so it waits too.
    is_sealed: Callable[[], bool] = field(default=lambda: False)

    @lazy
    def live_checks(self) -> list[Check]:
        """The checks of the test's body that count."""
        body = Phase.BODY
        return [check for check in self.checks if check.flaw is None and check.phase is body and not check.incidental]

    @lazy
    def real_checks(self) -> list[Check]:
        """The same, less filler that is always true."""
        return [check for check in self.live_checks if check.certainty is None]

    @lazy
    def body_calls(self) -> list[Call]:
        body = Phase.BODY
        return [call for call in self.calls if call.phase is body]

    @lazy
    def effects(self) -> set[Effect]:
        return {call.effect for call in self.calls if call.effect}

    @lazy
    def is_black_box(self) -> bool:
        return not BLACK_BOX.isdisjoint(self.effects)

    @lazy
    def only_builds_records(self) -> bool:
        """All that it takes from the product is the layout of some data, in a language where that runs no code."""
        if not self.idioms.methodless_packages or not self.reached or self.origin & REAL != PRODUCT:
            return False
        others = (call for call in self.calls if call.definition is None or not call.definition.is_class)
        return all(one.top.is_class and not one.is_code for one in self.reached) and all(
            call.callee.package in self.idioms.methodless_packages for call in others
        )

    def leave_untraced(self, kind: GapKind, subject: str) -> None:
        self.traits.add(Trait.UNTRACED)
        self.gaps.insert(0, Unseen(kind, subject, self.site, in_set_up=False))

    def discards(self, call: Call) -> bool:
        return call.site.node in self.discarded

    def replaces(self, patch: Patch) -> bool:
        """A spy lets the real code run until it is told what to do."""
        mock = patch.mock
        return mock is None or not mock.passthrough or any(stub.mock is mock for stub in self.stubs)


def _type_in(node: Node) -> bool:
    return bool(
        (type(node) is n.Assign and node.annotation is not None)
        or (type(node) is n.Call and node.type_arguments is not None)
        or (type(node) is n.Call and len(node.arguments) == 2 and _is_only_a_type(node.arguments[1]))
        or (type(node) is n.Opaque and node.declared_type is not None)
    )


def _is_only_a_type(node: Node) -> bool:
    """`_ as Row`, with which a helper is told the type to expect."""
    return type(node) is n.Cast and name_of(node.value) == "_"


def _unassigned(node: Node) -> Node:
    goes_nowhere = type(node) is n.Assign and set(bound_names(node.target)) == {"_"}
    return node.children()[-1] if goes_nowhere else node
