"""Tests whose subject is a double that their own file declares."""

from scoring.facts.tests import TestFacts
from scoring.syntax.queries import declared_names
from scoring.worthiness.intent import A_DOUBLE


def tries_its_own_double(test: TestFacts) -> bool:
    """Where a package spans files, all its tests may use a double, so its authors may well mean to test it."""
    module, span = test.site.module, test.site.node
    if not module.language.packages_span_files or all(map(test.site.holds, test.own_logic)):
        return False
    variables = set(declared_names(test.function) if test.function else ())
    return any(map(A_DOUBLE.within, module.parsed.names(span.start, span.end, with_types=True) - variables))
