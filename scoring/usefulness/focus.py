"""Of the code that a test runs, which it is about. The rest builds its scene, or reads the outcome back."""

from scoring.common.words import Term, holds, stems, words
from scoring.facts.tests import TestFacts
from scoring.usefulness import vocabulary as v
from scoring.usefulness import weights as w
from scoring.usefulness.footprint import Footprint


def in_focus(run: list[Footprint], test: TestFacts) -> list[Footprint]:
    """What the test's own names spell out most fully, or else whatever does some work. The order is kept."""
    if len(run) < 2:
        return run
    title, suite = stems(test.title), stems(" ".join(test.suite[-1:]))
    fits = [_fit(stems(code.definition.name), title, suite) for code in run]
    if best := max(fits):
        return [code for code, fit in zip(run, fits, strict=True) if fit == best]
    return [code for code in run if not code.once(_is_incidental)] or run


def _fit(name: Term, title: Term, suite: Term) -> int:
    if holds(title, name) or holds(suite, name):
        return 1 + len(name)
    return len(name) > 1 and set(name) <= {*title, *suite}


def _is_incidental(code: Footprint) -> bool:
    verb = words(code.definition.name).partition(" ")[0]
    return code.is_plain or v.HOUSEKEEPING.within(verb) or (v.LOOKUPS.within(verb) and code.logic <= w.LOOKUP_BRANCHES)
