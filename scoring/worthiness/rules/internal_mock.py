"""A UI test leans on a stand-in for the project's own part, or a test spies on its unit's private parts."""

from collections.abc import Iterable, Iterator

from scoring.facts.events import Call, Effect, Phase, Relation
from scoring.facts.project import Project
from scoring.facts.tests import TestFacts
from scoring.facts.values import Mock, Patch, Value, ancestry
from scoring.report import Axis, Finding
from scoring.report.prose import say
from scoring.repository.code import CodeKind
from scoring.repository.modules import Definition
from scoring.syntax.nodes import Assign, Binding, Element, Literal
from scoring.syntax.queries import dotted, literal_of, name_of, walk
from scoring.worthiness.boundaries import is_boundary
from scoring.worthiness.intent import HOLDS_STATE
from scoring.worthiness.queries import mock_behind, patch_behind
from scoring.worthiness.rule import ALL_UNFOLLOWED_CODE, Context, Rule, always, finding

_SPIES = (
    "It spies on {}, a private part of the unit that it tests, so a refactoring breaks it. Assert what a caller sees."
)
_LEANS = (
    "It replaces the project's own {} and relies on the stand-in, so it still passes when the two no longer fit "
    "together. Use the real one, and mock only the network or other boundary beneath it."
)
_SHORTEST_MARKUP = 4  # characters


def _check(test: TestFacts, context: Context) -> Iterator[Finding]:
    causes = set()
    for patch in test.patches:
        if patch.target.definition is None:
            continue
        reason = _SPIES if _spies_on_private(patch, test) else _LEANS if _leans_on(patch, test, context) else None
        cause = f"mock {patch.site.file} {patch.holder.path} {'' if patch.whole_module else patch.name}"
        if reason and cause not in causes and not _is_an_edge(patch, context.project, reason is _SPIES):
            causes.add(cause)
            yield finding(test, patch.site, say(reason, patch.target.path), cause=cause)


def _is_an_edge(patch: Patch, project: Project, is_private: bool) -> bool:
    """A component or a store is the project's own, whatever it goes on to fetch or to save.

    A client's private parts are not all at the edge, so there only the part's own name and code tell.
    """
    part = patch.target.definition
    code = part and project.code(part)
    is_ours = code and (code.kind is CodeKind.COMPONENT or any(map(HOLDS_STATE.within, (patch.name, *code.calls[:1]))))
    return is_boundary(patch, project, through_code=not is_ours, by_its_place=not is_private)


def _spies_on_private(patch: Patch, test: TestFacts) -> bool:
    private = patch.target.definition
    if (
        not private
        or not private.is_function
        or not (test.idioms.private_name.match(patch.name) or private.is_declared_private)
    ):
        return False
    called = [call.definition for call in test.body_calls if call.definition]
    is_same_unit = any(other.file == private.file and other.owner is private.owner for other in called)
    is_same_unit |= any(patch.holder in call.callee.parts() for call in test.body_calls if call.definition)
    spied = (patch_behind(check, test) for check in test.live_checks if check.relation is Relation.CALLED)
    return is_same_unit and patch in spied


def _leans_on(patch: Patch, test: TestFacts, context: Context) -> bool:
    mock, part = patch.mock, patch.target.definition
    if Effect.RENDER not in test.effects or mock is None or part is None or not test.replaces(patch):
        return False
    renders = [call for call in test.calls if call.effect is Effect.RENDER]
    used = (context.project.references(call.definition)[0] for call in renders if call.definition)
    if not any(patch.target.definition in parts for parts in used):  # only its markup shows that it is met further down
        is_a_component = context.project.code(part).kind is CodeKind.COMPONENT
        is_below = any(call.definition for call in renders) and all(call.callee is not mock for call in test.calls)
        return is_a_component and is_below and _seeks_what_it_makes(mock, patch, test, renders)
    told = [stub.mock for stub in test.stubs if stub.phase is Phase.BODY]
    if mock in told or _seeks_what_it_makes(mock, patch, test, renders):
        return True
    watched = [mock_behind(one.subject) for one in test.real_checks if one.relation is Relation.CALLED]
    is_a_hook = bool(test.idioms.hook_name.match(patch.name))
    is_handed_out = any(_is_handed_out_by(patch, one, test) for one in (*told, *watched) if one)
    return is_a_hook and (is_handed_out or _sets_what_it_returns(patch, test))


def _sets_what_it_returns(hook: Patch, test: TestFacts) -> bool:
    """Its factory reads a variable, and the test assigns to that."""
    read = set(map(name_of, walk(hook.site.node)))
    assigned = (one for one in walk(test.site.node) if type(one) is Assign and one.binding is Binding.EXISTING)
    return any(dotted(one.target).partition(".")[0] in read - {""} for one in assigned)


def _written_for(hook: Patch) -> list[object]:
    """The literals of the file's variables that its factory reads, and of those that they are made from."""
    spans, seen, bindings = [hook.site.node], set[str](), hook.site.module.bindings
    for span in spans:
        names = set(map(name_of, walk(span))) - seen
        seen |= names
        declared = map(bindings.get, sorted(names))
        spans += [one.node for one in declared if isinstance(one, Definition) and one.node]
    return [node.value for node in walk(*spans[1:]) if type(node) is Literal and type(node.value) is str]


def _is_handed_out_by(hook: Patch, mock: Mock, test: TestFacts) -> bool:
    """As an action of a store is. The hook's factory names it, or the set-up has the hook return it."""
    site = hook.site
    returned = ancestry(*(stub.told for stub in test.stubs if stub.mock is hook.mock), limit=100)
    return mock in returned or mock.path in site.module.parsed.names(site.node.start, site.node.end)


def _seeks_what_it_makes(mock: Mock, patch: Patch, test: TestFacts, renders: list[Call]) -> bool:
    sought = _texts(value for check in test.live_checks for value in check.values)
    sought -= _texts(value for call in renders for value in call.keywords.values())
    made = mock.implementation.literals() if mock.implementation else []
    if test.idioms.hook_name.match(patch.name):
        return _returns_what_is_sought(mock, test, made, sought) or not sought.isdisjoint(_written_for(patch))
    tags = {literal_of(node.tag) for node in walk(patch.site.node) if type(node) is Element}  # which read as roles
    return any(
        text not in tags and isinstance(text, str) and len(text) >= _SHORTEST_MARKUP and text in sought for text in made
    )


def _texts(values: Iterable[Value]) -> set[str]:
    return {text for value in values for text in value.literals() if isinstance(text, str)}


def _returns_what_is_sought(hook: Mock, test: TestFacts, made: list[object], sought: set[str]) -> bool:
    """A hook that only returns idle functions is there to keep the component from crashing."""
    given = [stub.told for stub in test.stubs if stub.mock is hook] or [*filter(None, [hook.returns])]
    told = [*made, *(value for returned in given for value in returned.literals())]
    data = [value for value in told if value and not isinstance(value, bool)]
    return any(isinstance(value, int | float) or any(str(value) in text for text in sought) for value in data)


RULE = Rule(
    "internal-mock",
    Axis.HONESTY,
    "this test replaces part of what it tests",
    _check,
    ALL_UNFOLLOWED_CODE,
    only_advises=always,
)
