"""What a requirement touches: business priorities, parts of the stack, unstable functionalities and red flags."""

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

from scoring.common.words import first_mention
from scoring.config import BusinessPriority, Context
from scoring.config.risk_standard import RedFlag, RiskStandard, StackPart
from scoring.risk.requirements.criteria import Passage
from scoring.risk.requirements.document import Document
from scoring.risk.requirements.record import Quote
from scoring.risk.requirements.subjects import acting_passages, readings

UNLISTED_IMPACT = 2  # the project did not call it a priority
PLAIN_COMPLEXITY = 2  # it names no part of the stack
UNKNOWN_TECHNOLOGY_COMPLEXITY = 3
_IDIOMS = re.compile(r"\bin order (?:to|that|of)\b|\bin charge\b|\bpays? attention\b|\bfree of charge\b", re.IGNORECASE)
_DENIAL = re.compile(r"\b(?:no|not|none|never|without|n/a)\b|n't\b", re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class StackUse:
    name: str
    complexity: int
    quote: Quote
    rule: StackPart | None


@dataclass(frozen=True, slots=True)
class Reach:
    priorities: list[tuple[BusinessPriority, Quote]]  # highest impact first
    stack: list[StackUse]  # most complex first
    unstable: list[Quote]
    flags: list[tuple[RedFlag, Quote]]

    @property
    def impact(self) -> int:
        return self.priorities[0][0].impact if self.priorities else UNLISTED_IMPACT

    @property
    def stack_complexity(self) -> int:
        return self.stack[0].complexity if self.stack else PLAIN_COMPLEXITY

    @property
    def complexity(self) -> int:
        return min(5, self.stack_complexity + min(2, len(self.unstable)))

    @property
    def quotes(self) -> tuple[Quote, ...]:
        return (
            *(quote for _, quote in self.priorities),
            *(use.quote for use in self.stack),
            *self.unstable,
            *(quote for _, quote in self.flags),
        )


def find_reach(document: Document, context: Context, standard: RiskStandard) -> Reach:
    """The criteria are the main evidence: story and title decide priorities and stack only where they are silent."""
    criteria = list(dict.fromkeys(passage for criterion in document.criteria for passage in criterion.passages))
    story = [*document.story, *filter(None, [document.title])]
    unstable = [name for name, state in context.stability.items() if state == "unstable"]
    return Reach(
        _priorities(criteria, context) or _priorities(story, context),
        _stack(criteria, context, standard) or _stack(story, context, standard),
        [quote for name in unstable if (quote := _quote(name, [name], criteria + story))],
        _flags(document, standard),
    )


def _flags(document: Document, standard: RiskStandard) -> list[tuple[RedFlag, Quote]]:
    acting = acting_passages(document.criteria)
    # Every file has rules on security and compliance, so they raise a flag only by naming it outright.
    rules = (passage for passages in document.rules.values() for passage in passages)
    declared = [passage for passage in rules if acting and not _DENIAL.search(passage.text)]
    return [
        (flag, quote)
        for flag in standard.flags
        if (quote := _quote(flag.name, flag.keywords, acting, readings) or _quote(flag.name, [flag.name], declared))
    ]


def _quote(
    subject: str, keywords: Sequence[str], passages: Iterable[Passage], read: Callable[[str], str] = str
) -> Quote | None:
    for passage in passages:
        if first_mention(read(_IDIOMS.sub(" ", passage.text)), keywords):
            return Quote(subject=subject, line=passage.line, text=passage.text)
    return None


def _priorities(passages: Sequence[Passage], context: Context) -> list[tuple[BusinessPriority, Quote]]:
    touched = [
        (priority, quote)
        for priority in context.business_priorities
        if (quote := _quote(priority.name, [priority.name, *priority.keywords], passages))
    ]
    return sorted(touched, key=lambda pair: -pair[0].impact)


def _stack(passages: Sequence[Passage], context: Context, standard: RiskStandard) -> list[StackUse]:
    uses = []
    placed = set()
    for part in standard.stack:
        technologies = [name for name in context.tech_stack if first_mention(name, part.keywords)]
        placed.update(technologies)
        name = f"{part.name} ({', '.join(technologies)})" if technologies else part.name
        if quote := _quote(name, [*part.keywords, *technologies], passages):
            uses.append(StackUse(name, part.complexity, quote, part))
    for name in context.tech_stack:
        if name not in placed and (quote := _quote(name, [name], passages)):
            uses.append(StackUse(name, UNKNOWN_TECHNOLOGY_COMPLEXITY, quote, None))
    return sorted(uses, key=lambda use: -use.complexity)
