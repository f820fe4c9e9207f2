"""Go's habits, for the rules."""

import re

from scoring.common.words import word_set
from scoring.facts.idioms import NEVER, Idioms
from scoring.languages.go.libraries.ginkgo import GOMEGA
from scoring.languages.go.libraries.mocking import GOMOCK, TESTIFY_MOCK
from scoring.languages.go.libraries.testify import TESTIFY
from scoring.repository.modules import Definition
from scoring.syntax import nodes as n

_PURE = word_set("bytes context errors fmt maps math regexp slices sort strconv strings sync time unicode")
_CALLED_UNSEEN = word_set("Error String Unwrap")  # the standard library relies on what these give
_TOOLS = ("testing", f"{TESTIFY}/assert", f"{TESTIFY}/require", TESTIFY_MOCK, GOMEGA, *GOMOCK)
_STATELESS = "|".join((*_PURE, "assert", "gomega", "atomic", "json", "base64", "hex", "url", "cmp", "httptest", "io"))


def _is_variable(declared: Definition) -> bool:
    return type(declared.statement) is n.Assign and declared.statement.annotation is not None


IDIOMS = Idioms(
    runners=_TOOLS,
    pure_packages={*_PURE, GOMEGA},
    passive_packages={*_PURE, *_TOOLS},
    file_systems=("os", "path/filepath"),
    frameworks=(TESTIFY, GOMEGA, "github.com/onsi/ginkgo/v2", "go.uber.org/mock"),
    has_open_builtins=False,
    # A package's `init` can register itself with any other library.
    ambient=re.compile(rf"(?!http\.(?!DefaultServeMux|Handle(Func)?\b)|({_STATELESS}|make\(\)|append\(\))(\.|$))\w+\."),
    standard_matcher=re.compile(r"[A-Z]"),
    equality_methods=("Equal",),
    entry_file=NEVER,
    is_reassigned=_is_variable,
    is_plain_class=lambda cls, repository: not repository.bases(cls) and _CALLED_UNSEEN.isdisjoint(cls.members),
    plain_fields=lambda cls, repository: [name for name, member in cls.members.items() if not member.is_code],
)
