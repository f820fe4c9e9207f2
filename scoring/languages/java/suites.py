"""Reads each test of a file with its class's set-up."""

import re
from functools import partial

from scoring.facts.events import Phase, Relation, Unseen
from scoring.facts.origin import AS_DATA, DEPENDENCY
from scoring.facts.site import Site
from scoring.facts.switches import Switch, Turn
from scoring.facts.tests import TestFacts, Trait
from scoring.facts.values import Unknown
from scoring.languages.java import classes
from scoring.languages.java.collection import Collected, collect_tests, header, marks_of, methods_of, name_of_mark
from scoring.languages.java.flow import spare_what_sets_the_scene
from scoring.languages.java.idioms import IDIOMS
from scoring.languages.java.libraries.assertions import spoil_after_the_throw
from scoring.languages.java.libraries.fluent import Pending
from scoring.languages.java.semantics import SEMANTICS
from scoring.languages.java.set_up import Suite, arguments_for, extension_gaps
from scoring.languages.java.syntax.declarations import annotations_of_parameters, has_broken_declarations
from scoring.languages.typed.assertions import stand_in
from scoring.languages.typed.text import code_of, signal_and_size
from scoring.languages.typed.tools import spare_tests_of_tools
from scoring.report import GapKind
from scoring.repository.modules import Module
from scoring.repository.repository import Repository
from scoring.syntax import nodes as n
from scoring.syntax.queries import arguments_of, keywords_of, literal_of, string_in, walk
from scoring.tracing.functions import follow
from scoring.tracing.tracer import Stage, Tracer, begin_body, end_body, interpreter_for
from scoring.tracing.values import Closure, Invocation, LocalClass

_FOR_OTHER_CLASSES = re.compile(r"public static [^(={;]*?(\w+)\(")
_SKIPS = ("Disabled", "Ignore")
_ONLY_DESCRIBE = ("Test", "DisplayName", "Tag")


def collect(repository: Repository, module: Module) -> list[TestFacts]:
    return _File(repository, module).tests()


class _File:
    def __init__(self, repository: Repository, module: Module) -> None:
        self._module, self._it = module, interpreter_for(repository, module, SEMANTICS)
        self._is_broken = has_broken_declarations(module.parsed)
        self._suites: dict[tuple[LocalClass, ...], Suite] = {}
        self._collected = list(collect_tests(self._it))

    def tests(self) -> list[TestFacts]:
        tests = []
        with Tracer(self._it) as tracer:
            for found in self._collected:
                self._it.repository.work_on(self._module.path)
                tests.append(test := self._declare(found))
                suite = self._suite(found.classes)
                stages = [Stage(one, one.set_up) for one in suite.lineage]
                tracer.trace(test, stages, partial(self._run, test, found, suite))
                switches = _switches(found)
                test.switches = (*switches, *test.switches)
                if any(one.condition is None for one in switches):
                    test.traits.add(Trait.SKIPPED)
        spare_tests_of_tools(tests, lambda: _FOR_OTHER_CLASSES.findall(self._module.source.data.decode()))
        return sorted(tests, key=lambda test: test.site.node.start)

    def _suite(self, around: tuple[LocalClass, ...]) -> Suite:
        if around not in self._suites:
            is_inner = around[1:] and "static" not in header(around[-1]).words
            self._suites[around] = Suite(self._it, around[-1], self._suite(around[:-1]) if is_inner else None)
        return self._suites[around]

    def _declare(self, found: Collected) -> TestFacts:
        function, cls, home = found.function, found.classes[-1], found.holder.scope.module
        names, code = tuple([one.name for one in found.classes]), Site(home, function)
        site = Site(
            self._module, found.statement if found.holder is cls else n.Nothing(cls.node.start, cls.node.start + 1)
        )
        full_name, marks = ".".join((*names, function.name)), marks_of(function)
        shown = string_in(next(iter(arguments_of(marks.get("DisplayName"))), None))
        signal, size = signal_and_size(code)
        test = TestFacts(shown or function.name, full_name, names, site, signal, IDIOMS, self._traits(found), code)
        test.never_runs, test.size = found.never_runs, size
        test.gaps += extension_gaps(self._it, found.holder.scope, function)
        others = [mark for mark in function.decorators if name_of_mark(mark) not in _ONLY_DESCRIBE or keywords_of(mark)]
        if not self._may_read_its_name(found):
            others += annotations_of_parameters(home.parsed, function) if function.parameters else ()
            test.context = cls, function.code.parameter_types, *[code_of(Site(home, mark)) for mark in others]
        if function.is_broken:
            test.leave_untraced(GapKind.SYNTAX, function.name)
        elif self._is_broken:
            test.gaps.append(Unseen(GapKind.SYNTAX, f"class {cls.name}", site, False))
        return test

    def _may_read_its_name(self, found: Collected) -> bool:
        """So as to look up its rows or its recording."""
        marks = marks_of(found.function)
        by_name = any(
            name.endswith(("Source", "Sql", "Parameters")) and not arguments_of(marks[name]) for name in marks
        )
        return by_name or self._suite(found.classes).reads_test_names

    def _traits(self, found: Collected) -> set[Trait]:
        cls, function = found.classes[-1], found.function
        traits = self._suite(found.classes).traits.copy()
        if found.holder is not cls:
            traits |= {Trait.SHARED, Trait.BORROWED}
        if cls.bases and (cls.foreign_bases or any(function.name in base.declared for base in cls.local_classes[1:])):
            is_marked = "Override" in header(found.holder, function).annotations
            traits.update([Trait.OVERRIDES] if is_marked else [])
        if function.parameters:
            traits.add(Trait.PARAMETRISED)
        if not marks_of(function).keys().isdisjoint(("Property", "Theory")):
            traits.add(Trait.GENERATED)
        return traits

    def _run(self, test: TestFacts, found: Collected, suite: Suite) -> None:
        it, function, marks = self._it, found.function, marks_of(found.function)
        method = Closure(function, found.holder.scope, suite.instance)
        options = keywords_of(marks["Test"]) if "Test" in marks else {}
        call = Invocation(method, arguments_for(it, method), {}, test.site.node)
        is_a_marker = not function.body and (suite.is_annotated or self._only_marks_its_class(found))
        if is_a_marker or "timeout" in map(str.lower, (*options, *marks)):
            stand_in(it, test.site.node, "set-up")  # that the application starts, or the test ends, is the point
        it.state(Pending).checks = []
        it.log.steps = 0  # its set-up was read once for the whole class
        begin_body(it)
        expected = options.get("expected") or options.get("expectedExceptions")
        it.at.expecting_error, before = int(expected is not None), len(it.log.checks)
        it.escape(follow(it, method, call), DEPENDENCY)  # a factory's tests are in what it returns
        self._note_expected_error(test, found, expected, before)
        spare_what_sets_the_scene(it.log.checks[before:], it.log.calls)
        for noted in it.log.checks[before:] if function.parameters or "RepeatedTest" in marks else ():
            noted.repeated |= bool(noted.guards)  # as in a loop, only some rounds may be meant to reach it
        if suite.has_strict_stubs and any(stub.phase is Phase.BODY for stub in it.log.stubs):
            stand_in(it, test.site.node, "strict stubs")
        end_body(it)
        for one in () if test.has(Trait.BORROWED) else reversed(suite.lineage):  # it is only scored here
            one.tear_down()
        it.state(Pending).settle()

    def _only_marks_its_class(self, found: Collected) -> bool:
        """As one that holds tests: for a runner that refuses a class with none of its own, or as another's input."""
        cls, text = found.classes[-1], Site(found.holder.scope.module, found.function).text
        inherits = any("Test" in marks_of(one) for base in cls.local_classes[1:] for _, one in methods_of(base))
        uses = (f"{cls.name}.class", f"new {cls.name}(") if found.classes[1:] else ()
        is_input = any(use.encode() in self._module.source.data for use in uses)
        is_alone = len(self._collected) == 1
        return is_input or is_alone or (inherits and "/" not in text)  # a comment may be what is left of its checks

    def _note_expected_error(self, test: TestFacts, found: Collected, written: n.Node | None, before: int) -> None:
        it, made = self._it, self._it.log.checks[before:]
        errors = [
            one.expected[0]
            for one in made
            if one.matcher == "expect" and one.relation is Relation.RAISES and one.expected
        ]
        if written is not None:
            home = found.holder.scope
            named = [one.base for one in walk(written) if type(one) is n.Member and one.name == "class"]
            errors = [it.touch(classes.type_named(it, home, Site(home.module, one).text)) for one in named]
            thrown = Unknown("thrown", it.log.origin & AS_DATA | DEPENDENCY)
            it.note_check(
                Relation.RAISES, thrown, errors, written if home.module is self._module else test.site.node, "expected"
            )
            for noted in made:
                noted.incidental |= noted.relation is Relation.FAILS or any("Error" in one.name for one in errors)
        if len(errors) == 1:
            spoil_after_the_throw(
                it, found.function, [one for one in made if one.relation is not Relation.RAISES], errors[0]
            )


def _switches(found: Collected) -> list[Switch]:
    owners: list[tuple[n.Function | n.Class, LocalClass]] = [
        (found.function, found.holder),
        *((cls.node, cls) for cls in found.classes),
    ]
    switches = []
    for node, holder in owners:
        for name, mark in marks_of(node).items():
            if name in _SKIPS or (name == "Test" and literal_of(keywords_of(mark).get("enabled")) is False):
                switches.append(Switch(Turn.SKIP, Site(holder.scope.module, mark)))
            elif name.endswith("IfEnvironmentVariable") and (named := keywords_of(mark).get("named")):
                getenv = n.Member(mark.start, mark.end, n.Name(mark.start, mark.end, "System"), "getenv")
                is_set = n.Call(mark.start, mark.end, getenv, [named])
                unless = (string_in(keywords_of(mark).get("matches")) == "false") == name.startswith("Disabled")
                switches.append(Switch(Turn.SKIP, Site(holder.scope.module, mark), is_set, unless))
    return switches
