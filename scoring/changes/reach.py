"""Whether any test may come to a function.

Its callers are followed backwards by name, which errs towards finding a test. So does a search that cannot be finished.
"""

import re
from collections.abc import Iterator, Sequence

from scoring.changes.search import MOST_FETCHED, code_like, most_to_read, words_in
from scoring.changes.sides import Sides
from scoring.facts.project import Project
from scoring.repository.files import NOT_FETCHED, is_vendored
from scoring.repository.modules import Definition, Imported, Module, is_support_path
from scoring.syntax import nodes as n

MOST_CALLERS = 30  # names on the way from a function to the tests
_ENTRY = "\0"  # stands for a way in that no name in the repository leads to
_CALLED_BY_CONVENTION = re.compile(r"__\w+|[A-Z]+|constructor|main|init|handler|loader|load|action|middleware")
_FROM_OUTSIDE = re.compile(
    r"supertest|[tT]est_?[cC]lient|(API|Async)Client|\bclient\.(get|post|put|patch|delete)\(|\.inject\(|\bapp\.request\("
    r"|subprocess|child_process|execa|CliRunner|call_command|playwright|puppeteer|selenium|cypress|httptest|MockMvc"
    r"|exec\.Command|RestAssured|TestRestTemplate|localhost:|127\.0\.0\.1"
)


def may_be_reached(function: Definition, is_new: bool, sides: Sides) -> bool:
    head, own = sides.head, set(_ways_in(function))
    touched = [change.path for change in sides.changes if change.path and head.language(change.path)]
    # Only the change itself can name a function that it adds.
    if is_new and len(own) == 1 and len(touched) <= MOST_FETCHED and _callers(head, touched, own, function) == set():
        return False
    paths = _searched(head, function)
    if len(set(paths) - set(touched)) > most_to_read(head):
        return True
    names, waiting = set(own), own
    while waiting:
        callers = _callers(head, paths, waiting, function)
        if callers is None or len(names) > MOST_CALLERS:
            return True
        waiting = callers - names
        names |= callers
    tests = filter(is_support_path, paths)
    return len(names) > 1 and any(_FROM_OUTSIDE.search(head.files.text(path)) for path in tests)


def _searched(project: Project, function: Definition) -> list[str]:
    """The code in its language, and the tests in any, since those may drive the product from outside."""
    tests = (path for path in project.files.paths if project.language(path) and is_support_path(path))
    return sorted({*code_like(project, function.file), *(path for path in tests if not is_vendored(path))})


def _word(name: str) -> str:
    """Less the mark of a private member or a setter."""
    return re.split(r"[^\w$]", name)[-1].rpartition("$")[2]


def _ways_in(definition: Definition) -> Iterator[str]:
    """The names by which a test may come to it. A framework calls what is decorated, inherited or conventional."""
    name, holders = _word(definition.name), [one.node for one in (definition, definition.owner) if one]
    stem = _stem(definition.file)
    is_decorated = any(isinstance(node, n.Function | n.Class) and node.decorators for node in holders)
    is_implied = is_decorated or "[" in definition.name or bool(_CALLED_BY_CONVENTION.fullmatch(name))
    yield name
    if definition.owner:
        is_dispatched = definition.module is not None and b"getattr(" in definition.module.source.data
        if is_implied or is_dispatched or any(type(node) is n.Class and node.bases for node in holders):
            yield _word(definition.top.name)
    if is_implied or name == stem or not (definition.is_code or definition.is_class):
        yield from (stem, _ENTRY)


def _stem(path: str) -> str:
    *folders, name = path.split("/")
    stem = name.partition(".")[0]
    return _word(folders[-1] if folders and stem in ("index", "__init__") else stem)


def _callers(project: Project, paths: Sequence[str], names: set[str], function: Definition) -> set[str] | None:
    """The ways into what mentions these names. None where a test does, or a file could not be read."""
    project.files.prefetch(paths)
    if any(project.files.read(path) is NOT_FETCHED for path in paths):
        return None
    found: set[str] = set()
    for path in (path for path in paths if not words_in(project, path).isdisjoint(names)):
        module = None if is_support_path(path) else project.module(path)
        if module is None or module.is_support:
            return None
        found.update(_callers_in(module, names - {""}, function))
    return found


def _callers_in(module: Module, names: set[str], function: Definition) -> Iterator[str]:
    bindings = module.bindings.items()
    yield from (local for local, one in bindings if isinstance(one, Imported) and local != one.name in names)
    definitions = [one for _, one in bindings if isinstance(one, Definition)]
    for match in re.finditer(rb"\b(?:%s)\b" % "|".join(map(re.escape, names)).encode(), module.source.data):
        holder = _holder(definitions, match.start())
        if holder is None:
            around = (one for one in module.parsed.statements if one.start <= match.start() < one.end)
            yield from (_stem(module.path), _ENTRY) if any(type(one) is not n.Import for one in around) else ()
        elif type(holder.node) is n.Name:  # it is exported, perhaps under another name
            yield from {_word(holder.name)} - names
        elif holder is not function and holder.name != "__all__":
            yield from _ways_in(holder)


def _holder(definitions: Sequence[Definition], offset: int) -> Definition | None:
    """Go's methods stand outside their type's declaration."""
    for one in definitions:
        if member := _holder(list(one.members.values()), offset):
            return member
        if one.statement and one.statement.start <= offset < one.statement.end:
            return one
    return None
