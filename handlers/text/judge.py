"""What we say about the second judge. Its own words are always quotes, so every output escapes them."""

from handlers.text.escape import code, prose
from handlers.text.layout import bullets, folded, paragraphs, table
from handlers.text.phrases import count, place
from scoring.report import Opinion, Report, Standing, TestReport
from scoring.report.prose import Prose, join, say

TITLE = "Second judge"
_NAME_LIMIT = 120


def overview(report: Report) -> Prose | None:
    """How many tests it read, and why it was not heard on the rest."""
    hearing, opinions = report.hearing, [test.opinion for test in report.tests if test.opinion]
    if hearing is None:
        return None
    sentences = [say(f"The model {{}} read {count(len(opinions), 'test')}.", hearing.model)] if opinions else []
    if dropped := sum(opinion.standing is Standing.DROPPED for opinion in opinions):
        sentences.append(say(f"Checked against the code and the hard rules, {dropped} of its findings fell away."))
    if hearing.unheard:
        tests, why = count(len(hearing.unheard), "test"), "; ".join(hearing.problems)
        sentences.append(say(f"The judge was not heard on {tests}: {why}. The structural audit is whole."))
    return join(sentences)


def _verdict(opinion: Opinion) -> Prose:
    endings = {
        Standing.DISAGREED: ", but the structural finding stands",
        Standing.LOWERED: f", which stands as a fix because {opinion.note}",
        Standing.DROPPED: f", which was dropped because {opinion.note}",
    }
    said = f"The second judge says {opinion.verdict}{endings.get(opinion.standing, '')}."
    return Prose(said + " Its reason: {}", (opinion.reason,)) if opinion.reason else say(said)


def in_full(opinion: Opinion) -> Prose:
    scores = Prose(
        f"It gives impact {opinion.impact} ({{}}) and probability {opinion.probability} ({{}}), which decide nothing.",
        (opinion.impact_reason, opinion.probability_reason),
    )
    return join([_verdict(opinion), scores])


def disagreement(test: TestReport) -> Prose | None:
    return _verdict(test.opinion) if test.opinion and test.opinion.standing is Standing.DISAGREED else None


def notes(report: Report) -> list[Prose]:
    """The overview, and then each disagreement. Empty where the judge is off."""
    said = overview(report)
    if said is None:
        return []
    disputed = ((test, disagreement(test)) for test in report.tests)
    return [said, *(join([say("{}:", test.full_name), words]) for test, words in disputed if words)]


def section(report: Report) -> str:
    """For the summary, as Markdown."""
    if report.hearing is None:
        return ""
    said, *disputed = map(prose, notes(report))
    rows = [_row(test, test.opinion) for test in report.tests if test.opinion]
    titles = ["Test", "Its verdict", "Its usefulness", "The engine's"]
    return paragraphs(
        f"**{TITLE}.** {said}",
        bullets("Where it disagrees", disputed, 3_000),
        folded("The model's verdicts and scores", table(titles, rows, 5_000)) if rows else "",
    )


def _row(test: TestReport, opinion: Opinion) -> list[str]:
    scored = (opinion.impact, opinion.probability), (test.usefulness.impact, test.usefulness.probability)
    return [
        f"{code(test.full_name, _NAME_LIMIT)}<br>{place(test.file, test.start_line)}",
        f"{opinion.verdict} ({': '.join(filter(None, (opinion.standing, opinion.note)))})",
        *(f"{impact} \u00d7 {probability} = {impact * probability}" for impact, probability in scored),
    ]
