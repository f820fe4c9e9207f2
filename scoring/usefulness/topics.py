"""What a piece of code or a route is about."""

from collections.abc import Mapping
from functools import lru_cache
from typing import NamedTuple

from scoring.usefulness import vocabulary as v
from scoring.usefulness import weights as w
from scoring.usefulness.footprint import Footprint


class Subject(NamedTuple):
    topic: v.Topic
    named: bool  # its own name says so
    evidence: tuple[str, ...]  # names in its body


@lru_cache(maxsize=20_000)
def mentions(text: str) -> Mapping[v.Topic, bool]:
    """Each topic that it speaks of, and whether with a word that can mean nothing else."""
    topics = v.TOPICS if v.ANY_TOPIC.within(text) else ()
    return {topic: is_sure for topic in topics if (is_sure := topic.words.within(text)) or topic.hints.within(text)}


def topic_in(text: str) -> v.Topic | None:
    return next((topic for topic, is_sure in mentions(text).items() if is_sure), None)


def topics_of(code: Footprint) -> list[Subject]:
    """Highest impact first."""
    return code.once(_topics)


def telling_names(code: Footprint) -> list[str]:
    return list(filter(v.ANY_TOPIC.within, code.names))


def _topics(code: Footprint) -> list[Subject]:
    found: list[Subject] = []
    telling = code.once(telling_names)
    if not telling and not v.ANY_TOPIC.within(code.name):
        return found
    place = " ".join(code.definition.file.split("/")[-2:])
    for topic in v.TOPICS:
        sure = [name for name in telling if topic.words.within(name)]
        hinted = [name for name in telling if name not in sure and topic.hints.within(name)]
        in_body = sum(w.IN_BODY if name in code.code.names else w.IN_HELPER for name in sure)
        in_body += w.AS_HINT * min(len(hinted), len(sure) + 1)
        if len(sure) + len(hinted) < w.LEAST_SHARE * len(code.names):
            in_body = 0
        named = bool(topic.words.within(code.name))
        weight = (
            w.IN_NAME * named
            + w.IN_BODY * bool(topic.hints.within(code.name))
            + (min(in_body, w.IN_BODY) if topic.is_guard else in_body)
            + w.WITH_CRYPTOGRAPHY * (topic is v.SECRETS and "cryptography" in code.layers and v.SIGNS.within(code.name))
            + w.IN_PATH * bool(topic.words.within(place))
        )
        if weight >= w.TOPIC_BAR:
            evidence = tuple(name for name in (*sure, *hinted) if name != code.definition.name)
            found.append(Subject(topic, named, evidence[:3]))
    return found
