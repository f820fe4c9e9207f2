"""Go's habits, for the rules."""

import re

from scoring.common.words import word_set
from scoring.facts.idioms import NEVER, Idioms
from scoring.languages.go.libraries.checkers import GOCHECK, QUICKTEST
from scoring.languages.go.libraries.ginkgo import GOMEGA
from scoring.languages.go.libraries.mocking import GOMOCK, TESTIFY_MOCK
from scoring.languages.go.libraries.testify import TESTIFY
from scoring.languages.go.syntax.declarations import UNDERLYING
from scoring.repository.modules import Definition
from scoring.repository.repository import Repository
from scoring.syntax import nodes as n

_PURE = word_set("bytes context errors fmt maps math regexp slices sort strconv strings sync time unicode")
_CALLED_UNSEEN = word_set("Error String Unwrap")  # the standard library relies on what these give
_CALLED_BY_LIBRARIES = _CALLED_UNSEEN | word_set("Equal Is As Format GoString Scan Read Write Lock Value")
_TOOLS = ("testing", GOCHECK, QUICKTEST, f"{TESTIFY}/assert", f"{TESTIFY}/require", TESTIFY_MOCK, GOMEGA, *GOMOCK)
_LATER_MAJOR = re.compile(r"^\W?module\s+\S+/v([2-9]|\d\d)\s*$", re.M)
_STATELESS = "|".join(
    (*_PURE, "assert", "gomega", "atomic", "json", "base64", "hex", "url", "cmp", "httptest", "io", "path", "filepath")
)


def _is_variable(declared: Definition) -> bool:
    return type(declared.statement) is n.Assign and declared.statement.annotation is not None


def _is_bare_record(cls: Definition, repository: Repository) -> bool:
    """A struct with no method that an assertion or one of the pure packages would call for itself."""
    has_hooks = any(repository.member(cls, name) for name in _CALLED_BY_LIBRARIES)
    return UNDERLYING not in cls.members and not has_hooks and not repository.bases(cls)


def _is_in_a_stable_library(path: str, repository: Repository) -> bool:
    """Only the path of a module past its first major version shows that."""
    return any(map(_LATER_MAJOR.search, repository.files.texts_above(path, "go.mod")))


IDIOMS = Idioms(
    runners=_TOOLS,
    pure_packages={*_PURE, GOMEGA},
    passive_packages={*_PURE, *_TOOLS},
    methodless_packages={"", *_PURE, *_TOOLS} - {"sort", "errors"},
    file_systems=("os", "path/filepath"),
    frameworks=(TESTIFY, GOMEGA, "github.com/onsi/ginkgo/v2", "go.uber.org/mock"),
    has_open_builtins=False,
    returns_errors=True,
    error_names=("err",),
    pins_constants=True,
    # A package's `init` can register itself with any other library, and a walk may be over the repository.
    ambient=re.compile(
        r"filepath\.(Walk|Glob)"
        rf"|(?!http\.(?!DefaultServeMux|Handle(Func)?\b)|({_STATELESS}|make\(\)|append\(\))(\.|$))\w+\."
    ),
    raises_on_failure=re.compile(r"(.*\.)?[Mm]ust[^.]*$"),
    standard_matcher=re.compile(r"[A-Z]"),
    equality_methods=("Equal",),
    locale_call=re.compile(r"^message\.NewPrinter"),
    entry_file=NEVER,
    is_reassigned=_is_variable,
    is_plain_class=lambda cls, repository: not repository.bases(cls) and _CALLED_UNSEEN.isdisjoint(cls.members),
    is_in_a_stable_library=_is_in_a_stable_library,
    is_bare_record=_is_bare_record,
    may_deserve_a_test=lambda accessor: True,
    plain_fields=lambda cls, repository: [name for name, member in cls.members.items() if not member.is_code],
)
