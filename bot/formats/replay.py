"""What `testworth replay` prints."""

from collections import Counter
from collections.abc import Sequence

from bot.formats import as_json
from bot.formats.as_text import Pen, entry_block, facts
from bot.local.replay import Replayed
from handlers.text.phrases import count


def as_text(results: Sequence[Replayed], *, colour: bool) -> str:
    pen = Pen(colour)
    return "".join(_commit_text(result, pen) for result in results) + "\n" + _totals(results, pen) + "\n"


def as_document(results: Sequence[Replayed]) -> str:
    commits = [
        {
            "commit": result.commit.id,
            "subject": result.commit.subject,
            "failure": result.failure,
            "comments": [
                {"file": each.file, "fullName": each.first.full_name, "line": each.line, "rule": each.rule}
                for each in result.comments
            ],
            **as_json.report_fields(result.outcome),
        }
        for result in results
    ]
    return as_json.dumps({"schema": as_json.SCHEMA, "commits": commits})


def _commit_text(result: Replayed, pen: Pen) -> str:
    tests = count(len(result.outcome.audited), "test")
    if result.failure:
        status = pen(f"not audited: {result.failure}", "red")
    elif result.comments:
        status = pen(f"{tests}, {count(len(result.comments), 'comment')}", "yellow", bold=True)
    else:
        status = pen(f"{tests}, no comment", "green") if result.outcome.audited else pen("no tests", dim=True)
    heading = f"{pen(result.commit.id[:7], bold=True)} {pen(result.commit.subject[:72])} [{status}]\n"
    blocks = [*(entry_block(entry, pen) for entry in result.comments), *facts(result.outcome, pen)]
    indented = "".join("\n    " + block.replace("\n", "\n    ") + "\n" for block in blocks)
    return heading + (indented and f"{indented}\n")


def _totals(results: Sequence[Replayed], pen: Pen) -> str:
    rules = Counter(entry.rule for result in results for entry in result.comments)
    tests = sum(len(result.outcome.audited) for result in results)
    reviewed = sum(bool(result.comments) for result in results)
    total = f"{reviewed} of {count(len(results), 'commit')} would have drawn a review: "
    total += f"{count(rules.total(), 'comment')} on {count(tests, 'test')} added or changed."
    return "\n".join([pen(total, bold=True), *(f"{number:>5}  {rule}" for rule, number in rules.most_common())])
