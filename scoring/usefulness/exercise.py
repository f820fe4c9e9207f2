"""What a test exercises: the code under test, the routes that it drives, and what it gives them."""

import re
from collections import abc
from collections.abc import Container
from operator import attrgetter
from typing import NamedTuple

from scoring.common.classes import lazy
from scoring.facts.events import Call, Effect, Phase
from scoring.facts.origin import MOCK, PRODUCT, UNKNOWN
from scoring.facts.project import Project
from scoring.facts.tests import TestFacts, Trait
from scoring.facts.values import Member, Mock, Namespace, Value, ancestry, chain, string_of
from scoring.repository.code import Branch, CodeKind
from scoring.repository.modules import Definition, Module
from scoring.syntax.nodes import Class, Function
from scoring.syntax.queries import dotted
from scoring.usefulness import vocabulary as v
from scoring.usefulness.aim import acts_from_outside, aimed_requests, is_entrance, outcome_checks
from scoring.usefulness.clients import SIGNS_OF_GRAPHQL
from scoring.usefulness.dispatch import blind_calls, dispatched, namesakes
from scoring.usefulness.endpoints import labels_of, texts_in
from scoring.usefulness.expectation import Outcome, expectation_of
from scoring.usefulness.focus import in_focus
from scoring.usefulness.footprint import Footprint, Use, footprint
from scoring.usefulness.scene import Scene, scene_of

MAX_SUBJECTS = 6
MAX_HANDLERS = 3
MAX_CHECKS = 40
MAX_CALLS = 200
MAX_PAYLOAD = 200  # longer texts are documents


class _Signs(NamedTuple):
    """What a test file's text shows to be worth searching its tests for."""

    payloads: bool
    shared_payloads: bool  # in a constant of the file
    graphql: bool


class Exercise:
    def __init__(self, test: TestFacts, project: Project) -> None:
        self.test = test
        self.project = project
        checks = [check for check in test.checks if check.phase is Phase.BODY and not check.incidental][-MAX_CHECKS:]
        self.calls = test.body_calls[-MAX_CALLS:]
        self.written = [call for call in self.calls if call.anchor is call.site]  # in the test's own code
        self._signs = project.about(test.file, ("signs", test.site.module), lambda: _signs_in(test.site.module))
        self.requests = aimed_requests(test, checks, self._signs.graphql)
        self.is_black_box = bool(self.requests) or (test.is_black_box and acts_from_outside(test))
        if self.is_black_box:
            checks = outcome_checks(test, checks, self.requests)
        self.checks = checks
        self.expectation = expectation_of(checks, self.calls if Effect.HTTP in test.effects else ())
        self._blind = blind_calls(self.written)
        self._dispatched = dispatched(self._blind, test, project) if self._blind else {}
        self._calls_of: dict[Definition | None, list[Call]] = {}
        for call in self.calls:
            self._calls_of.setdefault(call.definition, []).append(call)
        for member, call in self._dispatched.items():
            self._calls_of.setdefault(member, [call])
        self._mocked = _mocked_by(test)

    @lazy
    def handlers(self) -> list[Footprint]:
        if not self.requests or any(map(_declares_route, self.calls)):
            return []
        from scoring.usefulness.handlers import handler_of

        # A request that only reads, beside one that writes, shows what that one did.
        last = sorted(self.requests[::-1][:MAX_HANDLERS], key=lambda request: not request.endpoint.writes)
        found = dict.fromkeys(handler_of(request.endpoint, self.project, self.test.file) for request in last)
        return in_focus([self._footprint(handler) for handler in found if handler], self.test)

    @lazy
    def subjects(self) -> list[Footprint]:
        """The code under test. What the test only builds its scene with counts when there is nothing else."""
        if Effect.BROWSER in self.test.effects:
            return self.handlers
        named = [found for found in dict.fromkeys((*self._dispatched, *self.test.reached)) if found not in self._mocked]
        if not self.is_black_box and len(named) < 2 and all(map(self._calls_of.__contains__, named)):
            return list(map(self._footprint, named))
        if self.handlers:
            return self.handlers  # what else the test calls only prepares data or reads it back
        checked = {link.definition for check in self.checks for link in chain(check.subject)}
        if self.is_black_box:
            chosen = self._beside_its_requests(named, checked)
        else:
            chosen = self._acting(named, checked) or self._likeliest(named, checked)
        # A test arranges before it acts, so what it calls last comes first.
        chosen.sort(key=lambda found: -self._calls_of[found][-1].order if found in self._calls_of else 0)
        return in_focus(list(map(self._footprint, chosen[:MAX_SUBJECTS])), self.test)

    @lazy
    def scene(self) -> Scene:
        return scene_of(self.test)

    @lazy
    def has_real_data(self) -> bool:
        """It stores rows through the product's own models or database, and no mock stands in for them."""
        own = [call.callee for call in self.test.calls if call.callee.origin & PRODUCT]
        own = [callee for callee in own if v.SEEDS.within(callee.name) and not isinstance(callee, Mock)]
        return any(v.STORES.within(callee.path) or _is_called_on_a_class(callee) for callee in own)

    @property
    def only_reads(self) -> bool:
        return bool(self.requests) and all(request.endpoint.method == "GET" for request in self.requests)

    @property
    def is_about_an_interface(self) -> bool:
        return bool(self.subjects) and all(subject.is_interface for subject in self.subjects)

    @lazy
    def _own_calls(self) -> set[Definition | None]:
        written = {call.definition for call in self.calls if call.site.module is self.test.site.module}
        return written.union(self._dispatched)

    def _acting(self, named: list[Definition], checked: Container[Definition | None]) -> list[Definition]:
        acting = [found for found in named if found in self._calls_of and not found.is_class]
        aimed = [found for found in acting if found in checked or found in self._own_calls]
        if len(aimed) > 1:
            # Beside the file that the test is named after, other code only builds its input.
            homes = namesakes(self.test, self.project)
            if any(found.file in homes for found in aimed):
                aimed = [found for found in aimed if found.file in homes or found in checked]
        return aimed or self._last_acting(acting)

    def _beside_its_requests(self, named: list[Definition], checked: Container[Definition | None]) -> list[Definition]:
        sent = ancestry(*[value for request in self.requests for value in request.call.given], limit=60)
        named = [found for found in named if not v.SCENERY.within(found.name) and found.name != "save"]
        named = [found for found in named if all(value.definition is not found for value in sent)]
        beside = [found for found in self._acting(named, checked) if found in self._own_calls]
        return [found for found in beside if not v.LOOKUPS.within(found.name)]

    def _last_acting(self, acting: list[Definition]) -> list[Definition]:
        """Of the helpers that call the product, the earlier ones set the scene."""
        calls = [(call, found) for found in acting for call in self._calls_of[found]]
        last = max((call for call, _ in calls), key=attrgetter("order"), default=None)
        return list(dict.fromkeys(found for call, found in calls if last and call.anchor is last.anchor))

    def _likeliest(self, named: list[Definition], checked: Container[Definition | None]) -> list[Definition]:
        """Where it calls no function of the product's."""
        # What a fixture fetches a model or a row with says nothing of the test.
        set_up = [found for found in named if not v.LOOKUPS.within(found.name) or found.name in self.test.site.text]
        return (
            [found for found in named if found in checked]
            or [found for found in named if found in self._calls_of]
            or [found for found in set_up if found.is_function]
            or [found for found in set_up if not self._is_only_an_argument(found)]
        )

    def _is_only_an_argument(self, found: Definition) -> bool:
        is_constant = self.project.code(found.top).kind is CodeKind.CONSTANT
        return is_constant and any(call.callee.origin & UNKNOWN for call in self.calls)

    def _footprint(self, definition: Definition) -> Footprint:
        found = footprint(definition, self.project)
        is_whole = not self._mocked or all(map(self.is_real, found.delegates))
        return found if is_whole else footprint(definition, self.project, alone=True)

    @lazy
    def meant_for(self) -> list[Footprint]:
        """The code that a test which reaches none stands in for: the subject that it mocks, or that it copies."""
        found = [self._replaced_by(call.callee) for call in self.calls if isinstance(call.callee, Mock)]
        copies = {site.node.name for site in self.test.own_logic if type(site.node) is Function} - {""}
        for path in namesakes(self.test, self.project) if copies else ():
            module = self.project.module(path)
            if module and not module.is_support:
                found += [original for original in self.project.definitions(path) if original.name in copies]
        return [footprint(definition, self.project) for definition in filter(None, dict.fromkeys(found))][:MAX_SUBJECTS]

    def _replaced_by(self, mock: Mock) -> Definition | None:
        if mock.parent is None:
            return mock.patch.target.definition if mock.patch else None
        holder = self._replaced_by(mock.parent)
        return holder and self.project.member(holder, mock.name)

    def unmocked(self, uses: dict[str, Use]) -> abc.Collection[str]:
        return [name for name, use in uses.items() if self.is_real(use)] if self._mocked else uses.keys()

    def is_real(self, use: Use) -> bool:
        return self._mocked.isdisjoint((use.file, use.specifier, *use.name.split(".")))

    @lazy
    def actions(self) -> list[str]:
        """What a user does on the screen. A helper that signs in only prepares, unless that is all that happens."""
        if not self.steps:
            return []
        aimed = [label for label, is_own in self.steps if is_own or not is_entrance(label)]
        goes_elsewhere = any(not is_entrance(str(request.endpoint)) for request in self.requests)
        return aimed if aimed or goes_elsewhere else [label for label, _ in self.steps]

    @lazy
    def steps(self) -> list[tuple[str, bool]]:
        """Each action by the words of its target, and whether the test's own code takes it."""
        found = []
        for call in self.calls if self.test.effects else ():
            if call.effect is Effect.INTERACT or (
                call.effect is Effect.BROWSER and v.USER_ACTIONS.within(call.callee.name)
            ):
                # What is typed is data; where it is typed says what the action is.
                names_target = call.effect is Effect.INTERACT or len(call.args) > 1 or call.callee.name == "click"
                label = " ".join(labels_of(call.callee, *call.args[:names_target]))[:MAX_PAYLOAD]
                is_own = self.test.site.holds(call.site)
                # A page object's method names the action better than its selectors do.
                helper = dotted(call.anchor.node) if call.anchor and not is_own else ""
                found.append((f"{helper} {label}".strip(), is_own))
        return found

    @lazy
    def sought_texts(self) -> frozenset[str]:
        """What its checks look for on the screen."""
        return frozenset(text for check in self.checks for text in labels_of(*check.values))

    @lazy
    def _inputs(self) -> list[str]:
        given = [value for call in self.calls for value in call.given]
        return [text for text in texts_in(*given, limit=80) if len(text) < MAX_PAYLOAD]

    @property
    def sends_malformed_input(self) -> bool:
        return any(re.search(v.MALFORMED_INPUT, text, re.I) for text in self._inputs)

    @property
    def hostile_input(self) -> str:
        in_reach = self._signs.payloads and (
            self._signs.shared_payloads or self.test.has(Trait.PARAMETRISED) or _holds_payloads(self.test.site.text)
        )
        if not in_reach:
            return ""
        return next((text for text in self._inputs if re.search(v.HOSTILE_INPUT, text, re.I)), "")

    def only_stores(self, subject: Footprint) -> bool:
        """No logic runs. A class may hold more than is seen: an inherited method, a validator that throws."""
        if not subject.is_plain or self.expectation.outcome is Outcome.ERROR:
            return False
        unseen = (call for call in self.calls if call.callee.origin & PRODUCT and call.definition is None)
        return subject.code.kind is not CodeKind.CLASS or not any(unseen)

    @lazy
    def unfollowed(self) -> list[str]:
        """The product's methods that the test calls on an object whose class is not known."""
        if not self._blind or self.requests:
            return []
        methods = [call.callee for call in self._blind if call not in self._dispatched.values()]
        names = dict.fromkeys(method.name for method in methods if type(method) is Member and not method.origin & MOCK)
        return [name for name in names if name not in v.BUILT_IN_METHODS and not v.LOOKUPS.within(name)]

    def only_prepares_with(self, subjects: abc.Iterable[Footprint]) -> bool:
        """The test names none of them: they made or loaded the objects whose methods it calls."""
        used = {call.callee.base.definition for call in self._blind if type(call.callee) is Member}  # as a schema is
        return not any(
            one.definition.is_class
            or one.definition in used
            or (one.definition in self._own_calls and not one.is_plain)
            for one in subjects
        )

    def exit_taken(self, subject: Footprint) -> tuple[Definition, Branch] | None:
        """The early `return` or `raise` that gives what the test expects."""
        expected = self.expectation
        if expected.outcome is Outcome.SUCCESS:
            return None
        best = max(subject.exits, key=lambda pair: expected.likeness(pair[1]), default=None)
        return best if best and expected.likeness(best[1]) else None


def _mocked_by(test: TestFacts) -> set[object]:
    mocked: set[object] = set()
    for patch in test.patches:
        if test.replaces(patch):
            mocked |= {patch.name, patch.name.rpartition(".")[2], patch.target.definition}
            if isinstance(patch.target, Namespace):
                mocked.add(patch.target.file)
    return mocked - {None, ""}


def _signs_in(module: Module) -> _Signs:
    source = module.source
    text = source.data.decode()
    values = (found.node for found in module.bindings.values() if isinstance(found, Definition))
    constants = (source.text(node.start, node.end) for node in values if node and type(node) not in (Function, Class))
    payloads = _holds_payloads(text)
    graphql = any(map((module.path + text).__contains__, SIGNS_OF_GRAPHQL))
    return _Signs(payloads, payloads and any(map(_holds_payloads, constants)), graphql)


def _holds_payloads(text: str) -> bool:
    return any(map(text.lower().__contains__, v.HOSTILE_SIGNS))


def _is_called_on_a_class(callee: Value) -> bool:
    """An inherited `create`, as an ORM gives it."""
    owner = callee.base.definition if isinstance(callee, Member) and callee.definition is None else None
    return owner is not None and owner.is_class


def _declares_route(call: Call) -> bool:
    """A test that builds its own application is answered by no handler of the repository."""
    declares = call.effect is None and call.callee.name in ("route", "add_url_rule", "get", "post")
    return declares and bool(call.args) and (string_of(call.args[0]) or "").startswith("/")
