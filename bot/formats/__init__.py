"""The command line's output formats, one module each, with a `render(outcome)`."""

from collections.abc import Callable
from dataclasses import dataclass
from enum import StrEnum
from importlib import import_module
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from scoring.config import Config
    from scoring.report import Report, TestReport
    from scoring.snapshot import Snapshot


class Format(StrEnum):
    TEXT = "text"
    JSON = "json"
    VERDICTS = "verdicts"
    USEFULNESS = "usefulness"
    MARKDOWN = "markdown"
    SARIF = "sarif"
    GITHUB = "github"
    HTML = "html"
    PROMPT = "prompt"


@dataclass(frozen=True, slots=True)
class Scope:
    """What was audited, as a reader would name it."""

    paths: tuple[str, ...] = ()  # from the root; a folder ends with a slash
    rules: tuple[str, ...] = ()  # where only some were asked for
    options: tuple[str, ...] = ()  # those that choose the same findings again, in the working tree
    origin: Callable[[], tuple[str, str]] = lambda: ("", "")  # asks git for the repository's name and the revision


class BaselineTally(NamedTuple):
    known: int  # findings that the report leaves out
    gone: int  # entries that no longer have a finding


@dataclass(frozen=True, slots=True)
class Outcome:
    report: "Report"
    config: "Config"
    snapshot: "Snapshot"  # for the formats that show code
    since: str | None = None  # what the change was compared with; None for an audit of every test
    scope: Scope = Scope()
    whole: "Report | None" = None  # where options left part of it out of `report`
    baseline: BaselineTally | None = None

    @property
    def audited(self) -> "tuple[TestReport, ...]":
        """What totals and the compliance score are about."""
        return (self.whole or self.report).tests


def render(output_format: Format, outcome: Outcome, *, colour: bool = False) -> str:
    module = import_module(f"{__name__}.as_{output_format}")
    text: str = module.render(outcome, colour=colour) if output_format is Format.TEXT else module.render(outcome)
    return text
