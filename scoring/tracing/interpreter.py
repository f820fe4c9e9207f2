"""The interpreter: it holds the state, and hands each node, member and call to the table that it was composed with."""

import re
from collections.abc import Callable, Collection, Hashable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import field
from fnmatch import fnmatchcase
from typing import Any, Protocol, TypeVar

from scoring.common.classes import record
from scoring.facts.events import Check, Effect, Flaw, Phase, Relation, Unseen
from scoring.facts.origin import AS_DATA, PRODUCT, WRITTEN, Origin
from scoring.facts.site import Site
from scoring.facts.values import Computed, Literal, Mock, Result, Unknown, Value
from scoring.report import GapKind
from scoring.repository.modules import Module
from scoring.repository.repository import Repository
from scoring.syntax import nodes as n
from scoring.syntax.nodes import Node
from scoring.syntax.queries import dotted
from scoring.tracing.state import Exit, Log, Mode, Position, Seen
from scoring.tracing.values import Invocation, LocalClass, Promise, Scope, identity, likeliest

T = TypeVar("T")
K = TypeVar("K")

Evaluate = Callable[["Interpreter", Any], Value]
Execute = Callable[["Interpreter", Any], Exit | None]
Bind = Callable[["Interpreter", Any, Value, n.Binding], None]
ReadMember = Callable[["Interpreter", Any, str, Node], Value]
Apply = Callable[["Interpreter", Invocation], Value]
Escape = Callable[["Interpreter", Any, Origin, Value | None], Origin]
# A library's model answers None to leave a call or a member as it would be without it.
CallModel = Callable[["Interpreter", Invocation], Value | None]
MemberModel = Callable[["Interpreter", Value, str, Node], Value | None]

_ABSENT = object()


class Modelled(Value):
    """An object that a library's model plays itself, such as what `expect(x)` returns."""

    __slots__ = ()

    def member(self, it: "Interpreter", name: str, node: Node) -> Value | None:
        return None

    def item(self, it: "Interpreter", node: Node) -> Value | None:
        """For a key that is not known."""
        return None

    def call(self, it: "Interpreter", call: Invocation) -> Value | None:
        return None

    def escape(self, it: "Interpreter") -> None:
        """It was handed to code that is not followed."""


@record
class Meaning:
    """What the library models say of one function."""

    models: Sequence[CallModel] = ()
    effect: Effect | None = None
    is_inert: bool = False  # it checks nothing
    only_reads: bool = False  # it leaves its arguments as they are
    answers: bool = False  # it gives a yes or a no, and does nothing else


class Libraries(Protocol):
    members: Mapping[str, MemberModel]

    def meaning(self, callee: Value) -> Meaning: ...


@record
class Tables:
    """What to do with each type of node, and with each type of value."""

    expressions: Mapping[type[Node], Evaluate] = field(default_factory=dict)
    statements: Mapping[type[Node], Execute] = field(default_factory=dict)
    patterns: Mapping[type[Node], Bind] = field(default_factory=dict)
    members: Mapping[type[Value], ReadMember] = field(default_factory=dict)  # `Value` stands for any other type
    calls: Mapping[type[Value], Apply] = field(default_factory=dict)
    escapes: Mapping[type[Value], Escape] = field(default_factory=dict)


@record
class Semantics:
    """How one language runs."""

    tables: Tables
    libraries: Libraries
    global_value: Callable[["Interpreter", str], Value]
    mutators: Collection[str]  # methods that change a built-in collection
    implicit_members: re.Pattern[str]  # methods that the language calls with no call to be seen
    receiver_name: str | None = None  # None where the receiver is a method's first parameter
    root_class: str | None = None
    any_error: Collection[str] = ()  # the types that make a handler catch every error
    import_errors: Collection[str] = ()  # those of an import that finds nothing
    lengths: Collection[str] = ()  # functions and members whose value is never negative
    class_method: str | None = None  # the decorator that makes a method receive its class
    read_hook: str | None = None  # the method that makes up any member which is asked for
    write_hook: str | None = None  # the method that takes over every assignment to a member
    descriptor_hook: str | None = None  # the method of a class's attribute that answers for it
    subclass_hook: str = ""  # the method of a class that is run for each subclass
    assert_word: str | None = None
    empty_is_true: bool = False
    entries_are_members: bool = False
    operators_are_calls: bool = False  # of a class's methods, which may change or call an operand
    has_block_scope: bool = False
    fail_throws: bool = False  # a bare `fail()` is an assertion like any other, and tells no runner
    may_inherit: Callable[[Value, str], bool] = lambda base, name: True  # a suite, that member of a library's class
    is_transparent: Callable[[Node], bool] = lambda decorator: False
    catches: Callable[[Sequence[Node], Check], bool] = lambda error_types, check: True
    configures_mock: Callable[["Interpreter", Mock, str, Value], bool] = lambda it, mock, name, value: False
    on_discard: Callable[["Interpreter", Value, Node], None] = lambda it, value, node: None
    may_finish_in_time: Callable[["Interpreter", Promise, Node], bool] = lambda it, promise, node: False


class Interpreter:
    """Reads the code of one test file."""

    def __init__(self, repository: Repository, module: Module, semantics: Semantics, tables: Tables) -> None:
        self.repository, self.module, self.semantics = repository, module, semantics
        self.expressions, self.statements, self.tables = tables.expressions, tables.statements, tables
        self.scope = Scope(module)
        self.mode = Mode.DECLARING
        self.test: Site | None = None
        self.log, self.seen, self.at = Log(), Seen(), Position()
        self.undo: list[tuple[Any, Any, Any]] = []
        self.roots = {module: self.scope}
        self.replaced: dict[str, dict[Hashable, Value]] = {}  # by a member's name, then by its holder
        self.replaced_modules: dict[Hashable, Modelled] = {}
        self.owners: dict[n.Function, LocalClass] = {}
        self.suite_functions: set[n.Function] = set()
        self._states: dict[object, Any] = {}

    def evaluate(self, node: Node) -> Value:
        return self.expressions[type(node)](self, node)

    def execute(self, node: Node) -> Exit | None:
        return self.statements[type(node)](self, node)

    def bind(self, pattern: Node, value: Value, binding: n.Binding) -> None:
        self.tables.patterns[type(pattern)](self, pattern, value, binding)

    def member(self, base: Value, name: str, node: Node) -> Value:
        if type(base) is Computed:
            base = likeliest(base)
        if name in self.replaced and (found := self._replacement(base, name)) is not None:
            return found
        readers = self.tables.members
        read = readers.get(type(base))
        if read is None and isinstance(base, Modelled) and (found := base.member(self, name, node)) is not None:
            return found
        model = self.semantics.libraries.members.get(name)
        if model is not None and (found := model(self, base, name, node)) is not None:
            return found
        return (read or readers[Value])(self, base, name, node)

    def _replacement(self, holder: Value, name: str) -> Value | None:
        """Of this very object's member, or of its class's."""
        cls = holder.instance_of if type(holder) is Result else None
        keys = [identity(holder), *((cls, (cls, "prototype")) if cls else ())]
        return next(filter(None, map(self.replaced[name].get, keys)), None)

    def apply(self, call: Invocation) -> Value:
        if type(call.callee) is Computed:
            call.callee = likeliest(call.callee)
        if self.repository.config.assertion_helpers and type(call.node) is n.Call:
            self._note_configured_assertion(call)
        calls = self.tables.calls
        return (calls.get(type(call.callee)) or calls[Value])(self, call)

    def _note_configured_assertion(self, call: Invocation) -> None:
        written = dotted(call.node)
        names = written, written.rpartition(".")[2]
        if any(fnmatchcase(name, glob) for glob in self.repository.config.assertion_helpers for name in names):
            self.note_check(Relation.OTHER, Unknown(), call.args, call.node, written)

    def escape(self, value: Value, origin: Origin, given: Value | None = None) -> Origin:
        """Hands a value to code that is not followed, which may change it or call it. Returns what came back."""
        if (escape := self.tables.escapes.get(type(value))) is not None:
            return escape(self, value, origin & AS_DATA, given)
        if isinstance(value, Modelled):
            value.escape(self)
        return WRITTEN

    def escape_all(self, values: Iterable[Value], origin: Origin, given: Value | None = None) -> Origin:
        came_back = WRITTEN
        for value in values:
            if type(value) is not Literal:
                came_back |= self.escape(value, origin, given)
        return came_back

    def site(self, node: Node) -> Site:
        return Site(self.scope.module, node)

    def in_test(self, node: Node) -> bool:
        test = self.test
        return test is not None and test.module is self.scope.module and test.node.start <= node.start < test.node.end

    def anchor(self, site: Site) -> Site | None:
        """The place in the test's own code that leads to this one."""
        test, node = self.test, site.node
        if test is None:
            return None
        if test.module is site.module and test.node.start <= node.start and node.end <= test.node.end:
            return site
        return self.at.frames[-1].anchor if self.at.frames else None

    def note_check(self, relation: Relation, subject: Value, expected: Sequence[Value], node: Node, word: str) -> Check:
        """A check as it stands, with no look into what it claims."""
        log, at, site, origin = self.log, self.at, Site(self.scope.module, node), subject.origin
        for value in expected:
            origin |= value.origin
        log.order += 1
        when = at.phase, log.order, at.guards, bool(at.loops or at.callbacks), at.callbacks > 0
        check = Check(relation, False, subject, expected, origin, word, site, None, self.anchor(site), *when)
        if at.unreachable_from is not None:
            check.spoil(Flaw.UNREACHABLE, at.unreachable_from)
        log.checks.append(check)
        return check

    def gap(self, kind: GapKind, subject: str, node: Node) -> None:
        """Something here was not seen, and may have done anything."""
        self.log.gaps.append(
            Unseen(kind, subject, self.site(node), self.at.phase is Phase.SETUP, self.at.callbacks > 0)
        )

    def touch(self, value: Value) -> Value:
        self.log.origin |= value.origin
        if value.origin & PRODUCT:
            self.seen.product[value] = self.at.phase
        return value

    def root(self, module: Module) -> Scope:
        if module not in self.roots:
            self.roots[module] = Scope(module)
        return self.roots[module]

    def state(self, kind: Callable[["Interpreter"], T]) -> T:
        """What a library's model keeps for this file."""
        if kind not in self._states:
            self._states[kind] = kind(self)
        found: T = self._states[kind]
        return found

    def put(self, table: dict[K, T], key: K, value: T) -> None:
        """Tests share their file's values, so every change is noted and undone after the test."""
        self.undo.append((table, key, table.get(key, _ABSENT)))
        table[key] = value

    def change(self, value: Value, attribute: str, new: object) -> None:
        if value not in self.seen.own_mocks:
            self.undo.append((value, attribute, getattr(value, attribute)))
        setattr(value, attribute, new)

    def undo_to(self, length: int) -> None:
        for holder, key, old in reversed(self.undo[length:]):
            if type(holder) is not dict:
                setattr(holder, key, old)
            elif old is _ABSENT:
                holder.pop(key, None)
            else:
                holder[key] = old
        del self.undo[length:]

    @contextmanager
    def aside(self, scope: Scope) -> Iterator[None]:
        """For code that runs when its module loads: it is no part of the test, and is not undone."""
        saved = self.scope, self.mode, self.test, self.log, self.seen, self.at, self.undo
        self.scope, self.mode, self.test, self.undo = scope, Mode.LOADING, None, []
        self.log, self.seen, self.at = Log(), Seen(), Position()
        try:
            yield
        finally:
            self.scope, self.mode, self.test, self.log, self.seen, self.at, self.undo = saved
