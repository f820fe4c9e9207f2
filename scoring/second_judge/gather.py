"""Builds the case for each test from the engine's facts."""

from collections.abc import Iterable, Iterator, Sequence

from scoring.facts.events import Relation
from scoring.facts.project import Project
from scoring.facts.tests import TestFacts, Trait
from scoring.report import Axis, GapKind, TestReport
from scoring.repository.modules import Definition
from scoring.second_judge import excerpts
from scoring.second_judge.case import Case, Reach, Sibling, key_of, open_axes
from scoring.verdicts.judge import Judge
from scoring.worthiness.catalog import RULES, STRUCTURAL_RULES
from scoring.worthiness.queries import suites_of
from scoring.worthiness.rule import Context

# In bytes. Together they keep a question under some 7,000 tokens.
LONGEST_TEST = 5_000
PRODUCT_CODE = 6_000
SET_UP = 3_000
SIBLINGS = 4_000

_MOST_OF_SAME_SUBJECT = 4
_MOST_CHILDREN = 4
_MOST_LISTED = 8


def gather(project: Project, tests: Sequence[TestReport]) -> list[Case]:
    """In the order given. A test that the model could not be shown whole has no case."""
    project.files.prefetch(test.file for test in tests)
    cases = {}
    for path in dict.fromkeys(test.file for test in tests):
        clerk = _Clerk(project)
        for test in tests:
            if test.file == path:
                project.work_on(path)
                cases[key_of(test)] = clerk.case(test)
        project.finish_file(path)
    return [case for test in tests if (case := cases[key_of(test)])]


def facts_of(test: TestReport, project: Project) -> TestFacts | None:
    """None where the file has changed since it was audited, as one in a working tree can."""
    namesakes = [each for each in project.tests(test.file) if each.full_name == test.full_name]
    found = namesakes[test.ordinal] if test.ordinal < len(namesakes) else None
    return found if found and (found.signal, found.site.line) == (test.signal, test.start_line) else None


class _Clerk:
    def __init__(self, project: Project) -> None:
        self._project, self._engine = project, Judge(project)

    def case(self, report: TestReport) -> Case | None:
        project, test = self._project, facts_of(report, self._project)
        if test is None or not _runs(test):
            return None
        excerpt = excerpts.of_test(test, LONGEST_TEST)
        if excerpt.is_cut:
            return None
        return Case(
            key_of(report),
            excerpt,
            excerpts.set_up(test, project, SET_UP),
            excerpts.product_code(test, project, PRODUCT_CODE),
            tuple(self._siblings(test)),
            tuple(_facts(test, report)),
            open_axes(report, project.config) - self._waived_axes(test),
            test.has(Trait.SHARED),
            _reach(test, self._subject(test)),
        )

    def _stands(self, test: TestFacts) -> bool:
        if not _runs(test):
            return False
        report = self._engine.report(test)
        return report.is_unquestioned and not report.silences

    def _waived_axes(self, test: TestFacts) -> set[Axis]:
        """A fault that the repository turned off must not come back in the model's words."""
        context, config = Context(self._project, self._stands), self._project.config
        waived = (rule for rule in STRUCTURAL_RULES if not config.enables(rule.id, test.file))
        return {rule.axis for rule in waived if list(rule.check(test, context))}

    def _siblings(self, test: TestFacts) -> Iterator[Sibling]:
        subject, room = self._subject(test), SIBLINGS
        alike = [
            other
            for other in self._project.tests(test.file)
            if subject.keys() & self._subject(other).keys()
            or (not subject and test.is_black_box and other.is_black_box)
        ]
        children = [used for each in list(subject)[:2] for used in self._project.references(each)[0]]
        children = [child for child in children if child.is_code or child.is_class][:_MOST_CHILDREN]
        below = [other for child in children for other in suites_of(child, self._project) if other.file != test.file]
        for others, most in ((alike, _MOST_OF_SAME_SUBJECT), (below, _MOST_CHILDREN)):
            for other in _nearest(test, others)[:most]:
                excerpt = excerpts.of_test(other, min(room, SIBLINGS // 3))
                if not excerpt.is_cut and excerpt.checks and self._stands(other):
                    room -= len(excerpt.text)
                    reach = _reach(other, excerpts.named_product(other, self._project))
                    yield Sibling(other.title, excerpt, others is alike, reach)

    def _subject(self, test: TestFacts) -> dict[Definition, None]:
        """The product code that the test's body calls, or failing that all that it names."""
        named = self._project.about(
            test.file, ("named product", test), lambda: excerpts.named_product(test, self._project)
        )
        called = [call.definition for call in test.body_calls if call.definition]
        return dict.fromkeys([each for each in called if each in named] or named)


def _runs(test: TestFacts) -> bool:
    return test.counts and not test.has(Trait.BORROWED) and not test.shadowed_by


def _reach(test: TestFacts, product: Iterable[Definition]) -> Reach:
    names = frozenset((each.file, each.full_name) for each in product)
    return Reach(names, any(check.relation is Relation.RAISES and not check.negated for check in test.live_checks))


def _nearest(test: TestFacts, others: Sequence[TestFacts]) -> list[TestFacts]:
    """Those that share the most words with it come first."""
    words = _words(test)
    apart = {(other.file, other.site.line): other for other in others}
    apart.pop((test.file, test.site.line), None)
    return sorted(apart.values(), key=lambda other: -len(words & _words(other)) / len(words | _words(other)))


def _words(test: TestFacts) -> set[str]:
    return set(test.site.text.replace("(", " ").replace(")", " ").split())


def _facts(test: TestFacts, report: TestReport) -> Iterator[str]:
    lists = {
        "Product code that it reaches": [each.full_name for each in test.reached],
        "Replaced by mocks": [patch.name for patch in test.patches],
        "Assertions that count, those in helpers included": [check.site.text for check in test.live_checks],
        "Calls that could not be followed, and may assert": [
            gap.site.text for gap in test.gaps if gap.kind is not GapKind.IMPORT
        ],
        "Faults": [f"{RULES[each.rule].headline} ({each.evidence.quote})" for each in report.findings],
    }
    yield f"Its full name: {report.full_name[:300]}"
    for title, items in lists.items():
        if items:
            more = f"; and {len(items) - _MOST_LISTED} more" * (len(items) > _MOST_LISTED)
            yield f"{title}: {'; '.join(' '.join(item.split())[:120] for item in items[:_MOST_LISTED])}{more}"
    if report.protected:
        yield "It guards security or data integrity, and is never deleted."
    use = report.usefulness
    yield f"Estimated from the code's structure: impact {use.impact}, probability {use.probability}."
