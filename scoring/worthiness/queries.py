"""What several rules ask of a test."""

import re
from collections.abc import Sequence
from http import HTTPStatus

from scoring.facts.events import Call, Check
from scoring.facts.origin import MAYBE_PRODUCT, PRODUCT
from scoring.facts.project import Project
from scoring.facts.tests import TestFacts
from scoring.facts.values import Literal, Mock, Patch, Result, Value, chain, string_of
from scoring.repository.modules import Definition, is_support_path
from scoring.worthiness import intent

MOST_SUITES = 4


def to_product(calls: Sequence[Call]) -> list[Call]:
    return [call for call in calls if call.callee.origin & MAYBE_PRODUCT]


def body_call_behind(result: Result, test: TestFacts) -> Call | None:
    """None for what the set-up made."""
    return next((call for call in test.body_calls if call.order == result.order), None)


def is_smoke_test(test: TestFacts) -> bool:
    """It runs product code that could throw, and its title promises no more than that."""
    runs = any(not call.caught and (call.callee.origin & PRODUCT or call.effect) for call in test.body_calls)
    return runs and not intent.promises_an_outcome(test)


def key_got(result: Result) -> str | None:
    """`total` for `row.get("total")`, where that is no method of the product's."""
    is_a_look_up = result.callee.name == "get" and not result.callee.definition and len(result.args) == 1
    key = string_of(result.args[0]) if is_a_look_up else None
    return key if key and key.isidentifier() else None


def mock_behind(value: Value) -> Mock | None:
    """The mock that a value is, or was read from."""
    return next((link for link in chain(value) if type(link) is Mock), None)


def patch_behind(check: Check, test: TestFacts) -> Patch | None:
    mock = mock_behind(check.subject)
    return (mock.patch or next((patch for patch in test.patches if patch.mock is mock), None)) if mock else None


def status_in(value: Value) -> int | None:
    if type(value) is Literal:
        return value.value if isinstance(value.value, int) else None
    if numbered := re.match(r"HTTP_(\d{3})", value.name):
        return int(numbered[1])
    return HTTPStatus[value.name].value if value.name in HTTPStatus.__members__ else None


def stem(path: str) -> str:
    """What a file is named after: `Cart` for `Cart.test.tsx`, `Cart/index.tsx` and `Cart/tests/index.test.tsx`."""
    *folders, name = path.split("/")
    named = [name.partition(".")[0], *(folder for folder in reversed(folders) if "test" not in folder)]
    return next((one for one in named if one != "index"), "")


def suites_of(component: Definition, project: Project) -> list[TestFacts]:
    """The tests in files named after a component or its file, that reach it."""
    paths = project.remember(("suites of", component), lambda: _named_after(component, project))
    project.files.prefetch(paths)
    return [test for path in paths for test in project.tests(path) if component in test.reached]


def _named_after(component: Definition, project: Project) -> list[str]:
    folder, own = component.file.rpartition("/")[0], stem(component.file)
    named = [path for name in {component.name, own} for path in project.files.named(name)]
    named += [path for path in project.files.by_stem.get("index", ()) if path.startswith(folder) and stem(path) == own]
    return project.select_tests(path for path in set(named) if is_support_path(path))[:MOST_SUITES]
