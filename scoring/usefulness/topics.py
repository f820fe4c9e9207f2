"""What a piece of code or a route is about."""

from collections.abc import Mapping
from functools import lru_cache
from typing import NamedTuple

from scoring.usefulness import vocabulary as v
from scoring.usefulness import weights as w
from scoring.usefulness.footprint import Footprint
from scoring.usefulness.terms import Lexicon


class Subject(NamedTuple):
    topic: v.Topic
    named: bool  # its own name says so
    evidence: tuple[str, ...]  # names in its body


_WORDS = Lexicon(terms for topic in v.TOPICS for terms in (topic.words, topic.hints))
_NOTHING: Mapping[v.Topic, bool] = {}


@lru_cache(maxsize=20_000)
def mentions(text: str) -> Mapping[v.Topic, bool]:
    """Each topic that it speaks of, and whether with a word that can mean nothing else."""
    if not (found := _WORDS.found_in(text)):
        return _NOTHING
    return {topic: topic.words in found for topic in v.TOPICS if topic.words in found or topic.hints in found}


def topic_in(text: str) -> v.Topic | None:
    return next((topic for topic, is_sure in mentions(text).items() if is_sure), None)


def topics_of(code: Footprint) -> list[Subject]:
    """Highest impact first."""
    return code.once(_topics)


def _topics(code: Footprint) -> list[Subject]:
    found: list[Subject] = []
    telling = list(filter(mentions, code.names))
    in_name, in_place = mentions(code.name), mentions("/".join(code.definition.file.split("/")[-2:]))
    spoken_of = {topic for name in (code.name, *telling) for topic in mentions(name)}
    for topic in filter(spoken_of.__contains__, v.TOPICS):
        sure = [name for name in telling if mentions(name).get(topic)]
        hinted = [name for name in telling if mentions(name).get(topic) is False]
        in_body = sum(w.IN_BODY if name in code.code.names else w.IN_HELPER for name in sure)
        in_body += w.AS_HINT * min(len(hinted), len(sure) + 1)
        if len(sure) + len(hinted) < w.LEAST_SHARE * len(code.names):
            in_body = 0
        named = in_name.get(topic, False)
        weight = (
            w.IN_NAME * named
            + w.IN_BODY * (topic in in_name)
            + (min(in_body, w.IN_BODY) if topic.is_guard else in_body)
            + w.IN_PATH * in_place.get(topic, False)
        )
        if weight >= w.TOPIC_BAR:
            evidence = tuple(name for name in (*sure, *hinted) if name != code.definition.name)
            found.append(Subject(topic, named, evidence[:3]))
    return found
