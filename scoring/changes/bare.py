"""The risky functions that a change adds or alters, and that no test reaches.

Reach is followed backwards by name, which errs towards finding a test. Where the search cannot be finished, or a
suite may drive the product from outside, nothing is said.
"""

import re
from collections.abc import Iterator, Sequence

from scoring.changes.search import code_like, words_in
from scoring.changes.sides import Sides, changed_definitions, text_of
from scoring.facts.origin import PRODUCT
from scoring.facts.project import Project
from scoring.facts.site import Site
from scoring.facts.tests import TestFacts
from scoring.report.changes import BareFunction
from scoring.report.scores import Risk, Severity
from scoring.repository.files import NOT_FETCHED
from scoring.repository.modules import Definition, Imported, Module, is_support_path
from scoring.syntax import nodes as n
from scoring.usefulness.assessment import assess
from scoring.usefulness.end_to_end import has_end_to_end_tests

MOST_RATED, MOST_FOLLOWED = 60, 10  # functions
MOST_USERS = 30  # files on the way from a function to its callers
MOST_READ, MOST_FETCHED = 3000, 100  # files of one language, in a repository that is searched whole
_NOT_SHIPPED = re.compile(r"(^|/)(examples?|samples?|demos?|docs?|scripts?|migrations?|benchmarks?|vendor|dist|build)/")
_FROM_OUTSIDE = re.compile(
    r"supertest|[tT]est_?[cC]lient|(API|Async)Client|\bclient\.(get|post|put|patch|delete)\(|\.inject\(|\bapp\.request\("
    r"|subprocess|child_process|execa|CliRunner|call_command|playwright|puppeteer|selenium|cypress|httptest|MockMvc"
    r"|exec\.Command|RestAssured|TestRestTemplate|localhost:|127\.0\.0\.1"
)


def bare_functions(sides: Sides) -> tuple[BareFunction, ...]:
    head = sides.head
    changes = [
        one for one in sides.sources if one.path and head.language(one.path) and not _NOT_SHIPPED.search(one.path)
    ]
    changed = [pair for change in changes for pair in changed_definitions(sides, change) if _is_product_code(pair[1])]
    if not changed or has_end_to_end_tests(head):
        return ()
    rated = [(_risk_of(new, head), old, new) for old, new in changed[:MOST_RATED]]
    risky = [one for one in rated if one[0].severity_level in (Severity.HIGH, Severity.CRITICAL)]
    risky.sort(key=lambda one: -one[0].raw_score)
    return tuple(
        BareFunction(new.file, new.full_name, new.line, risk, is_new=old is None)
        for risk, old, new in risky[:MOST_FOLLOWED]
        if not (old is None and _was_moved(new, sides)) and not _may_be_reached(new, old is None, sides)
    )


def _is_product_code(definition: Definition) -> bool:
    node = definition.node
    return (
        type(node) is n.Function
        and bool(node.body)
        and definition.module is not None
        and not definition.module.is_support
    )


def _was_moved(new: Definition, sides: Sides) -> bool:
    text = text_of(new)
    return any(text in sides.base.files.text(change.old_path or "") for change in sides.sources)


def _risk_of(definition: Definition, project: Project) -> Risk:
    """That of a test which would call it and do nothing else."""
    module, node = definition.module, definition.node
    assert module is not None and node is not None
    idioms = project.front_end(module).idioms
    test = TestFacts("", "", (), Site(module, node), "", idioms, set(), reached=[definition], origin=PRODUCT)
    return assess(test, project, (), lambda other: False)[1]


def _may_be_reached(function: Definition, is_new: bool, sides: Sides) -> bool:
    head, names = sides.head, set(_ways_in(function))
    # Only the change itself can name a function that it adds.
    touched = [one.path for one in sides.changes if one.path and head.language(one.path)]
    if is_new and names == {function.name} and len(touched) <= MOST_FETCHED:
        users = _users(head, touched, names, function)
        if users == set():
            return False
    paths = code_like(head, function.file)
    if len(paths) > (MOST_FETCHED + len(touched) if head.files.remote else MOST_READ):
        return True
    head.files.prefetch(paths)
    waiting = set(names)
    while waiting:
        users = _users(head, paths, waiting, function)
        if users is None or len(names) > MOST_USERS:
            return True
        waiting = users - names
        names |= users
    return names != {function.name} and _is_driven_from_outside(head)


def _ways_in(definition: Definition) -> Iterator[str]:
    """The names by which a test may come to it. A framework calls what is decorated, inherited or implied."""
    yield definition.name
    node, owner = definition.node, definition.owner
    is_decorated = bool(getattr(node, "decorators", None) or getattr(owner and owner.node, "decorators", None))
    is_implied = (
        definition.name.startswith("__") or definition.name in ("constructor", "main") or definition.name.isupper()
    )
    if owner and (is_decorated or is_implied or getattr(owner.node, "bases", None)):
        yield definition.top.name
    if (
        is_decorated
        or is_implied
        or not (definition.is_code or definition.is_class)
        or definition.name == _stem(definition.file)
    ):
        yield _stem(definition.file)
        yield "\0entry"


def _stem(path: str) -> str:
    *folders, name = path.split("/")
    stem = name.partition(".")[0]
    return re.split(r"\W", folders[-1] if folders and stem in ("index", "__init__") else stem)[-1]


def _users(project: Project, paths: Sequence[str], names: set[str], function: Definition) -> set[str] | None:
    """The names of what mentions these. None where a test does, or a file that could not be read."""
    found: set[str] = set()
    if any(project.files.read(path) is NOT_FETCHED for path in paths):
        return None
    for path in paths:
        if not words_in(project, path).isdisjoint(names):
            module = None if is_support_path(path) else project.module(path)
            if module is None or module.is_support:
                return None
            found.update(_users_in(module, names, function))
    return found


def _users_in(module: Module, names: set[str], function: Definition) -> Iterator[str]:
    mention = re.compile(rb"\b(?:%s)\b" % b"|".join(re.escape(name.encode()) for name in names))
    definitions = [one for one in module.bindings.values() if isinstance(one, Definition) and one.statement]
    yield from (
        local
        for local, one in module.bindings.items()
        if isinstance(one, Imported) and one.name in names and local != one.name
    )
    for match in mention.finditer(module.source.data):
        holder = _holder(definitions, match.start())
        if holder is None:
            statement = next((one for one in module.parsed.statements if one.start <= match.start() < one.end), None)
            if statement is not None and type(statement) is not n.Import:
                yield from (_stem(module.path), "\0entry")
        elif holder is not function and not _only_exports(holder):
            yield from _ways_in(holder)


def _only_exports(definition: Definition) -> bool:
    node = definition.node
    return type(node) is n.Name or (type(node) is n.Sequence and definition.name == "__all__")


def _holder(definitions: Sequence[Definition], offset: int) -> Definition | None:
    for one in definitions:
        if one.statement and one.statement.start <= offset < one.statement.end:
            return _holder(list(one.members.values()), offset) or one
    return None


def _is_driven_from_outside(project: Project) -> bool:
    tests = (path for path in project.files.paths if project.language(path) and is_support_path(path))
    return project.remember(
        "driven from outside", lambda: any(_FROM_OUTSIDE.search(project.files.text(path)) for path in tests)
    )
