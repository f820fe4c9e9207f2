"""What `testworth fix` prints."""

import codecs
import difflib
import io
from collections import Counter
from collections.abc import Iterator

from bot.formats import Outcome, shown
from bot.formats.as_text import SIGN_COLOURS, Pen, entry_block
from bot.local.fixes import Fixes
from handlers.entries import of_comment
from handlers.proposals import proposals_of
from handlers.text.phrases import count
from scoring.report import Action, Report, TestReport
from scoring.syntax.source import normalise

_MOST_LINES = 40


def patch(fixes: Fixes) -> bytes:
    """For `git apply`, byte for byte. A file in UTF-16 is shown as text, which does not apply."""
    return b"".join(line for path in sorted(fixes.after) for line in _patch_of(path, fixes))


def _patch_of(path: str, fixes: Fixes) -> Iterator[bytes]:
    after, name = fixes.after[path], path.encode(errors="surrogateescape")
    old, new = (io.BytesIO(_as_text(content or b"")).readlines() for content in (fixes.before[path], after))
    target = b"/dev/null" if after is None else _quoted(b"b/" + name)
    for line in difflib.diff_bytes(difflib.unified_diff, old, new, _quoted(b"a/" + name), target):
        yield line if line.endswith(b"\n") else line + b"\n\\ No newline at end of file\n"


def _as_text(content: bytes) -> bytes:
    is_wide = content.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    return content.decode("utf-16").encode() if is_wide else content


def _quoted(name: bytes) -> bytes:
    """As git quotes a name that would otherwise end its line or its field."""
    escaped = b"".join(b"\\%03o" % byte if byte < 32 or byte in b'"\\' else bytes([byte]) for byte in name)
    return b'"%s"' % escaped if escaped != name else name + b"\t" * (b" " in name)


def patch_for_a_terminal(fixes: Fixes, pen: Pen) -> str:
    lines = patch(fixes).decode(errors="replace").replace("\r\n", "\n").split("\n")
    return "\n".join(pen(line, SIGN_COLOURS.get(line[:1])) for line in lines)


def case_against(test: TestReport, outcome: Outcome, pen: Pen) -> str:
    """The finding and the whole test, for someone who is asked whether it may go."""
    raw = outcome.snapshot.read([test.file])[test.file]
    content = normalise(raw) if isinstance(raw, bytes) else raw
    lines = content.decode().split("\n")[test.start_line - 1 : test.end_line] if isinstance(content, bytes) else []
    code = [pen(f"  - {line}", "red") for line in lines[:_MOST_LINES]]
    code += [f"  and {count(len(lines) - _MOST_LINES, 'more line')}"] if lines[_MOST_LINES:] else []
    return "\n".join([entry_block(of_comment(proposals_of(Report((test,)), outcome.config)), pen), *code])


def account(fixes: Fixes, outcome: Outcome, pen: Pen, *, is_written: bool, may_delete: bool) -> str:
    repaired = Counter(file for file, _ in {(test.file, test.full_name) for test in fixes.repaired})
    deleted = Counter(test.file for test in fixes.deleted)
    lines = [
        f"{pen(path, bold=True)}  {_done(repaired[path], deleted[path])}{', and the file' * (content is None)}"
        for path, content in sorted(fixes.after.items())
        if is_written
    ]
    lines += [
        f"{pen(f'{test.file}  {test.full_name}', bold=True)}  {pen(f'left as it is: {reason}', 'yellow')}"
        for test, reason in fixes.declined.values()
    ]
    lines += [pen(f"{file.file}  not analysed: {file.reason}") for file in outcome.report.skipped]
    if fixes.after:
        done = f"{_done(repaired.total(), deleted.total())} in {count(len(fixes.after), 'file')}"
        lines.append(pen(f"{done}. Now run the tests." if is_written else f"Without --diff: {done}.", bold=True))
    else:
        scope = f" in the tests changed since {outcome.since}; --all takes every test" if outcome.since else ""
        lines.append(pen(f"Nothing to change{scope}.", bold=True))
    return "\n".join([*lines, *map(pen, _left(fixes, outcome, may_delete=may_delete))]) + "\n"


def _done(repaired: int, deleted: int) -> str:
    parts = ((repaired, "repaired"), (deleted, "deleted"))
    return " and ".join(f"{count(number, 'test')} {verb}" for number, verb in parts if number)


def _left(fixes: Fixes, outcome: Outcome, *, may_delete: bool) -> Iterator[str]:
    actions = Counter(test.action for test in fixes.left)
    if actions[Action.DELETE] and not may_delete:
        yield f"{count(actions[Action.DELETE], 'test')} proposed for deletion: add --deletions or --interactive."
    if actions[Action.FIX]:
        task = shown.command(outcome, "audit", "--format", "prompt")
        yield f"{count(actions[Action.FIX], 'test')} to fix by hand, or by a coding agent: {task}"
