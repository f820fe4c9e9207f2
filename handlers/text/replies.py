"""Our answers to commands."""

from collections.abc import Sequence

from handlers.cases import Case
from handlers.ledger import LEARN_FROM, RuleCount
from handlers.proposals import Proposal
from handlers.state import Tracked
from handlers.text import comment, judge, listing, phrases
from handlers.text.escape import code, plain, prose
from handlers.text.layout import fit, paragraphs, table
from scoring.report import Axis
from scoring.report.changes import ChangeFinding
from scoring.report.scores import Risk

HELP = """\
| Command | Who | What it does |
| --- | --- | --- |
| `/testworth audit [path]`, `/re-audit` | maintainers, the author | Audits the current head again. A changed file \
that you name is read as a test file, whatever it is called. |
| `/testworth confirm ID…` | maintainers | Agrees with findings, as 👍 does. Takes `all`. |
| `/testworth dismiss ID… [reason]` | maintainers | Rejects findings, as 👎 does. Takes `all`. |
| `/testworth explain ID` | maintainers, the author | Gives the whole reasoning, scores included. |
| `/testworth stats` | maintainers, the author | Shows how each rule has fared in this repository. |

Start a line with the command. In a finding's own thread you can leave out the ID."""

MAINTAINERS_ONLY = "Only people with write access can confirm or dismiss a finding. Please ask a maintainer."
NOT_THE_AUTHOR = "This repository sets `allow_author: false`, so another maintainer has to decide on your tests."
NO_FINDINGS = "This pull request has no findings."
CLOSED = "This pull request is closed, so it was not audited."
ALLOWANCE_SPENT = "That was your last command for a few minutes. Every push is still audited."
HINT_IN_THREAD = (
    "testworth cannot read replies. To answer, react to the finding with 👍 to confirm or 👎 to dismiss, or start a"
    " line with `/testworth dismiss` and your reason."
)
HINT = (
    "testworth reads only reactions and commands. React to a finding with 👍 to confirm or 👎 to dismiss, or start a"
    " line with `/testworth dismiss ID reason`. `/testworth help` lists the rest."
)


def unknown_command(name: str) -> str:
    return paragraphs(f"There is no command {code(name, 40)}.", HELP)


def needs_id(command: str) -> str:
    return f"Please name a finding, as in `/testworth {command} a3f9c1`. The summary lists the IDs."


def unknown_ids(ids: Sequence[str]) -> str:
    return f"This pull request has no finding {', '.join(map(code, ids[:20]))}. The summary lists the IDs."


def newer_than_command(findings: Sequence[Tracked]) -> str:
    return f"This does not apply to {comment.ids(findings)}, which appeared or changed after you wrote it."


def lines_of(head: str) -> str:
    return f"These line numbers belong to {phrases.commit(head)}. Later pushes have not been audited yet."


def no_tests_in(path: str) -> str:
    return f"The audit ran again. This pull request adds or changes no test in {code(path)}."


def too_many_audits(limit: int) -> str:
    return f"An author can ask for {limit} audits an hour. Every push is still audited, and a maintainer can ask too."


def stats(counts: Sequence[RuleCount]) -> str:
    if not counts:
        return "This repository has had no findings yet."
    rows = [
        [code(each.rule), str(each.confirmed), str(each.dismissed), str(each.unanswered), shown_where(each)]
        for each in counts
    ]
    return paragraphs(
        table(["Rule", "confirmed", "dismissed", "unanswered", "shown"], rows, 10_000),
        f"A rule that is dismissed in more than half of at least {LEARN_FROM} decisions moves to the summary.",
    )


def shown_where(counts: RuleCount) -> str:
    return "summary only" if counts.muted else "inline"


def explanation(finding: Tracked, case: Case | None) -> str:
    where = listing.where(case) if case else code(finding.test[0])
    heading = (
        f"**{phrases.headline(finding.action, finding.rule)}** · {code(finding.id)} · {comment.standing(finding)}\n\n"
        f"{code(finding.full_name)} {'at' if case else 'in'} {where}"
    )
    if case is None:
        why = f"It is not cured: {prose(finding.uncured.why)}." if finding.uncured else "It is not in the latest audit."
        return paragraphs(heading, f"{why} Its evidence was {code(finding.evidence)}.")
    match case.source:
        case Proposal() as proposal:
            return paragraphs(heading, fit(_reasoning(proposal), 12_000))
        case ChangeFinding() as change:
            return paragraphs(heading, prose(case.reason), *comment.what_changed(change), "\n".join(_risk(change.risk)))
    return paragraphs(heading, prose(case.reason))


def _reasoning(proposal: Proposal) -> list[str]:
    test, use = proposal.test, proposal.test.usefulness
    axes = ", ".join(f"{axis} {'passes' if test.passes(axis) else 'fails'}" for axis in Axis)
    lines = [f"- **Verdict {test.verdict}**: {axes}." + " It is protected from deletion." * test.protected]
    for each in test.findings:
        lines.append(f"  - {code(each.rule)}: {prose(each.rationale)}")
        lines += [f"    - {comment.evidence(cited)}" for cited in (each.evidence, *each.citations)]
    if not test.findings:
        lines.append(f"  - {prose(phrases.reason(proposal))}")
    if use.known:
        lines += [
            f"- **Usefulness {use.score} of 25**. It ranks the test, and is no reason by itself to delete it.",
            f"  - Impact {use.impact}: {prose(use.impact_reason)}",
            f"  - Probability {use.probability}: {prose(use.probability_reason)}",
            *_risk(test.risk),
        ]
    else:
        lines.append("- **Usefulness and risk unknown**: the code under test could not be resolved.")
    if test.opinion:
        lines.append(f"- {prose(judge.in_full(test.opinion))}")
    return lines


def _risk(risk: Risk) -> list[str]:
    return [
        f"- **Risk {risk.severity_level}, {risk.raw_score} of 10**: {prose(risk.justification)}",
        *(f"  - {plain(reference)}" for reference in risk.standard_references),
    ]
