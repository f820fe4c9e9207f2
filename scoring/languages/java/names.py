"""What a simple name stands for. Methods and variables have names of their own, and either may be inherited."""

import re

from scoring.common.words import word_set
from scoring.facts.origin import UNKNOWN
from scoring.facts.values import External, Own, Unknown, Value
from scoring.languages.java import classes
from scoring.languages.java.packages import JDK
from scoring.languages.java.syntax.expressions import CONSTRUCTOR, NEW_ARRAY, SUPER, THIS
from scoring.repository.files import file_stem
from scoring.repository.language import Dependency, Located
from scoring.repository.modules import Definition, Imported
from scoring.repository.repository import Target
from scoring.syntax import nodes as n
from scoring.syntax.nodes import Binding, Node
from scoring.tracing import names
from scoring.tracing.interpreter import Interpreter, Modelled
from scoring.tracing.values import Instance, LocalClass, Scope

_OF_THE_LANGUAGE = re.compile(
    r"(Object|String(Builder|Buffer)?|CharSequence|Integer|Long|Short|Byte|Double|Float|Boolean|Character|Number|Math"
    r"|System|Thread(Local)?|Runnable|Class(Loader)?|Iterable|Comparable|AutoCloseable|Cloneable|Void|Enum|Runtime"
    r"|Process(Builder)?|Throwable|(Assertion|StackOverflow|OutOfMemory)?Error|(Runtime|Illegal(Argument|State)"
    r"|NullPointer|\w*IndexOutOfBounds|Arithmetic|ClassCast|NumberFormat|UnsupportedOperation|Interrupted|Security"
    r"|ClassNotFound)?Exception)$"
)
_ROOTS = word_set("java javax jakarta org com io net dev edu ch de software junit reactor okhttp3")
# Which of several packages that are imported whole has a name.
_HOMES = tuple(
    (re.compile(pattern), starts)
    for pattern, starts in (
        (r"assertThat|assertWith|catchThrowable|\w*SoftAssertions$", ("org.assertj", "com.google.common.truth")),
        (r"assert(?!That)|fail$|assume|Assert(ions)?$|Assum", ("org.junit", "junit", "org.testng")),
        (r"assertThat$|fail$|Assertions$", ("org.hamcrest", "org.junit", "org.assertj")),
        (
            r"mock|spy|when$|verify|do[A-Z]|will|given$|then$|inOrder|reset|lenient|never|times|any|eq$",
            ("org.mockito",),
        ),
        (r"MockMvc|MvcResult$|ResultActions$|WebTestClient$", ("org.springframework.test.web",)),
        (r"Mock|BDDMockito|Argument|InOrder", ("org.mockito",)),
        (r"ExpectedException$|ErrorCollector$|TemporaryFolder$", ("org.junit",)),
        (r"await$|Awaitility", ("org.awaitility",)),
        (r"given$|when$|get$|post$|put$|delete$|patch$", ("io.restassured",)),
        (r"status$|content$|jsonPath|header", ("org.springframework.test.web.servlet.result",)),
        (r"get$|post$|put$|delete$|patch$|multipart|status$|content$|jsonPath|header|print$", ("org.springframework",)),
        (r"\w*(List|Map|Set|Queue|Deque|Stream|Reader|Writer)$|Arrays|Collect|Optional|UUID|Date|Local|File", (JDK,)),
        (r"Atomic|Execut|\w*Future|TimeUnit|CountDown|Big|Duration|Instant|Iterator|Objects|Path|IOExc", (JDK,)),
    )
)
_OF_MATCHERS = ("org.hamcrest", "org.mockito", "org.assertj", "org.springframework", JDK, "org.junit", "org.testng")


def _enclosing(it: Interpreter) -> list[LocalClass]:
    scope: Scope | None = it.scope
    found = []
    while scope is not None:
        if type(held := scope.names.get(THIS)) is LocalClass and held.scope is scope:
            found.append(held)
        scope = scope.parent
    return found


def _holder_of_field(it: Interpreter, name: str) -> classes.Holder | None:
    """None for a local variable, and for a name that no class around has."""
    scope: Scope | None = it.scope
    while scope is not None and name not in scope.names:
        held = scope.names.get(THIS)
        if type(held) is LocalClass and classes.field_of(held, name):
            return classes.receiver_for(it, held)
        scope = scope.parent
    return None


def read(it: Interpreter, node: n.Name) -> Value:
    if node.name not in it.scope.names and (holder := _holder_of_field(it, node.name)):
        return classes.read_field(it, holder, node.name, node)
    value = names.read(it, node)
    if type(value) is Unknown and it.scope.holder(node.name) in (None, it.root(it.scope.module)):
        return _imported(it, node.name, is_method=False) or value
    return value


def assign(it: Interpreter, target: n.Name, value: Value, binding: Binding) -> None:
    if binding is not Binding.EXISTING:
        names.assign(it, target, value, binding)
    elif holder := _holder_of_field(it, target.name):
        classes.write_field(it, holder, target.name, value)
    elif it.scope.holder(target.name) is None:  # a field of a base that is not followed
        it.escape(value, it.touch(Unknown()).origin)
    else:
        names.assign(it, target, value, binding)


def method_named(it: Interpreter, node: n.Name) -> Value:
    name, around = node.name, _enclosing(it)
    for cls in around:
        if cls.declarer_of(name) and (found := classes.method_of(classes.receiver_for(it, cls), name)):
            return found
    if name == NEW_ARRAY:
        return External("make", "")
    if name == "getClass":
        return External("java.lang.Class.of", JDK)
    known = it.state(_Methods).of.setdefault(it.scope.module.path, {})
    if name not in known:
        known[name] = _imported(it, name, is_method=True)
    found = known[name]
    for cls in around:
        if found is None or any(type(base) is Own for base in cls.foreign_bases):
            inherited = _inherited(it, cls, name)
            if inherited is not None and (found is None or inherited.definition):
                return inherited
    return it.touch(found or _from_a_whole_import(it, name) or Unknown(name))


class _Methods:
    """Those that each file imports, and which library supplies a name where several are imported whole."""

    def __init__(self, it: Interpreter) -> None:
        self.of: dict[str, dict[str, Value | None]] = {}
        self.homes: dict[tuple[str, str, bool], Dependency | None] = {}


def _inherited(it: Interpreter, cls: LocalClass, name: str) -> Value | None:
    bases = cls.foreign_bases
    if any(base.path in ("junit.framework.TestCase", "org.junit.Assert") for base in bases):
        return External(f"junit.framework.Assert.{name}", "junit.framework") if re.match("assert|fail", name) else None
    is_own = any(type(base) is Own and it.repository.member(base.definition, name) for base in bases)
    if is_own or (bases and _from_a_whole_import(it, name, by_name_only=True) is None):
        return classes.from_foreign_base(it, classes.receiver_for(it, cls), name)
    return None


def _imported(it: Interpreter, name: str, is_method: bool) -> Value | None:
    """By its own import, or from a class of this repository whose static members are all imported."""
    module = it.scope.module
    specifiers = [one.module for one in module.imports if one.names[0][1] == name] if name in module.bindings else []
    if len(specifiers) > 1 and name == "assertThat":  # the models tell these apart by their arguments
        specifiers.sort(key=lambda one: one.startswith(("org.assertj", "org.hamcrest", "org.junit")))
    for specifier in specifiers:
        source = it.repository.locate(module, specifier)
        if isinstance(source, Dependency):
            return External(specifier, source.package)
        return _static_member(it, source, specifier, is_method) or Unknown(name, specifier=specifier)
    for specifier in module.stars:
        found = _static_member(it, it.repository.locate(module, specifier), specifier[:-1] + name, is_method)
        if found is not None:
            return found
    return None


def _static_member(it: Interpreter, source: Target, qualified: str, is_method: bool) -> Value | None:
    if not isinstance(source, Located):
        return None
    first = file_stem(source.path)
    rest = f".{qualified}.".rpartition(f".{first}.")[2].split(".")[:-1]
    found: Value | None = names.exported(it, source, first, first)
    for position, name in enumerate(rest, 1):
        if type(found) is Own:
            found = Own(member) if (member := it.repository.member(found.definition, name)) else None
        elif type(found) is not LocalClass:
            return None
        elif is_method and position == len(rest):
            found = classes.method_of(found, name)
        else:
            found = classes.read_field(it, found, name, n.Nothing(0, 0)) if classes.field_of(found, name) else None
    return found and it.touch(found)


def _from_a_whole_import(it: Interpreter, name: str, by_name_only: bool = False) -> Value | None:
    known, key = it.state(_Methods).homes, (it.scope.module.path, name, by_name_only)
    if key not in known:
        known[key] = _home_of(it, name, by_name_only)
    return (home := known[key]) and External(f"{home.path}.{name}", home.package)


def _home_of(it: Interpreter, name: str, by_name_only: bool) -> Dependency | None:
    module, is_member = it.scope.module, name[:1].islower()
    sources = [it.repository.locate(module, specifier) for specifier in module.stars]
    # Only a class has members, and only a class's name has a capital.
    libraries = [one for one in sources if isinstance(one, Dependency) and not (is_member and one.path.islower())]
    homes = [starts for pattern, starts in _HOMES if pattern.match(name)]
    home = next((one for starts in homes for one in libraries if one.package.startswith(starts)), None)
    # A class that no whole package supplies may be generated into the file's own.
    may_have_it = name.isupper() or any(one.path.islower() for one in libraries)
    is_clear = is_member or (may_have_it and None not in sources and len({one.package for one in libraries}) == 1)
    if home is None and is_clear and not by_name_only:
        home = min(libraries, key=_rank, default=None)
    return home


def _rank(library: Dependency) -> int:
    """A library without a model comes first, since a name that is taken for one of its own is a gap."""
    return next((rank for rank, start in enumerate(_OF_MATCHERS) if library.package.startswith(start)), -1)


def global_value(it: Interpreter, name: str) -> Value:
    if _OF_THE_LANGUAGE.match(name):
        return External(f"java.lang.{name}", JDK)
    if name == SUPER:
        return Super(path=SUPER)
    if found := _imported(it, name, is_method=False):
        return found
    if name in _ROOTS:
        return _Package(path=name)
    for cls in _enclosing(it):
        if cls.foreign_bases and (name[:1].islower() or any(type(base) is Own for base in cls.foreign_bases)):
            inherited = classes.from_foreign_base(it, classes.receiver_for(it, cls), name)
            if name[:1].islower() or inherited.definition:
                return inherited if type(inherited) is not External else Unknown(name)
    return (_from_a_whole_import(it, name) if name[:1].isupper() else None) or Unknown(name)


class _Package(Modelled):
    """The start of a class's full name."""

    def member(self, it: Interpreter, name: str, node: Node) -> Value:
        path = f"{self.path}.{name}"
        if not name[:1].isupper() or it.repository.resolver(it.module.language).is_project(path):
            return _Package(UNKNOWN, path)
        found = it.repository.imported(it.scope.module, Imported(path, name))
        return it.touch(
            names.value_of(it, found, name) if isinstance(found, Definition | Dependency) else Unknown(path)
        )


class Super(Modelled):
    def member(self, it: Interpreter, name: str, node: Node) -> Value:
        around = _enclosing(it)
        receiver = classes.receiver_for(it, around[0]) if around else None
        if type(receiver) is not Instance:
            return Unknown(name)
        found = classes.method_of(receiver, name, around[0].local_classes[1:])
        if found is None and name == CONSTRUCTOR:
            return External("java.lang.Object", JDK)
        return found or classes.from_foreign_base(it, receiver, name)
