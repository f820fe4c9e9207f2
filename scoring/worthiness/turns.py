"""Whether the same steps do something else for each test that runs them."""

from collections.abc import Iterator

from scoring.facts.project import Project
from scoring.facts.tests import TestFacts
from scoring.syntax import nodes as n
from scoring.syntax.nodes import Node
from scoring.syntax.queries import bound_names, declared_names, dotted, name_of, string_in, walk


def differs_each_turn(test: TestFacts, project: Project) -> bool:
    """It, or its set-up, reads the test's own name, or moves on something that nothing sets back, such as a counter."""
    code = {function: list(walk(function, into_functions=False)) for function in test.followed}
    nodes = [node for own in code.values() for node in own]
    read = (string_in(node) or dotted(node) for node in nodes if isinstance(node, n.Member | n.Literal))
    if any(map(test.idioms.names_the_test.search, read)):
        return True
    fresh = {name for function in code for name in declared_names(function)} - {"cls"}
    fresh |= {name for one in nodes if type(one) is n.Assign and not _builds_on_itself(one) for name in _set_by(one)}
    module = test.site.module
    named = project.about(test.file, "names", lambda: module.parsed.names(0, len(module.source.data)))
    for function, own in code.items():
        for holders in map(_holders, _moved_on(own, test)):
            # What a helper in another file counts is its own affair, unless it is a fixture.
            if fresh.isdisjoint(holders) and (function.decorators or not holders or holders[-1] in named):
                return True
    return False


def _builds_on_itself(step: n.Assign) -> bool:
    target = dotted(step.target)
    return step.value is not None and any(
        part is step.target or (target and dotted(part) == target) for part in walk(step.value, into_functions=False)
    )


def _set_by(step: n.Assign) -> list[str]:
    return [dotted(step.target), *bound_names(step.target)]


def _moved_on(code: list[Node], test: TestFacts) -> Iterator[Node]:
    for node in code:
        if type(node) is n.Assign and _builds_on_itself(node):
            yield node.target
        elif type(node) is n.Call and test.idioms.advances.search(dotted(node)):
            yield from [node.callee.base] if type(node.callee) is n.Member else node.arguments[:1]


def _holders(target: Node) -> list[str]:
    """`a.b` and `a`, for `a.b[c]`. None where it is read from a call or a class, which may outlive the test."""
    found = list[str]()
    while isinstance(target, n.Member | n.Index | n.Cast):
        if type(target) is n.Member and target.name == "__class__":
            return []
        found += filter(None, [dotted(target)])
        target = target.value if isinstance(target, n.Cast) else target.base
    return [*found, name_of(target)] if name_of(target) else []
