"""Java's habits, for the rules."""

import re

from scoring.facts.idioms import NEVER, Idioms
from scoring.facts.values import Result, Value
from scoring.languages.java.packages import JDK
from scoring.languages.java.syntax.declarations import header_of
from scoring.languages.java.syntax.expressions import CONSTRUCTOR
from scoring.languages.typed.paraphrases import can_be_counted, listed
from scoring.repository.modules import Definition
from scoring.repository.repository import Repository
from scoring.syntax import nodes as n
from scoring.syntax.queries import dotted, holds

_TOOLS = (
    *("org.junit", "org.junit.jupiter.api", "junit.framework", "org.testng", "org.assertj.core.api", "org.hamcrest"),
    "org.mockito",
)
# A project's resources, services and settings can change what any other library does.
_STATELESS = (
    r"java\.(lang\.(?!Class|System|Thread|Runtime|Process|reflect|management)|math|time|util\.(?!Service|Resource|Prop|log))"
    r"|org\.(junit|testng|assertj|hamcrest|mockito|apache\.commons\.(lang|collections))|junit\.|com\.google\.(common|gson)"
    r"|com\.fasterxml"
)
_PARENT = re.compile(r"<parent>.*?</parent>", re.S)
_VERSION = re.compile(r"<version>\s*(\d+)")
_LISTS = ("java.util.List.of()", "java.util.Arrays.asList()")
_UNCHECKED = re.compile(
    r"java\.lang\.(Illegal(Argument|State)|NullPointer|\w*OutOfBounds|Unsupported\w+|NumberFormat)Ex"
)


def _spelt_out(value: Value) -> Value:
    if type(value) is Result and value.path in _LISTS and can_be_counted(value.args):
        return listed(value.args)
    return value


def _is_plain_class(cls: Definition, repository: Repository) -> bool:
    if type(cls.node) is not n.Class or any(dotted(base) != "Serializable" for base in cls.node.bases):
        return False
    made_by = cls.members[CONSTRUCTOR].node if CONSTRUCTOR in cls.members else None
    constructors = made_by.overloads or (made_by,) if type(made_by) is n.Function else ()
    return not any(holds(one, n.Call) for one in constructors)


def _is_enumeration(cls: Definition, repository: Repository) -> bool:
    return cls.module is not None and cls.node is not None and "enum" in header_of(cls.module.parsed, cls.node).words


def _is_written_out(method: Definition) -> bool:
    """What a record or Lombok supplies has no body that could be wrong."""
    if method.module is None or method.node is None:
        return False
    return method.module.source.data[method.node.end - 1] == ord("}")


def _is_in_a_stable_library(path: str, repository: Repository) -> bool:
    """A `pom.xml` above it names its sources, as a published one must, and its own version is 1 or more."""
    texts = (_PARENT.sub("", text) for text in repository.files.texts_above(path, "pom.xml"))
    versions = (_VERSION.search(text) for text in texts if "<connection>scm:" in text)
    return any(version and version[1] != "0" for version in versions)


IDIOMS = Idioms(
    runners=_TOOLS,
    pure_packages=(JDK, "org.hamcrest"),
    passive_packages=(JDK, *_TOOLS),
    file_systems=("java.nio.file.Files",),
    frameworks=("org.junit.runner", "org.junit.jupiter.api", "org.testng"),
    has_open_builtins=False,
    pins_constants=True,
    ambient=re.compile(rf"(?!{_STATELESS})[a-z]+\.\w"),
    standard_matcher=re.compile(r"assert|is|has|contains"),
    reads_private=re.compile(r"get(Declared)?Field|getInternalState|read(Declared)?Field"),
    failure_types=("AssertionError", "AssertionFailedError", "Throwable"),
    equality_methods=("equals",),
    locale_call=re.compile(r"NumberFormat\.get\w*Instance|DateTimeFormatter\.ofLocalized\w+"),
    entry_file=NEVER,
    lists_members=re.compile(r"[\w.]*(\.(values|valueOf)|\.[A-Z_\d]+\.(name|toString))$"),
    spelt_out=_spelt_out,
    library_bases=lambda cls: ("RuntimeException",) if _UNCHECKED.match(cls.path) else (),
    is_enumeration=_is_enumeration,
    is_in_a_stable_library=_is_in_a_stable_library,
    is_plain_class=_is_plain_class,
    may_deserve_a_test=_is_written_out,
    plain_fields=lambda cls, repository: (),
)
