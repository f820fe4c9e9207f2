"""Tests that only search the text of the product's source."""

import re

from scoring.facts.events import EQUALITIES, Check, Effect, Relation
from scoring.facts.origin import MOCK, PRODUCT, REAL
from scoring.facts.project import Project
from scoring.facts.tests import TestFacts
from scoring.facts.values import Member, Result, Value, ancestry, constant, is_computed_by, string_of
from scoring.report.prose import Prose, say
from scoring.repository.modules import is_support_path
from scoring.syntax.operators import Operator
from scoring.worthiness import intent
from scoring.worthiness.shapes import each_of

_SEARCHES = (Relation.CONTAINS, Relation.MATCHES)
_ANSWERS = (Relation.TRUTHY, Relation.NULL, Relation.ABOVE, Relation.AT_LEAST, *EQUALITIES)
_SEARCHES_CODE = say(
    "searches the product's source text, which proves nothing about what it does. Run the code and assert the outcome."
)
_A_BUILD = re.compile(r"(^|/)(dist|build|\.?out(put)?|\.next)(/|$)")


def search_of_source(test: TestFacts, project: Project) -> Prose | None:
    """A test that mostly forbids some text, or that goes over many files, guards a convention."""
    if test.is_black_box:
        return _SEARCHES_CODE if _searches_a_served_script(test, project) else None
    checks = [one for one in test.real_checks if not _only_gets_the_text(one, test)]
    if not checks or not all(_searches(one, test, project) or _finds_a_file(one, test, project) for one in checks):
        return None
    forbidden = sum(map(_forbids, checks))
    is_to_forbid = 2 * forbidden > len(checks) or (forbidden and intent.DENIES.within(test.title))
    if is_to_forbid or intent.STRUCTURE.stated(test, suite=bool(forbidden)):
        return None
    if all(_finds_a_file(one, test, project) for one in checks):
        return say("only finds a file of this repository, which proves nothing about what it holds. Use the file.")
    if not _searches_code(test, project):
        return say("searches the text of a file, which proves nothing about how that file is used. Use the file.")
    return _SEARCHES_CODE


def _only_gets_the_text(check: Check, test: TestFacts) -> bool:
    """That reading the file gave no error."""
    asked = check.subject
    is_of_a_call = check.relation is Relation.NULL and not check.negated and test.idioms.returns_errors
    return is_of_a_call and type(asked) is Member and type(asked.base) is Result and _was_read(asked.base, test)


def _searches_a_served_script(test: TestFacts, project: Project) -> bool:
    """Its one request is for a script that the repository keeps, and it only looks for texts in that."""
    requests = [call for call in test.body_calls if call.effect is Effect.HTTP and call.args]
    address = string_of(requests[0].args[0]) if len(requests) == 1 else None
    name = address.rpartition("/")[2] if address else ""
    if not project.language(name) or all(map(is_support_path, _kept_as(name, project))):
        return False
    searches = the_searches(test.real_checks, test)
    return bool(searches) and all(
        one.relation in _SEARCHES and not one.negated and "header" not in one.subject.path for one in searches
    )


def the_searches(checks: list[Check], test: TestFacts) -> list[Check]:
    return [one for one in checks if not one.subject.name.startswith("status") and not _only_gets_the_text(one, test)]


def _kept_as(name: str, project: Project) -> list[str]:
    """The repository's files of exactly this name."""
    return [path for path in project.files.named(name.partition(".")[0]) if f"/{path}".endswith(f"/{name}")]


def _searches_code(test: TestFacts, project: Project) -> bool:
    """As against settings or documents."""
    return any(_searches(one, test, project, only_code=True) for one in test.real_checks)


def _finds_a_file(check: Check, test: TestFacts, project: Project) -> bool:
    asked = check.subject
    if type(asked) is not Result or not test.idioms.finds_file.fullmatch(asked.callee.name) or check.origin & REAL:
        return False
    return not _runs_the_product(test) and _names_a_kept_file(ancestry(asked, limit=80), test, project, only_code=False)


def _forbids(check: Check) -> bool:
    return (check.negated != (check.relation is Relation.NULL)) or list(map(constant, check.expected)) == [False]


def _searches(check: Check, test: TestFacts, project: Project, only_code: bool = False) -> bool:
    if check.relation not in (*_SEARCHES, *_ANSWERS) or check.origin & MOCK:
        return False
    is_a_search = check.relation in _SEARCHES or (check.relation is Relation.TRUTHY and _has_either_text(check.subject))
    if not is_a_search and (check.origin & PRODUCT or any(one.origin for one in check.expected)):
        return False
    behind, idioms = ancestry(check.subject, limit=80), test.idioms
    made = [value for value in behind if type(value) is Result]
    if check.repeated and (len(each_of(next(iter(check.expected), check.subject))) < 2 or _are_many(behind)):
        return False
    if not is_a_search and not any(intent.A_SEARCH.within(one.callee.name) for one in made):
        return False
    if any(idioms.reads_source.fullmatch(one.callee.path) or idioms.prints_function(one.callee) for one in made):
        return True
    reads = [one for one in made if idioms.reads_file.fullmatch(one.callee.path) or _was_read(one, test)]
    if not reads or (_runs_the_product(test) and any(_is_made_in(one, test) for one in reads)):
        return False  # a file that the product wrote is its output
    files = (file for read in reads for file in read.args[:1])
    is_a_module = any(file.name == idioms.own_file_member and file.package is None for file in files)
    return is_a_module or _names_a_kept_file(behind, test, project, only_code)


def _are_many(behind: list[Value]) -> bool:
    return any(is_computed_by(value, Operator.ITEM) for value in behind)


def _has_either_text(answer: Value) -> bool:
    """`"a" in source or "b" in source`"""
    return is_computed_by(answer, Operator.OR) and all(is_computed_by(one, Operator.IN) for one in answer.parts())


def _is_made_in(result: Result, test: TestFacts) -> bool:
    """As against when its file loaded."""
    return any(call.callee is result.callee for call in test.calls)


def _was_read(result: Result, test: TestFacts) -> bool:
    return Effect.READ_FILE in test.effects and any(
        call.effect is Effect.READ_FILE and call.order == result.order for call in test.calls
    )


def _runs_the_product(test: TestFacts) -> bool:
    return any(call.callee.origin & PRODUCT and not call.effect and call.callee.package is None for call in test.calls)


def _names_a_kept_file(behind: list[Value], test: TestFacts, project: Project, only_code: bool) -> bool:
    texts = list(filter(None, map(string_of, behind)))
    if any(map(_A_BUILD.search, texts)):  # whose files are named after their sources
        return False
    names = [text.rpartition("/")[2] for text in texts]
    kept = [path for name in names if name for path in _kept_as(name, project)]
    if any(map(project.language, kept)):
        return True
    # With a process, a helper or a temporary folder about, the file may be a new one of the same name.
    is_idle = not (test.origin & REAL or any(intent.MAKES_FILES.within(one.path) for one in behind))
    writes = any(intent.MAKES_FILES.within(call.callee.name) for call in test.calls)
    return not only_code and is_idle and not writes and not all(map(is_support_path, kept))
