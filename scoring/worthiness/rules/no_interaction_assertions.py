"""A component that handles events is only ever rendered."""

from collections.abc import Iterator

from scoring.common.words import words
from scoring.facts.events import Call, Effect, Relation
from scoring.facts.project import Project
from scoring.facts.tests import TestFacts, Trait
from scoring.facts.values import Literal, Mock
from scoring.report import Axis, Finding, GapKind
from scoring.report.prose import say
from scoring.repository.code import CodeKind
from scoring.repository.modules import Definition
from scoring.worthiness.intent import ACCESSIBILITY_SCAN, CONTROLS
from scoring.worthiness.queries import stem, suites_of
from scoring.worthiness.rule import ALL_UNFOLLOWED_CODE, Context, Rule, always, finding

SMALL_SUITE = 3
MOST_NEIGHBOURS = 30


def _check(test: TestFacts, context: Context) -> Iterator[Finding]:
    project, idioms, data = context.project, test.idioms, test.site.module.source.data
    if Effect.RENDER not in test.effects or project.about(test.file, "drives", lambda: _has_a_driver(test, project)):
        return
    shown = next((call for call in test.calls if _renders_subject(call, test)), None)
    component = shown.definition if shown else _shown_by_a_story(test, project)
    if component is None:
        return
    shown = shown or next(call for call in test.calls if call.effect is Effect.RENDER)
    event = next(filter(idioms.user_event.match, (*project.code(component).props, *shown.keywords)), None)
    if event is None or not _is_about_controls(test, project):
        return
    if project.about(test.file, "speaks of driving", lambda: idioms.drives_component.search(data)):
        return
    if not project.remember(("driven", component), lambda: _is_driven(component, test, project)):
        reason = say(
            "{} handles {}, but its tests only render it, so a broken handler passes them all. Add one that uses the "
            "control and asserts what happens.",
            component.name,
            event,
        )
        yield finding(test, shown, reason, cause=f"suite {component.file} {component.name}")


def _has_a_driver(test: TestFacts, project: Project) -> bool:
    return any(map(_may_drive, project.tests(test.file)))


def _renders_subject(call: Call, test: TestFacts) -> bool:
    return call.effect is Effect.RENDER and call.definition is not None and _is_the_subject(call.definition, test)


def _is_the_subject(definition: Definition, test: TestFacts) -> bool:
    subject = words(stem(test.file)).replace(" ", "")
    return subject in (definition.name.lower(), words(stem(definition.file)).replace(" ", ""))


def _shown_by_a_story(test: TestFacts, project: Project) -> Definition | None:
    """A story names its component, and Storybook renders it."""
    if not any(call.effect is Effect.RENDER and "storybook" in (call.callee.package or "") for call in test.calls):
        return None
    named = (one for one in test.reached if _is_the_subject(one, test))
    return next((one for one in named if project.code(one).kind is CodeKind.COMPONENT), None)


def _is_about_controls(test: TestFacts, project: Project) -> bool:
    """In a large suite, a test of what the component shows is sound as it stands."""
    if len(project.tests(test.file)) <= SMALL_SUITE:
        return True
    sought = [str(first.value) for call in test.body_calls for first in call.args[:1] if type(first) is Literal]
    return CONTROLS.within(" ".join((test.title, *sought, *(call.callee.name for call in test.body_calls))))


def _is_driven(component: Definition, test: TestFacts, project: Project) -> bool:
    if any(map(_may_drive, suites_of(component, project))):
        return True
    # Stories and neighbouring suites count when they name the component and drive anything at all.
    folders = {test.file.rpartition("/")[0], component.file.rpartition("/")[0]}
    paths = (path for folder in folders for path in project.files.by_folder.get(folder, ()))
    nearby = sorted(filter(test.idioms.companion_file.search, paths))[:MOST_NEIGHBOURS]
    project.files.prefetch(nearby)
    texts = (text for text in map(project.files.read, nearby) if isinstance(text, bytes))
    return any(f"<{component.name}".encode() in text and test.idioms.drives_component.search(text) for text in texts)


def _may_drive(test: TestFacts) -> bool:
    if Effect.INTERACT in test.effects or test.has(Trait.UNTRACED):
        return True
    unseen = (
        gap for gap in test.gaps if gap.kind is not GapKind.IMPORT and (not gap.in_set_up or gap.site.file == test.file)
    )
    return (
        any(check.relation is Relation.CALLED and not check.negated for check in test.live_checks)
        or any(not ACCESSIBILITY_SCAN.within(gap.subject) for gap in unseen)
        or any(type(call.callee) is Mock and not call.deferred for call in test.calls)  # a handler
    )


RULE = Rule(
    "no-interaction-assertions",
    Axis.WORTHINESS,
    "no test drives this component",
    _check,
    ALL_UNFOLLOWED_CODE,
    only_advises=always,
)
