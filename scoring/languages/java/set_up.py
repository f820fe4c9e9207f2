"""What JUnit and TestNG do with a test class before and after each test: injection, rules, extensions and hooks."""

import re
from collections.abc import Iterator

from scoring.common.classes import lazy
from scoring.common.words import word_set
from scoring.facts.events import Unseen
from scoring.facts.origin import HELPER, MAYBE_PRODUCT, PARAMETER, UNKNOWN, WRITTEN
from scoring.facts.site import Site
from scoring.facts.tests import Trait
from scoring.facts.values import Collection, Result, Unknown, Value
from scoring.languages.java import classes
from scoring.languages.java.collection import header, marks_of, methods_of
from scoring.languages.java.libraries.fluent import ASSERTJ, Soft
from scoring.languages.java.packages import JDK
from scoring.languages.java.syntax.declarations import FIELD
from scoring.report import GapKind
from scoring.repository.modules import Definition
from scoring.syntax import nodes as n
from scoring.syntax.queries import arguments_of, name_of, string_in, walk
from scoring.tracing import mocks
from scoring.tracing.classes import note_unlowered
from scoring.tracing.functions import follow
from scoring.tracing.interpreter import Interpreter
from scoring.tracing.values import Closure, Instance, Invocation, LocalClass, Scope, item_of

_BEFORE = ("BeforeAll", "BeforeClass", "BeforeTest", "BeforeEach", "Before", "BeforeMethod")
_AFTER = ("AfterEach", "After", "AfterMethod", "AfterAll", "AfterClass")
_MOCKS = word_set("Mock MockBean MockitoBean InjectMock")
_RULES = word_set("Rule ClassRule RegisterExtension")
_NAMES_EXTENSIONS = ("ExtendWith", "RunWith", "Listeners", "Extensions")
# Runners, extensions and rules that check nothing unless the test asks them to.
_IDLE = re.compile(
    r"(Spring\w*|Mockito\w*|Silent|Strict\w*|SoftAssertions\w*|JUnit4|Parameterized|Enclosed|JUnitParamsRunner|Theories"
    r"|OutputCapture\w*|TemporaryFolder|TestName|ExpectedException|ErrorCollector|JUnit\w*SoftAssertions|Assert|TestCase)$"
)
_HOMES_OF_IDLE_ANNOTATIONS = (
    "org.junit",
    "org.testng",
    "org.springframework",
    "org.mockito",
    "org.testcontainers",
    JDK,
    "lombok",
)
_STRICT = re.compile(r"MockitoExtension|MockitoJUnitRunner\.(class|Strict)")
_PLAIN_TYPES = (*classes.PRIMITIVES, "String", "Integer", "Long", "Double", "Boolean")
_NOWHERE = n.Nothing(0, 0)


def injected(it: Interpreter, scope: Scope, name: str, kind: str, marks: tuple[str, ...], text: str = "") -> Value:
    """A field or a parameter that the runner fills."""
    mark = next((one for one in marks if one in _MOCKS), None)
    if mark and "REAL_METHODS" not in text and not kind.startswith("Mocked") and not _is_own(it, scope, mark):
        return mocks.new_mock(it, name)
    return Soft(ASSERTJ) if kind.endswith("SoftAssertions") else classes.set_elsewhere(it, scope, kind)


def _is_own(it: Interpreter, scope: Scope, name: str) -> bool:
    return isinstance(it.repository.lookup(scope.module, name), Definition)


def arguments_for(it: Interpreter, method: Closure) -> list[Value]:
    function, found = method.function, list[Value]()
    rows = _rows_of(it, method) if function.parameters else None
    for parameter, written in zip(function.parameters, (function.code.parameter_types or "").split(","), strict=False):
        *marks, kind = written.split() or [""]
        if rows is not None and not marks and kind in _PLAIN_TYPES:
            found.append(it.touch(item_of(rows, origin=PARAMETER)))
        else:
            found.append(injected(it, method.scope, name_of(parameter), kind, tuple(marks)))
            found[-1].origin |= PARAMETER if type(found[-1]) is not Soft and not marks else WRITTEN
    return found


def _rows_of(it: Interpreter, method: Closure) -> Value | None:
    """Those that an annotation spells out, or that the method which it names lists."""
    marks = marks_of(method.function)
    written = next((marks[name] for name in ("ValueSource", "CsvSource") if name in marks), None)
    with it.aside(method.scope):
        if written is not None:
            return next((it.evaluate(one) for one in walk(written) if type(one) is n.Sequence), None)
        if "MethodSource" not in marks or type(method.receiver) is not Instance:
            return None
        name = string_in(next(iter(arguments_of(marks["MethodSource"])), None)) or method.function.name
        source = classes.method_of(method.receiver, name)
        listed = it.apply(Invocation(source, [], {}, _NOWHERE)) if source else None
    if type(listed) is not Result or listed.callee.package != JDK or listed.name not in ("of()", "asList()"):
        return None
    return Collection(n.Container.LIST, list(listed.args), {}, listed.origin | UNKNOWN)


def extension_gaps(it: Interpreter, scope: Scope, node: n.Function | n.Class) -> Iterator[Unseen]:
    """An annotation that is not known may bring an extension, and that may check anything."""
    for name, mark in marks_of(node).items():
        if name == "Test":
            continue
        if name in _NAMES_EXTENSIONS:
            named = [one.base for one in walk(*arguments_of(mark)) if type(one) is n.Member and one.name == "class"]
            unknown = [
                text for one in named if not _IDLE.match(text := Site(scope.module, one).text.rpartition(".")[2])
            ]
        else:
            home = classes.type_named(it, scope, name).package if name in scope.module.bindings else None
            is_idle = home.startswith(_HOMES_OF_IDLE_ANNOTATIONS) if home else _is_imported_whole(it, scope, name)
            unknown = [] if is_idle else [name]
        yield from (Unseen(GapKind.SET_UP, one, Site(scope.module, mark), True) for one in unknown)


def _is_imported_whole(it: Interpreter, scope: Scope, name: str) -> bool:
    is_own = name in scope.module.bindings or it.repository.lookup(scope.module, name)
    return not is_own and any(one.startswith(_HOMES_OF_IDLE_ANNOTATIONS) for one in scope.module.stars)


class Suite:
    """One instance of a test class."""

    def __init__(self, it: Interpreter, cls: LocalClass, outer: "Suite | None") -> None:
        self._it, self.cls, self.outer = it, cls, outer
        self.instance = Instance(cls, "this", WRITTEN, is_suite=True)
        if outer is not None:
            self.instance.fields[classes.OUTER] = outer.instance
        for holder in cls.local_classes:
            holder.is_suite = True

    @property
    def lineage(self) -> list["Suite"]:
        return [*self.outer.lineage, self] if self.outer else [self]

    @lazy
    def has_strict_stubs(self) -> bool:
        """Then a stub that the product never calls fails the test."""
        texts = [header(holder).text for suite in self.lineage for holder in suite.cls.local_classes]
        return any(map(_STRICT.search, texts)) and not any("LENIENT" in text or "WARN" in text for text in texts)

    @lazy
    def traits(self) -> set[Trait]:
        """Those of all its tests."""
        own, data = header(self.cls), self.cls.scope.module.source.data
        traits = self.outer.traits - {Trait.SHARED} if self.outer else set()
        if not own.words.isdisjoint(("abstract", "interface")):
            traits.add(Trait.SHARED)
        if "Parameterized" in own.text:
            traits.add(Trait.PARAMETRISED)
        is_nested = self.cls.scope.parent is not None and self.cls.scope.parent.parent is not None
        if is_nested and re.search(rf"\b{re.escape(self.cls.name)}\.class\b".encode(), data):
            traits.add(Trait.EXPECTS_FAILURE)  # a test of a runner or an extension runs it, and judges the outcome
        return traits

    @lazy
    def reads_test_names(self) -> bool:
        texts = [holder.scope.module.source.data for holder in self.cls.local_classes]
        return any(b"TestName" in text or b"TestInfo" in text for text in texts)

    @lazy
    def is_annotated(self) -> bool:
        marks = {name for suite in self.lineage for holder in suite.cls.local_classes for name in marks_of(holder.node)}
        return any(name.endswith(("Test", "Configuration", "Config")) for name in marks)

    def set_up(self) -> None:
        it, cls = self._it, self.cls
        it.log.origin |= cls.origin & (MAYBE_PRODUCT | HELPER) | (UNKNOWN if self.is_annotated else WRITTEN)
        for base in cls.foreign_bases:
            if base.package != JDK and not _IDLE.match(base.name):
                it.log.gaps.append(Unseen(GapKind.SET_UP, base.name, Site(cls.scope.module, cls.node), True))
        for holder in reversed(cls.local_classes):
            note_unlowered(it, holder)
            it.log.gaps += extension_gaps(it, holder.scope, holder.node)
            self._inject(holder)
        classes.initialise(it, self.instance, Invocation(cls, [], {}, _NOWHERE, Unknown()))
        for name in self._watched:
            it.escape(self.instance.fields.get(name) or Unknown(), WRITTEN)
        self._call(self._before)

    def tear_down(self) -> None:
        self._call(self._after)

    @lazy
    def _watched(self) -> list[str]:
        """Soft assertions that a rule or an extension reports."""
        fields = (field for holder in self.cls.local_classes for field in self._annotated_fields(holder))
        return [name for name, field, _, _ in fields if "Soft" in (field.annotation or "") and field.value]

    def _annotated_fields(self, holder: LocalClass) -> Iterator[tuple[str, n.Assign, tuple[str, ...], str]]:
        data = holder.scope.module.source.data
        for field in holder.node.body.statements:
            if type(field) is n.Assign and field.annotation and b"@" in data[field.start : field.target.start]:
                own = header(holder, field)
                yield name_of(field.target).removesuffix(FIELD), field, own.annotations, own.text

    def _inject(self, holder: LocalClass) -> None:
        it = self._it
        for name, field, marks, text in self._annotated_fields(holder):
            kind = field.annotation or ""
            if not _RULES.isdisjoint(marks) and not _IDLE.match(kind):
                it.log.gaps.append(Unseen(GapKind.SET_UP, kind, Site(holder.scope.module, field), True))
            if field.value is None and field.binding is n.Binding.FIELD:
                it.put(self.instance.fields, name, injected(it, holder.scope, name, kind, marks, text))

    @lazy
    def _before(self) -> list[Closure]:
        return self._hooks(_BEFORE, "setUp")

    @lazy
    def _after(self) -> list[Closure]:
        return self._hooks(_AFTER, "tearDown")

    def _hooks(self, names: tuple[str, ...], of_junit_3: str) -> list[Closure]:
        """Those of the bases first, each as the class overrides it."""
        found: dict[str, tuple[int, Closure]] = {}
        is_case = any(base.name == "TestCase" for base in self.cls.foreign_bases)
        for holder in reversed(self.cls.local_classes):
            for _, function in methods_of(holder):
                ranks = [names.index(mark) for mark in marks_of(function) if mark in names]
                overrides = function.name in found and not function.parameters
                if ranks or overrides or (is_case and function.name == of_junit_3):
                    found[function.name] = (
                        min(ranks, default=len(names)),
                        Closure(function, holder.scope, self.instance),
                    )
        return [hook for _, hook in sorted(found.values(), key=lambda pair: pair[0])]

    def _call(self, hooks: list[Closure]) -> None:
        for hook in hooks:
            follow(self._it, hook, Invocation(hook, arguments_for(self._it, hook), {}, hook.function))
