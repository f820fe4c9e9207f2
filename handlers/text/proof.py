"""What we say of a `testworth prove` result. It comes from the pull request's own workflow, and we say so."""

from handlers.state import ProofResult, PullState, Tracked, UnguardedLine
from handlers.text import markers
from handlers.text.escape import code
from handlers.text.layout import bullets, excerpt, folded, paragraphs
from handlers.text.listing import NAME_LIMIT
from handlers.text.phrases import commit, count, place

BUDGET = 3_000

_SOURCE = "<sub>From this pull request's own run of `testworth prove`. It holds no gate and needs no answer.</sub>"
_GONE = "**The run on"


def review_body(comments: int) -> str:
    return f"`testworth prove` found {count(comments, 'changed line')} that no test guards."


def comment(key: str, line: UnguardedLine) -> str:
    heading = "**No test guards this line** · `unguarded`"
    advice = "Add a test whose outcome differs under it."
    case = f"{_why(line)}, so this break would go unnoticed. {advice}"
    return paragraphs(markers.unguarded(key), heading, case, excerpt(line.before, line.after), _SOURCE)


def no_longer(key: str, body: str, head: str) -> str:
    earlier = body.partition("\n")[2].strip()
    if earlier.startswith(_GONE):
        return body
    closing = f"{_GONE} {commit(head)} no longer reports this line.**"
    return paragraphs(markers.unguarded(key), closing, folded("The earlier result", earlier))


def _why(line: UnguardedLine) -> str:
    if line.tests_run > 1:
        return f"All {line.tests_run} tests that reach it pass when it is changed"
    return "The one test that reaches it passes when it is changed" if line.tests_run else "No test runs it"


def on_finding(state: PullState, finding: Tracked) -> str:
    notes = state.current_proof.notes if state.current_proof else ()
    for note in (each for each in notes if (each.file, each.full_name, each.signal) == (*finding.test, finding.signal)):
        if finding.rule in note.withdraws:
            return (
                "This pull request's run of `testworth prove` disagrees: it says that the test failed when the code"
                " was broken. The author controls that run, so a maintainer decides."
            )
        if finding.rule in note.confirms:
            return "This pull request's run of `testworth prove` agrees."
    return ""


def section(result: ProofResult | None) -> str:
    if result is None:
        return ""
    if result.problem:
        return f"**The result of `testworth prove` was not used**, because {result.problem}."
    partial = " The run did not reach every changed line." * result.is_partial
    lines = [
        f"{place(line.file, line.start_line)}: {_why(line)}{' (minor)' * line.minor}." for line in result.unguarded
    ]
    doubts = []
    for note in result.notes:
        test = f"{code(note.full_name, NAME_LIMIT)} in {code(note.file)}"
        doubts += [f"{test} passed under every break."] * note.is_blind
        doubts += [f"{test} never ran its check on line {note.dead_line}."] * bool(note.dead_line)
        doubts += [f"{test}: the run disagrees with {code(rule)}, which stands." for rule in note.withdraws]
    return paragraphs(
        f"**By this pull request's run of `testworth prove`**, its tests caught {result.caught} of"
        f" {count(result.breaks, 'break')}.{partial} This is advice.",
        bullets("Lines that no test guards", lines, BUDGET),
        bullets("Tests to look at", doubts, BUDGET),
    )
