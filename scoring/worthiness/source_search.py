"""Tests that only search the text of the product's source."""

from scoring.facts.events import EQUALITIES, Check, Effect, Relation
from scoring.facts.origin import MOCK, PRODUCT
from scoring.facts.project import Project
from scoring.facts.tests import TestFacts
from scoring.facts.values import Result, Value, ancestry, constant, string_of
from scoring.report.prose import Prose, say
from scoring.worthiness import intent

_SEARCHES = (Relation.CONTAINS, Relation.MATCHES)
_ANSWERS = (Relation.TRUTHY, Relation.NULL, Relation.ABOVE, *EQUALITIES)


def search_of_source(test: TestFacts, project: Project) -> Prose | None:
    """A test that forbids some text, or that goes over many files, guards a convention."""
    checks = test.real_checks
    if test.is_black_box or not all(_searches(check, test, project) for check in checks):
        return None
    if any(map(_forbids, checks)) or intent.STRUCTURE.stated(test, suite=True):
        return None
    return say(
        "searches the product's source text, which proves nothing about what it does. Run the code and assert "
        "the outcome."
    )


def _forbids(check: Check) -> bool:
    return (check.negated != (check.relation is Relation.NULL)) or list(map(constant, check.expected)) == [False]


def _searches(check: Check, test: TestFacts, project: Project) -> bool:
    if check.relation not in (*_SEARCHES, *_ANSWERS) or check.repeated or check.origin & MOCK:
        return False
    if check.relation not in _SEARCHES and (check.origin & PRODUCT or any(one.origin for one in check.expected)):
        return False
    behind, idioms = ancestry(check.subject, limit=80), test.idioms
    made = [value for value in behind if type(value) is Result]
    if check.relation not in _SEARCHES and not any(intent.A_SEARCH.within(one.callee.name) for one in made):
        return False
    if any(idioms.reads_source.fullmatch(one.callee.path) or idioms.prints_function(one.callee) for one in made):
        return True
    reads = [one for one in made if idioms.reads_file.fullmatch(one.callee.path) or _was_read(one, test)]
    return bool(reads) and _is_source(behind, reads, test, project)


def _was_read(result: Result, test: TestFacts) -> bool:
    return Effect.READ_FILE in test.effects and any(
        call.effect is Effect.READ_FILE and call.order == result.order for call in test.calls
    )


def _is_source(behind: list[Value], reads: list[Result], test: TestFacts, project: Project) -> bool:
    # A file that the product wrote is its output, whatever language it is in.
    if any(call.callee.origin & PRODUCT and not call.effect and call.callee.package is None for call in test.calls):
        return False
    names = tuple(text.rpartition("/")[2] for text in filter(None, map(string_of, behind)) if project.language(text))
    is_kept = any(path.endswith(names) for name in names for path in project.files.named(name.partition(".")[0]))
    files = (file for read in reads for file in read.args[:1])
    return is_kept or any(file.name == test.idioms.own_file_member and file.package is None for file in files)
