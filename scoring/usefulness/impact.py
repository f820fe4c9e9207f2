"""What is lost if the code that a test exercises breaks."""

from collections.abc import Iterator, Sequence
from operator import attrgetter
from typing import NamedTuple

from scoring.common.words import first_mention
from scoring.config import Config, matches
from scoring.facts.events import Effect
from scoring.facts.project import Project
from scoring.report.prose import Prose, join, say
from scoring.repository.code import CodeKind
from scoring.repository.modules import Definition
from scoring.usefulness import vocabulary as v
from scoring.usefulness import weights as w
from scoring.usefulness.access import kept_out, sent_fields
from scoring.usefulness.endpoints import RUN, VISIT, Endpoint
from scoring.usefulness.exercise import Exercise
from scoring.usefulness.expectation import Outcome
from scoring.usefulness.footprint import Footprint
from scoring.usefulness.topics import topic_in, topics_of
from scoring.usefulness.word_points import IMPACT
from scoring.usefulness.wording import Wording


class Level(NamedTuple):
    value: int
    reason: Prose
    is_firm: bool = False  # its own name or route says so: it stands where the words bear it out, or falls by one
    remainder: float = 0  # the points that its value leaves out


_BROAD = say("the test takes it further than most")
_NARROW = say("the test tries only a narrow case")
_ORDINARY = say("little sets this case apart from an ordinary one")


def _highest(levels: Iterator[Level] | list[Level]) -> Level | None:
    return max(levels, key=attrgetter("value"), default=None)


def stated_impact(exercise: Exercise, subjects: Sequence[Footprint], config: Config) -> Level | None:
    """The repository's own word: by the files of the code under test, or else by keywords in its names and routes."""
    priorities = config.context.business_priorities
    if not priorities:
        return None
    by_path = [
        Level(priority.impact, say("{} belongs to the business priority {}", part.full_name, priority.name))
        for priority in priorities
        for subject in subjects
        for part in subject.parts
        # A wrapper may rise to the priority of the code that it calls, but never sinks to it.
        if matches(priority.paths, part.file) and (part.file == subject.definition.file or priority.impact > v.FEATURE)
    ]
    names = [*(subject.name for subject in subjects), *(str(request.endpoint) for request in exercise.requests)]
    by_keyword = (
        Level(priority.impact, say("{} belongs to the business priority {}", name, priority.name))
        for priority in priorities
        for name in names
        if first_mention(name, (priority.name, *priority.keywords))
    )
    return _highest(by_path) or _highest(by_keyword)


def impact_of(exercise: Exercise, subjects: Sequence[Footprint], wording: Wording) -> Level:
    return proved(exercise, subjects) or weighed(apparent_impact(exercise, subjects), exercise, wording)


def proved(exercise: Exercise, subjects: Sequence[Footprint]) -> Level | None:
    """That someone or something is kept out."""
    expected = exercise.expectation
    if expected.outcome is Outcome.REFUSAL and not exercise.is_about_an_interface:
        return _on_branch(5, say("it proves that access is refused ({})", expected.evidence), exercise, subjects)
    if hidden := kept_out(exercise):
        return Level(v.ACCESS.impact, hidden)
    if payload := exercise.hostile_input:
        return Level(5, say("it proves that hostile input ({}) does no harm", payload))
    return None


def apparent_impact(exercise: Exercise, subjects: Sequence[Footprint]) -> Level:
    """By the code, the routes and the values alone."""
    levels = [_of_code(subject, exercise) for subject in subjects]
    if exercise.is_black_box:
        levels += [level._replace(is_firm=True) for level in _from_outside(exercise)]
    levels += _from_unfollowed(exercise)
    levels += _from_fields(exercise)
    level = _highest(levels) or _of_the_unseen(exercise)
    level = level._replace(is_firm=any(each.is_firm and each.value == level.value for each in levels))
    return _for_the_branch(level, exercise, subjects)


def weighed(level: Level, exercise: Exercise, wording: Wording) -> Level:
    """One function serves cases of every weight. The test's scene and its words tell them apart."""
    steps, size = exercise.scene.doublings
    by_size, by_words = IMPACT["steps"] * steps + IMPACT["size"] * size, wording.points.real
    points = IMPACT[f"level {level.value}"] + by_size + by_words
    least = level.value - ((not wording.bears_out) if level.is_firm else w.MOST_LEVELS_LOST)
    most = max(level.value, 4) if max(by_size, by_words) > 0 else level.value  # it rises only for a cause
    value = min(max(w.level(points, w.IMPACT_FROM), least, 1 + exercise.is_black_box), most)
    if value == level.value:
        return Level(value, level.reason, remainder=points - value)
    way = 1 if value > level.value else -1
    if way * by_words > max(0, min(way * by_size, w.WORTH_TELLING)):
        cause = wording.reason(way, "costly faults" if way > 0 else "slight faults")
    else:
        cause = _BROAD if way > 0 else _NARROW if by_size < 0 else _ORDINARY
    return Level(value, join([level.reason, cause], ", and " if way > 0 else ", but "), remainder=points - value)


def _for_the_branch(level: Level, exercise: Exercise, subjects: Sequence[Footprint]) -> Level:
    """Code that matters has branches that do not."""
    expected = exercise.expectation
    may_be_a_refusal = (
        level.value > v.FEATURE and v.REJECTIONS.within(expected.evidence) and not exercise.sends_malformed_input
    )
    if expected.outcome is Outcome.MINOR_ERROR and level.value > 2 and not may_be_a_refusal:
        return _on_branch(2, say("it exercises only the branch for {}", expected.evidence), exercise, subjects)
    if exercise.requests and _only_opens_a_page(exercise, level.value):
        return Level(2, say("it checks only that {} opens", str(exercise.requests[-1].endpoint)))
    return level


def _of_the_unseen(exercise: Exercise) -> Level:
    if Effect.BROWSER in exercise.test.effects and not exercise.actions:
        return Level(2, say("it only looks at a page"))
    return Level(v.FEATURE, say("it drives the running product"))


def _only_opens_a_page(exercise: Exercise, impact: int) -> bool:
    endpoints = [request.endpoint for request in exercise.requests]
    if not exercise.only_reads or exercise.expectation.statuses - {200} or any("api" in one.words for one in endpoints):
        return False
    if impact == v.SIGN_IN.impact:
        return all(map(_is_a_sign_in_page, endpoints))
    return impact == v.FEATURE and exercise.expectation.statuses == {200} and len(exercise.checks) == 1


def _from_unfollowed(exercise: Exercise) -> Iterator[Level]:
    if exercise.is_about_an_interface:
        return
    for name in exercise.unfollowed:
        if topic := topic_in(name):
            yield Level(topic.impact, say(f"it calls {{}}, which {topic.does}", name), is_firm=True)


def _on_branch(value: int, reason: Prose, exercise: Exercise, subjects: Sequence[Footprint]) -> Level:
    if taken := next(filter(None, map(exercise.exit_taken, subjects)), None):
        part, branch = taken
        reason = join([reason, say("at {}", f"{part.file}:{branch.line}")])
    return Level(value, reason)


def _from_outside(exercise: Exercise) -> Iterator[Level]:
    in_browser = Effect.BROWSER in exercise.test.effects
    submits = in_browser and any(map(v.SUBMITS.within, exercise.actions))
    yield from (_of_route(request.endpoint, submits, bool(exercise.actions)) for request in exercise.requests)
    for action in exercise.actions if in_browser else ():
        if topic := topic_in(action):
            yield Level(topic.impact, say(f"the action {{}} {topic.does}", action))


def _of_route(endpoint: Endpoint, submits: bool, interacts: bool) -> Level:
    topic = _topic_of_route(endpoint)
    # Opening the sign-in page signs nobody in.
    only_looks = endpoint.method == VISIT or (topic is v.SIGN_IN and _is_a_sign_in_page(endpoint))
    acts = endpoint.writes or submits or not only_looks
    if topic:
        return Level(topic.impact if acts else v.FEATURE, say(f"{{}} {topic.does}", str(endpoint)))
    if endpoint.writes and (topic := _topic_of_a_write(endpoint)):
        return Level(4, say(f"{{}} {topic.does}", str(endpoint)))
    if acts or interacts:
        return Level(v.FEATURE, say("it exercises {}", str(endpoint)))
    return Level(2, say("it only looks at {}", str(endpoint)))


def _topic_of_route(endpoint: Endpoint) -> v.Topic | None:
    words = endpoint.words
    topic = topic_in(" ".join((endpoint.method, *words, endpoint.method, *words[-1:])))
    return None if endpoint.method == RUN and topic is v.CORE_FLOW else topic  # `git checkout` sells nothing


def _topic_of_a_write(endpoint: Endpoint) -> v.Topic | None:
    return next((topic for topic, words in v.ROUTE_WORDS.items() if words.within(" ".join(endpoint.words))), None)


def _is_a_sign_in_page(endpoint: Endpoint) -> bool:
    return v.SIGN_IN_PAGES.within(" ".join(endpoint.words[-1:]))


def _from_fields(exercise: Exercise) -> Iterator[Level]:
    for name in sent_fields(exercise):
        if v.SECRET_FIELDS.within(name):
            changes = any(request.endpoint.method in ("PUT", "PATCH") for request in exercise.requests)
            yield Level(5 if changes else 4, say("it sends {}", name), is_firm=True)
        elif v.ACCESS.words.within(name) or name == "role":
            yield Level(4, say("it sends {}, which controls access", name))


def _of_code(code: Footprint, exercise: Exercise) -> Level:
    if code.is_interface:
        return code.once(_of_an_interface, bool(exercise.actions))
    return code.once(_of_logic, exercise.only_stores(code), exercise.project)


def _of_an_interface(code: Footprint, is_driven: bool) -> Level:
    if not is_driven:
        return Level(2, say("it checks only what {} shows", code.name))
    if (topics := topics_of(code)) and topics[0].named:
        return Level(4, say(f"it drives {{}}, which {topics[0].topic.does}", code.name))
    return Level(v.FEATURE, say("it drives {} as a user would", code.name))


def _of_logic(code: Footprint, only_stores: bool, project: Project) -> Level:
    name, topics = code.name, topics_of(code)
    if v.PRESENTATION.within(code.definition.name) and not code.writes:
        return Level(v.FEATURE if topics else 2, say("{} only presents a value", name))
    if only_stores:
        return Level(v.FEATURE if topics else 2, say("{} only holds or returns a value", name))
    if topics:
        found = topics[0]
        evidence = f" ({', '.join(['{}'] * len(found.evidence))})" if found.evidence else ""
        reason = say(f"{{}} {found.topic.does}{evidence}", name, *found.evidence)
        return Level(found.topic.impact, reason, found.named or (found.topic is v.MONEY and code.arithmetic > 0))
    if (code.logic or code.collaborators) and v.SENSITIVE_PLACES.within(place := code.definition.file):
        return Level(4, say("{} holds logic in {}", name, place))
    return _of_ordinary_code(code, project)


def _is_public(definition: Definition, project: Project) -> bool:
    if definition.module is None or (definition.name.startswith("_") and not definition.name.endswith("__")):
        return False
    return project.front_end(definition.module).is_offered(definition, project)


def _of_ordinary_code(code: Footprint, project: Project) -> Level:
    name, public = code.name, _is_public(code.definition, project)
    if public and code.logic >= w.MAIN_API_BRANCHES and code.code.kind is not CodeKind.CLASS:
        return Level(4, say("{} is part of this library's main API", name))
    if public:
        return Level(v.FEATURE, say("{} is part of this library's public API", name))
    if code.writes:
        return Level(v.FEATURE, say("{} changes stored data ({})", name, code.writes))
    if code.is_small_helper:
        return Level(2, say("{} is a small helper", name))
    return Level(v.FEATURE, say("{} holds a feature's logic", name))
