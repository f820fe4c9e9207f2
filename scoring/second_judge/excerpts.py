"""Cuts the pieces of code that the model is shown out of their files."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import groupby

from scoring.facts.project import Project
from scoring.facts.site import Site
from scoring.facts.tests import TestFacts
from scoring.repository.modules import Definition, Module, is_support_path
from scoring.second_judge.case import Excerpt

# A piece of a file: its first and last lines.
Span = tuple[Module, int, int]

_WORTH_SHOWING = 200  # characters; a shorter stump of a long piece tells nothing


def of_test(test: TestFacts, limit: int) -> Excerpt:
    checks = _lines(check.anchor for check in test.live_checks if check.certainty is None)
    steps = _lines([*(check.anchor for check in test.checks), *(call.anchor for call in test.calls)])
    return replace(_cut(_span(test.site), limit), checks=checks, steps=steps)


def named_product(test: TestFacts, project: Project) -> list[Definition]:
    """Where the engine followed the test to no product code, a wrapper in the test's file may still name some."""
    if test.reached:
        return list(test.reached)
    words = set(re.findall(r"\w+", test.site.text))
    wrappers = [each for each in project.definitions(test.file) if each.name in words]
    used = dict.fromkeys(each for wrapper in wrappers for each in project.references(wrapper)[0])
    return [each for each in used if each.file != test.file and not is_support_path(each.file)]


def product_code(test: TestFacts, project: Project, limit: int) -> tuple[Excerpt, ...]:
    """What the test names, and then what that code names."""
    direct = named_product(test, project)
    named = [*direct, *(used for each in direct[:4] for used in project.references(each)[0])]
    return _fit(filter(None, map(_declaration, named)), limit, each=limit // 2)


def set_up(test: TestFacts, project: Project, limit: int) -> tuple[Excerpt, ...]:
    """The helpers, hooks and mocks that the test runs through, and the head of its file."""
    sites = [*(check.site for check in test.checks), *(each.site for each in test.patches)]
    sites += [call.site for call in test.calls]
    between = list(_between_tests(test.site.module, project.tests(test.file)))
    spans = [_around(site, between, project) for site in sites if not test.site.holds(site)]
    before = [span for span in between if span[1] < test.site.line]
    shown = _fit([*spans, *before[:1], *reversed(before)], limit, each=limit // 2)
    return tuple(sorted(shown, key=lambda excerpt: (excerpt.file, excerpt.start_line)))


def _lines(sites: Iterable[Site | None]) -> frozenset[int]:
    return frozenset(line for site in sites if site for line in range(site.line, site.end_line + 1))


def _span(site: Site) -> Span:
    return site.module, site.line, site.end_line


def _declaration(definition: Definition) -> Span | None:
    node = definition.statement or definition.node
    return _span(Site(definition.module, node)) if definition.module and node else None


def _between_tests(module: Module, tests: Sequence[TestFacts]) -> Iterator[Span]:
    sites = [test.site for test in tests if test.site.module is module]
    taken = {line for site in sites for line in range(site.line, site.end_line + 1)}
    for is_test, run in groupby(range(1, module.source.line_count + 1), taken.__contains__):
        worded = [] if is_test else [line for line in run if any(map(str.isalnum, module.source.line(line)))]
        if worded:
            yield module, worded[0], worded[-1]


def _around(site: Site, between: Sequence[Span], project: Project) -> Span:
    """The smallest declaration that holds a place, or else the stretch between two tests."""
    tops = project.definitions(site.file)
    members = [member for top in tops if top.is_class for member in top.members.values()]
    spans = [*filter(None, map(_declaration, [*tops, *members])), *between]
    holding = [span for span in spans if span[0].path == site.file and span[1] <= site.line <= span[2]]
    return min(holding, key=lambda span: span[2] - span[1], default=_span(site))


def _fit(spans: Iterable[Span], limit: int, each: int) -> tuple[Excerpt, ...]:
    shown: list[Excerpt] = []
    for span in dict.fromkeys(spans):
        if limit < _WORTH_SHOWING:
            break
        excerpt = _cut(span, min(limit, each))
        if not any(_holds(earlier, excerpt) for earlier in shown):
            shown = [*(earlier for earlier in shown if not _holds(excerpt, earlier)), excerpt]
            limit -= len(excerpt.text)
    return tuple(shown)


def _holds(outer: Excerpt, inner: Excerpt) -> bool:
    return outer.file == inner.file and inner.text in outer.text


def _cut(span: Span, limit: int) -> Excerpt:
    module, first, last = span
    source = module.source
    start, whole_end = source.start_of(first), source.start_of(last + 1) - 1
    end = min(whole_end, start + limit)
    code, at = "", start
    for offset, comment in module.parsed.comments(start, end):
        begin, finish = max(offset, at), min(offset + len(comment.encode()), end)
        blank = "\n".join(" " * len(line) for line in source.text(begin, finish).split("\n"))
        code, at = code + source.text(at, begin) + blank, finish
    return Excerpt(module.path, first, source.text(start, end), code + source.text(at, end), end < whole_end)
