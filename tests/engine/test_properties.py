"""What must not change a verdict, tried on every snippet."""

import ast
import codecs
import re

from hypothesis import given, settings
from hypothesis import strategies as st

from scoring.audit import audit, find_test_files
from scoring.config import Config
from scoring.snapshot import MemorySnapshot
from tests.engine.repo import report_on, snapshot
from tests.engine.snippets import every_snippet

REPOSITORIES = [snippet.values[0] for snippet in every_snippet()]
repositories = st.sampled_from(REPOSITORIES)
python_repositories = st.sampled_from([files for files in REPOSITORIES if list(files)[-1].endswith(".py")])
many = settings(max_examples=120)


def verdicts(files):
    return [(test.full_name, test.verdict, [found.rule for found in test.findings]) for test in report_on(files).tests]


def judgements(files):
    return [
        (test.full_name, test.signal, test.verdict, [found.rule for found in test.findings], test.usefulness.score)
        for test in report_on(files).tests
    ]


def with_test_file(files, rewrite):
    path = list(files)[-1]
    return files | {path: rewrite(files[path])}


@many
@given(repositories, st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]), st.sampled_from(["\n", "\r\n"]))
def test_line_ends_and_byte_order_marks_change_nothing_at_all(files, encoding, line_end):
    saved = {path: text.replace("\n", line_end).encode(encoding) for path, text in files.items()}
    assert report_on(saved) == report_on({path: text.encode() for path, text in files.items()})


@many
@given(repositories, st.randoms(use_true_random=False))
def test_comments_and_blank_lines_change_no_verdict_and_no_signal(files, random):
    comment = "# a remark" if list(files)[-1].endswith(".py") else "// a remark"

    def annotate(line):
        ends_a_statement = line.endswith((";", "{", ":")) or (comment.startswith("#") and line.endswith(")"))
        return line + random.choice(["", "\n", f"  {comment}", f"\n{comment}"]) if ends_a_statement else line

    annotated = with_test_file(files, lambda text: "\n".join(map(annotate, text.split("\n"))))
    assert judgements(annotated) == judgements(files)


def keeps_comments(files):
    """Python's own printer drops comments, and a comment can say that a test's point is not to raise."""
    return "#" not in files[list(files)[-1]]


@many
@given(python_repositories.filter(keeps_comments))
def test_python_printed_anew_has_the_same_verdicts_and_signals(files):
    assert judgements(with_test_file(files, lambda text: ast.unparse(ast.parse(text)))) == judgements(files)


@many
@given(repositories.filter(lambda files: not list(files)[-1].endswith(".py")))
def test_javascript_laid_out_anew_has_the_same_verdicts_and_signals(files):
    def lay_out(text):
        requoted = re.sub(r"""(['"])([\w ./@-]*)\1""", lambda m: f'"{m[2]}"' if m[1] == "'" else f"'{m[2]}'", text)
        lines = (line if "//" in line else break_up(line) for line in requoted.split("\n"))
        return "\n".join(lines).replace("  ", "\t")

    def break_up(line):
        return line.replace("expect(", "expect(\n\t").replace("=> {", "=>\n{\n")

    assert judgements(with_test_file(files, lay_out)) == judgements(files)


@many
@given(python_repositories.filter(keeps_comments))
def test_renaming_python_locals_changes_no_verdict(files):
    def rename(text):
        tree = ast.parse(text)
        tests = [node for node in ast.walk(tree) if isinstance(node, ast.FunctionDef) and node.name.startswith("test")]
        for position, test in enumerate(tests):
            assigned = {t.id for s in test.body if isinstance(s, ast.Assign) for t in s.targets if hasattr(t, "id")}
            assigned -= {"expected", "problems"}  # some rules read what these names say
            assigned -= {fixture.arg for fixture in test.args.args}
            for node in ast.walk(test):
                if isinstance(node, ast.Name) and node.id in assigned:
                    node.id = f"v{position}_{sorted(assigned).index(node.id)}"
                elif isinstance(node, ast.Nonlocal):
                    node.names = [f"v{position}_{sorted(assigned).index(name)}" for name in node.names]
        return ast.unparse(tree)

    assert verdicts(with_test_file(files, rename)) == verdicts(files)


@many
@given(repositories.filter(lambda files: not list(files)[-1].endswith(".py")))
def test_renaming_javascript_locals_changes_no_verdict(files):
    def rename(text):
        for position, name in enumerate(re.findall(r"^ +(?:const|let) (\w+) =", text, re.M)):
            is_also_a_key = re.search(rf"[{{,] {name}( }}|,|:)|\b{name}=|['\"][^'\"\n(]*\b{name}\b", text)
            text = text if is_also_a_key else re.sub(rf"(?<![.\w]){name}\b", f"v{position}", text)
        return text

    assert verdicts(with_test_file(files, rename)) == verdicts(files)


def test_every_finding_quotes_text_that_stands_on_its_line():
    quoted = [
        (evidence, files[evidence.file].split("\n")[evidence.line - 1])
        for files in REPOSITORIES
        for test in report_on(files).tests
        for found in test.findings
        for evidence in (found.evidence, *found.citations)
    ]
    assert len(quoted) > 50
    assert [evidence for evidence, line in quoted if not evidence.quote or evidence.quote not in line] == []


@many
@given(repositories)
def test_a_remote_snapshot_gives_the_same_report(files):
    remote = MemorySnapshot(snapshot(files).files, remote=True)
    assert audit(remote, find_test_files(remote, Config()), Config()) == report_on(files)


@settings(max_examples=200)
@given(repositories, st.data())
def test_a_damaged_test_file_is_still_accounted_for(files, data):
    path = list(files)[-1]
    text = files[path].encode()
    start = data.draw(st.integers(len(text) // 2, len(text)))
    junk = data.draw(st.sampled_from([b"", b"(", b"}", b"`", b'"""', b"\\", b"\xff", codecs.BOM_UTF8, b"@", b"<a"]))
    report = report_on(files | {path: text[:start] + junk + text[start + data.draw(st.integers(0, 30)) :]})
    assert all(found.evidence.quote for test in report.tests for found in test.findings)
    assert {skipped.file for skipped in report.skipped} <= {path}
