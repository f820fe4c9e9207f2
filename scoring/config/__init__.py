"""A repository's `.github/testworth.yml`.

These are plain dataclasses, because importing pydantic takes longer than auditing a small change. `config_file`
validates a file against them, and reads each field's description and limits from its metadata.
"""

import re
from dataclasses import dataclass, field
from functools import cache
from typing import TYPE_CHECKING, Any, ClassVar, Literal

from scoring.config.risk_standard import DEFAULT_STANDARD, RiskStandard

if TYPE_CHECKING:
    from pathspec import GitIgnoreSpec

# Where the file may stand; the first that exists is the one that counts.
CONFIG_PATHS = (".github/testworth.yml", ".github/testworth.yaml")


@cache
def compile_globs(globs: tuple[str, ...]) -> "GitIgnoreSpec":
    from pathspec import GitIgnoreSpec

    return GitIgnoreSpec.from_lines(_as_meant(part) for glob in globs for part in re.split(r",\s+|,(?=\S*[*/])", glob))


def _as_meant(glob: str) -> str:
    """Forgives curly quotes, Windows' backslashes and a leading `./`, with which a glob would match nothing."""
    plain = re.sub(r"\\(?=[\w*.])", "/", glob.strip("\u2018\u2019\u201c\u201d"))
    return re.sub(r"^(!?)\./", r"\1/", plain)


def matches(globs: tuple[str, ...], path: str) -> bool:
    """Globs in the config read as in `.gitignore`."""
    return bool(globs) and compile_globs(globs).match_file(path)


def _about(description: str, **limits: int) -> dict[str, Any]:
    return {"description": description, **limits}


class Section:
    __pydantic_config__: ClassVar[dict[str, str]] = {"extra": "forbid"}


@dataclass(frozen=True)
class Tests(Section):
    """Which files are test files, beyond those that the repository's test runners would find."""

    __test__ = False

    include: tuple[str, ...] = field(default=(), metadata=_about("Globs of more test files, as in .gitignore."))
    ignore: tuple[str, ...] = field(default=(), metadata=_about("Globs of test files that are never audited."))


@dataclass(frozen=True)
class Worthiness(Section):
    """Where the keep, fix or delete audit applies."""

    paths: tuple[str, ...] = field(
        default=(), metadata=_about("Globs of the test files to judge. The others are only scored. Default: all.")
    )


@dataclass(frozen=True)
class Override(Section):
    """Rules turned on or off for some paths."""

    paths: tuple[str, ...] = field(metadata=_about("Globs of the test files that this override applies to."))
    rules: dict[str, bool] = field(metadata=_about("Rule ids, each on or off."))


@dataclass(frozen=True)
class UsefulnessSettings(Section):
    """What a low usefulness score leads to."""

    comment_below: int | None = field(
        default=None, metadata=_about("Ask for a review of each unprotected test that scores under this.", ge=1, le=26)
    )


@dataclass(frozen=True)
class BusinessPriority(Section):
    """A part of the product, and how much it matters."""

    name: str = field(metadata=_about("The name that scores cite."))
    impact: int = field(metadata=_about("From 1 (nobody notices) to 5 (money, security or data is lost).", ge=1, le=5))
    paths: tuple[str, ...] = field(default=(), metadata=_about("Globs of the source files that belong to it."))
    keywords: tuple[str, ...] = field(default=(), metadata=_about("Words that tie a requirement to it."))


@dataclass(frozen=True)
class Context(Section):
    """What the team knows about the product. It wins over what is read from the code."""

    business_priorities: tuple[BusinessPriority, ...] = field(
        default=(), metadata=_about("The parts of the product, each with its impact.")
    )
    related_functionalities: tuple[str, ...] = field(
        default=(), metadata=_about("Features that a requirement may touch.")
    )
    tech_stack: tuple[str, ...] = field(default=(), metadata=_about("The frameworks, databases and services in use."))
    stability: dict[str, Literal["stable", "unstable"]] = field(
        default_factory=dict, metadata=_about("Related functionalities, each stable or unstable.")
    )


@dataclass(frozen=True)
class Config(Section):
    """Settings for testworth in one repository. Every key is optional."""

    tests: Tests = Tests()
    worthiness: Worthiness = Worthiness()
    rules: dict[str, bool] = field(
        default_factory=dict, metadata=_about("Rule ids, each on or off. All run; on also makes advice a proposal.")
    )
    overrides: tuple[Override, ...] = field(
        default=(), metadata=_about("Rules turned on or off by path. The last override that matches wins.")
    )
    assertion_helpers: tuple[str, ...] = field(
        default=(), metadata=_about("Names of functions whose call counts as an assertion.")
    )
    boundaries: tuple[str, ...] = field(
        default=(), metadata=_about("The project's own wrappers of the outside world, which a test may mock.")
    )
    context: Context = field(default_factory=Context)
    risk_standard: RiskStandard = DEFAULT_STANDARD
    usefulness: UsefulnessSettings = UsefulnessSettings()
    max_comments: int = field(default=8, metadata=_about("The most inline comments in one review.", ge=0, le=50))
    gate: Literal["none", "confirmed", "answered"] = field(
        default="none",
        metadata=_about(
            "confirmed fails the check run while a confirmed finding is in the code; "
            "answered also holds it until every proposal has an answer."
        ),
    )
    allow_author: bool = field(
        default=True, metadata=_about("Whether an author with write access may decide on their own tests.")
    )
    judge: bool = field(
        default=False,
        metadata=_about("Send changed tests and the code under test to the language model that the operator set up."),
    )
    imports: dict[str, str] = field(
        default_factory=dict,
        metadata=_about("The starts of imports that testworth cannot place, each with the folder that it stands for."),
    )
    inert_libraries: tuple[str, ...] = field(
        default=(), metadata=_about("Names or globs of dependencies whose functions never check anything for a test.")
    )
    profile: Literal["default", "strict"] = field(
        default="default", metadata=_about("strict makes all advice a proposal.")
    )

    def enables(self, rule: str, path: str) -> bool:
        if self.worthiness.paths and not matches(self.worthiness.paths, path):
            return False
        return self.leaves_on(rule, path)

    def leaves_on(self, rule: str, path: str) -> bool:
        """By the switches alone. `worthiness.paths` does not narrow the rules about a change."""
        return self._setting(rule, path) is not False

    def insists_on(self, rule: str, path: str) -> bool:
        """Whether the rule's advice counts as a proposal."""
        return self.profile == "strict" or self._setting(rule, path) is True

    def _setting(self, rule: str, path: str) -> bool | None:
        for override in reversed(self.overrides):
            if rule in override.rules and matches(override.paths, path):
                return override.rules[rule]
        return self.rules.get(rule)
