"""The code behind a method that the tracer could not follow, because a framework or a factory stands between."""

import re
from collections.abc import Iterator, Sequence

from scoring.facts.events import Call
from scoring.facts.origin import MAYBE_PRODUCT
from scoring.facts.project import Project
from scoring.facts.tests import TestFacts
from scoring.facts.values import Member, Mock, Result, Value, chain
from scoring.repository.files import file_stem
from scoring.repository.modules import Definition, is_support_path
from scoring.syntax import nodes as n
from scoring.syntax.queries import last_name
from scoring.usefulness import vocabulary as v
from scoring.usefulness.clients import METHODS, PROCEDURES

MAX_NAMESAKES = 2
_TEST_AFFIX = re.compile(r"^test_|_test$|Tests?$")
_Known = dict[tuple[str, str], Definition | None]


def blind_calls(written: Sequence[Call]) -> list[Call]:
    """Of methods that may be the product's."""
    unseen = [call for call in written if call.definition is None and call.callee.origin & MAYBE_PRODUCT]
    return [
        call
        for call in unseen
        if type(call.callee) in (Member, Result) and not call.effect and call.callee.package in (None, "test")
    ]


def dispatched(blind: Sequence[Call], test: TestFacts, project: Project) -> dict[Definition, Call]:
    """The tests of one file call the same few methods, so each is looked for once."""
    known, found = project.about(test.file, "dispatched", _Known), {}
    for call in blind:
        key = (call.callee.path, call.args[0].name if call.args and type(call.args[0]) is Result else "")
        if key not in known:
            known[key] = _code_behind(call, test, project)
        if code := known[key]:
            found[code] = call
    return found


def _code_behind(call: Call, test: TestFacts, project: Project) -> Definition | None:
    links = list(chain(call.callee))
    if type(links[-1]) is Mock or call.callee.name in v.BUILT_IN_METHODS:
        return None
    found = _of_its_class(call, links, project)
    return found or (_by_its_name(links, test, project) if type(call.callee) is Member else None)


def _of_its_class(call: Call, links: list[Value], project: Project) -> Definition | None:
    """A method of a row that a framework returns, or of a view that is handed a request."""
    made = [link for link in links if type(link) is Result]
    # The class is at the start of the chain, or was handed to a container that builds it.
    for holder in [links[-1], *[link.args[0] for link in made if link.args]] if made else ():
        if (owner := holder.definition) and owner.is_class:
            member = _member_for(call, owner, project)
            if member and member.is_function:
                return member
    return None


def _member_for(call: Call, owner: Definition, project: Project) -> Definition | None:
    if call.args and (method := call.args[0].name[:-2].upper()) in METHODS:
        from scoring.usefulness.routes import serving

        return serving(owner, method, project)
    return project.member(owner, call.callee.name)


def _by_its_name(links: list[Value], test: TestFacts, project: Project) -> Definition | None:
    """`caller.invites.revoke()` is sought in the router's file, in one named `invites`, and in the test's namesake."""
    name, paths = links[0].name, namesakes(test, project)
    if type(links[1]) is Member:
        paths = _named(links[1].name, test.file, project) + paths
    if (root := links[-1].definition) and type(root.node) is n.Call:
        paths = [root.file, *paths]
    return next(filter(None, (member_in(path, name, project) for path in paths)), None)


def namesakes(test: TestFacts, project: Project) -> list[str]:
    """The source files that the test's file is named after."""
    stem = _TEST_AFFIX.sub("", file_stem(test.file))
    return _named(stem, test.file, project)


def _named(stem: str, near: str, project: Project) -> list[str]:
    def nearest() -> list[str]:
        folders, language = set(near.split("/")[:-1]), project.language(near)
        paths = (path for path in project.files.named(stem) if not is_support_path(path))
        paths = (path for path in paths if project.language(path) is language)
        return sorted(paths, key=lambda path: -len(folders.intersection(path.split("/"))))[:MAX_NAMESAKES]

    return project.about(near, ("namesakes", stem), nearest)


def member_in(path: str, name: str, project: Project) -> Definition | None:
    """A method of any class or object in a file, or a procedure of a router there."""

    def find() -> Definition | None:
        # Reading a file is cheap and parsing it is not.
        data = project.files.read(path)
        if not isinstance(data, bytes) or name.encode() not in data:
            return None
        members = (member for top in project.definitions(path) for member in _members(top))
        return next((member for member in members if member.name == name and _is_code(member)), None)

    return project.remember(("member in", path, name), find)


def _members(owner: Definition, depth: int = 0) -> Iterator[Definition]:
    node = owner.node
    if type(node) is n.Call and len(node.arguments) == 1 and type(node.arguments[0]) is n.Mapping:  # `router({...})`
        owner = Definition(owner.module, owner.file, owner.name, node.arguments[0], owner.statement, owner.owner)
    for member in owner.members.values():
        yield member
        if depth < 2:
            yield from _members(member, depth + 1)


def _is_code(member: Definition) -> bool:
    return member.is_function or (type(member.node) is n.Call and last_name(member.node.callee) in PROCEDURES)
