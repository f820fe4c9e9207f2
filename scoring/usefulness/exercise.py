"""What a test exercises: the code under test, the routes that it drives, and what it gives them."""

import re
from collections import abc
from collections.abc import Container
from functools import lru_cache

from scoring.common.classes import lazy
from scoring.facts.events import Call, Effect, Phase
from scoring.facts.origin import MOCK, PRODUCT, UNKNOWN
from scoring.facts.project import Project
from scoring.facts.tests import TestFacts
from scoring.facts.values import (
    NOT_CONSTANT,
    Collection,
    Member,
    Mock,
    Namespace,
    Result,
    Value,
    chain,
    constant,
    string_of,
)
from scoring.repository.code import Branch, CodeKind
from scoring.repository.modules import Definition
from scoring.syntax.nodes import UNDEFINED, Function
from scoring.syntax.queries import dotted
from scoring.usefulness import vocabulary as v
from scoring.usefulness.aim import aimed_requests, is_entrance
from scoring.usefulness.endpoints import labels_of, texts_in
from scoring.usefulness.expectation import Outcome, expectation_of, expects_no_result
from scoring.usefulness.footprint import Footprint, Use, footprint
from scoring.usefulness.frameworks import METHODS
from scoring.usefulness.handlers import handler_of
from scoring.usefulness.routes import serving

MAX_SUBJECTS = 6
MAX_HANDLERS = 3
MAX_CHECKS = 40
MAX_CALLS = 200
MAX_PAYLOAD = 200  # longer texts are documents
_SETTER = re.compile(r"set[_A-Z]")
_MALFORMED = re.compile(v.MALFORMED_INPUT, re.IGNORECASE)
_HOSTILE = re.compile(v.HOSTILE_INPUT, re.IGNORECASE)


class Exercise:
    def __init__(self, test: TestFacts, project: Project) -> None:
        self.test = test
        self.project = project
        checks = [check for check in test.checks if check.phase is Phase.BODY and not check.incidental][-MAX_CHECKS:]
        self.calls = test.body_calls[-MAX_CALLS:]
        self.requests = aimed_requests(test, checks)
        self.is_black_box = test.is_black_box or bool(self.requests)
        # What a helper checks while it sets the scene says nothing of the outcome.
        start = min((request.call.order for request in self.requests), default=0)
        self.checks = [check for check in checks if check.direct or check.order >= start]
        self.expectation = expectation_of(self.checks, self.calls)

    @lazy
    def handlers(self) -> list[Footprint]:
        if not self.requests or any(map(_declares_route, self.calls)):
            return []
        found = (handler_of(request.endpoint, self.project) for request in self.requests[-MAX_HANDLERS:])
        return [self._footprint(handler) for handler in dict.fromkeys(found) if handler]

    @lazy
    def subjects(self) -> list[Footprint]:
        """The code under test. What the test only builds its scene with counts when there is nothing else."""
        if Effect.BROWSER in self.test.effects:
            return self.handlers
        named = [found for found in dict.fromkeys((*self._dispatched, *self.test.reached)) if found not in self._mocked]
        checked = {link.definition for check in self.checks for link in chain(check.subject)}
        if self.is_black_box:
            named = [found for found in named if not v.SCENERY.within(found.name)]
        if self.requests:
            beside = [found for found in self._acting(named, checked) if found in self._own_calls]
            # With the handler in hand, what else the test calls only prepares data or reads it back.
            chosen = [found for found in beside if not self.handlers and not v.LOOKUPS.within(found.name)]
        else:
            chosen = self._acting(named, checked) or self._likeliest(named, checked)
        return self.handlers + [self._footprint(found) for found in chosen[:MAX_SUBJECTS]]

    @lazy
    def has_real_data(self) -> bool:
        """It stores rows through the product's own models or database, and no mock stands in for them."""
        storing = (call.callee for call in self.test.calls if v.SEEDS.within(call.callee.name))
        own = (callee for callee in storing if callee.origin & PRODUCT and not isinstance(callee, Mock))
        return any(v.STORES.within(callee.path) or _is_called_on_a_class(callee) for callee in own)

    @property
    def checks_only_text_forms(self) -> bool:
        return bool(self.checks) and all(check.subject.name in v.TEXT_FORMS for check in self.checks)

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

    @lazy
    def _dispatched(self) -> dict[Definition, Call]:
        """Methods that a framework reaches: of a row that it returns, or of a view that is handed a request."""
        found = {}
        for call in self.calls:
            if call.definition or not call.callee.origin & PRODUCT or not self.test.site.holds(call.site):
                continue
            if member := self._member_behind(call):
                found[member] = call
        return found

    def _member_behind(self, call: Call) -> Definition | None:
        links = list(chain(call.callee))
        made = [link for link in links if isinstance(link, Result)]
        # The class is at the start of the chain, or was handed to a container that builds it.
        holders = [links[-1], *(given for link in made for given in link.args[:1])] if made else []
        method = next((verb for given in call.args[:1] if (verb := given.name[:-2].upper()) in METHODS), "")
        for owner in (holder.definition for holder in holders):
            if owner and owner.is_class:
                view = serving(owner, method, self.project) if method else None
                member = view or self.project.member(owner, call.callee.name)
                if member and member.is_function:
                    return member
        return None

    def _acting(self, named: list[Definition], checked: Container[Definition | None]) -> list[Definition]:
        acting = [found for found in named if found in self._calls_of and not found.is_class]
        own = self._own_calls
        aimed = [found for found in acting if found in checked or (found in own and not _SETTER.match(found.name))]
        return sorted(aimed or self._last_acting(acting), key=lambda found: found not in checked)

    def _last_acting(self, acting: list[Definition]) -> list[Definition]:
        """Of the helpers that call the product, the earlier ones set the scene."""
        anchors = [call.anchor for call in self.calls if call.definition in acting]
        return [found for found in acting if any(call.anchor is anchors[-1] for call in self._calls_of[found])]

    def _likeliest(self, named: list[Definition], checked: Container[Definition | None]) -> list[Definition]:
        """Where it calls no function of the product's."""
        return (
            [found for found in named if found in checked]
            or [found for found in named if found in self._calls_of]
            or [found for found in named if found.is_function]
            or [found for found in named if not self._is_only_an_argument(found)]
        )

    def _is_only_an_argument(self, found: Definition) -> bool:
        is_constant = self.project.code(found.top).kind is CodeKind.CONSTANT
        return is_constant and any(call.callee.origin & UNKNOWN for call in self.calls)

    def _footprint(self, definition: Definition) -> Footprint:
        found = footprint(definition, self.project)
        return found if all(map(self.is_real, found.delegates)) else footprint(definition, self.project, alone=True)

    @lazy
    def meant_for(self) -> list[Footprint]:
        """The code that a test which reaches none stands in for: the subject that it mocks, or that it copies."""
        found = [self._replaced_by(call.callee) for call in self.calls if isinstance(call.callee, Mock)]
        stem = re.sub(r"^test_|_test$", "", self.test.file.rpartition("/")[2].partition(".")[0])
        copies = {site.node.name for site in self.test.own_logic if type(site.node) is Function} - {""}
        for path in [path for path in self.project.files.named(stem) if path != self.test.file][:2] if copies else ():
            module = self.project.module(path)
            if module and not module.is_support:
                found += [original for original in self.project.definitions(path) if original.name in copies]
        return [footprint(definition, self.project) for definition in filter(None, dict.fromkeys(found))][:MAX_SUBJECTS]

    def _replaced_by(self, mock: Mock) -> Definition | None:
        if mock.parent is None:
            return mock.patch.target.definition if mock.patch else None
        holder = self._replaced_by(mock.parent)
        return holder and self.project.member(holder, mock.name)

    @lazy
    def _mocked(self) -> set[object]:
        mocked: set[object] = set()
        for patch in self.test.patches:
            if self.test.replaces(patch):
                mocked |= {patch.name, patch.name.rpartition(".")[2], patch.target.definition}
                if isinstance(patch.target, Namespace):
                    mocked.add(patch.target.file)
        return mocked - {None, ""}

    def unmocked(self, uses: dict[str, Use]) -> abc.Collection[str]:
        return [name for name, use in uses.items() if self.is_real(use)] if self._mocked else uses.keys()

    def is_real(self, use: Use) -> bool:
        return self._mocked.isdisjoint((use.file, use.specifier, *use.name.split(".")))

    @lazy
    def actions(self) -> list[str]:
        """What a user does on the screen. A helper that signs in only prepares, unless that is all that happens."""
        aimed = [label for label, is_own in self.steps if is_own or not is_entrance(label)]
        goes_elsewhere = any(not is_entrance(str(request.endpoint)) for request in self.requests)
        return aimed if aimed or goes_elsewhere else [label for label, _ in self.steps]

    @lazy
    def steps(self) -> list[tuple[str, bool]]:
        """Each action by the words of its target, and whether the test's own code takes it."""
        found = []
        for call in self.calls:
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
        return any(map(_MALFORMED.search, self._inputs))

    @lazy
    def hostile_input(self) -> str:
        return next(filter(_is_hostile, self._inputs), "")

    @lazy
    def checked_fields(self) -> list[str]:
        fields = (check.subject.name for check in self.checks if isinstance(check.subject, Member))
        keys = (key for check in self.checks for value in check.expected for key in _entries(value))
        return list(dict.fromkeys((*fields, *keys)))

    def only_stores(self, subject: Footprint) -> bool:
        """No logic runs. A class may hold more than is seen: an inherited method, a validator that throws."""
        if not subject.is_plain or self.expectation.outcome is Outcome.ERROR:
            return False
        unseen = (call for call in self.calls if call.callee.origin & PRODUCT and call.definition is None)
        return subject.code.kind is not CodeKind.CLASS or not any(unseen)

    @lazy
    def _calls_of(self) -> dict[Definition | None, list[Call]]:
        found: dict[Definition | None, list[Call]] = {}
        for call in self.calls:
            found.setdefault(call.definition, []).append(call)
        return {member: [call] for member, call in self._dispatched.items()} | found

    def arguments_to(self, subject: Footprint) -> list[dict[str, Value]]:
        """For each call of the subject, what it was given, by parameter."""
        calls = self._calls_of.get(subject.definition, ())
        return [dict(zip(subject.code.parameters, call.args, strict=False)) | call.keywords for call in calls]

    def gives_nothing_to(self, subject: Footprint) -> bool:
        """Every call passes only empty values, which the first guard turns away."""
        calls = self.arguments_to(subject) if subject.exits and not self.test.patches else []
        return bool(calls) and all(given and all(map(is_empty, given.values())) for given in calls)

    def gets_nothing_from(self, subject: Footprint) -> bool:
        """It expects only that nothing comes back or happens, which an early exit sees to."""
        return bool(subject.exits and self.checks) and not self.requests and all(map(expects_no_result, self.checks))

    @lazy
    def unfollowed(self) -> list[str]:
        """The product's methods that the test calls on an object whose class is not known."""
        own = (call for call in self.calls if self.test.site.holds(call.site) and not call.effect)
        blind = (call for call in own if call.definition is None and call not in self._dispatched.values())
        methods = (call.callee for call in blind if isinstance(call.callee, Member) and call.callee.package is None)
        names = [method.name for method in methods if method.origin & PRODUCT and not method.origin & MOCK]
        return [] if self.requests else [name for name in dict.fromkeys(names) if not v.LOOKUPS.within(name)]

    def only_prepares_with(self, subjects: abc.Iterable[Footprint]) -> bool:
        """The test names none of them: they made or loaded the objects whose methods it calls."""
        return not any(subject.definition in self._own_calls or subject.definition.is_class for subject in subjects)

    @property
    def runs_concurrently(self) -> bool:
        return any(v.AT_ONCE.within(call.callee.path[-30:]) for call in self.calls if self.test.site.holds(call.site))

    def exit_taken(self, subject: Footprint) -> tuple[Definition, Branch] | None:
        """The early `return` or `raise` that gives what the test expects."""
        expected = self.expectation
        if expected.outcome is Outcome.SUCCESS:
            return None
        best = max(subject.exits, key=lambda pair: expected.likeness(pair[1]), default=None)
        return best if best and expected.likeness(best[1]) else None


def is_empty(value: Value) -> bool:
    if isinstance(value, Collection):
        return value.complete and not value.items and not value.entries
    plain = constant(value)
    return plain is not NOT_CONSTANT and plain in (None, UNDEFINED, "")


@lru_cache(maxsize=10_000)
def _is_hostile(text: str) -> bool:
    return _HOSTILE.search(text) is not None


def _entries(value: Value) -> dict[str, Value]:
    return value.entries if isinstance(value, Collection) else {}


def _is_called_on_a_class(callee: Value) -> bool:
    """An inherited `create`, as an ORM gives it."""
    owner = callee.base.definition if isinstance(callee, Member) and callee.definition is None else None
    return owner is not None and owner.is_class


def _declares_route(call: Call) -> bool:
    """A test that builds its own application is answered by no handler of the repository."""
    declares = call.effect is None and call.callee.name in ("route", "add_url_rule", "get", "post")
    return declares and bool(call.args) and (string_of(call.args[0]) or "").startswith("/")
