"""Every weakened, disabled or dropped test in a repository's last commits, to read, and how many commits drew one."""

import argparse
import gc
import textwrap
from collections import Counter
from pathlib import Path

from bot.local.repository import Repository
from handlers.proposals import first_comments
from scoring.audit import audit_change
from scoring.config import Config
from scoring.report import Report
from scoring.report.changes import by_comment
from scoring.repository.modules import is_support_path


def show(commit: str, report: Report) -> None:
    for group in by_comment(report.changes):
        first = group[0]
        print(f"{commit[:10]} {first.rule} x{len(group)} {first.file}:{first.start_line}")
        print(*(f"    * {finding.full_name}" for finding in group[:12]), sep="\n")
        print(textwrap.indent(first.before, "    - "), textwrap.indent(first.after, "    + "), sep="\n")
        print(f"    {first.rationale} {first.now_passes or ''} {' '.join(first.changed_code)}")
    for function in report.bare:
        print(f"{commit[:10]} bare {function.file}:{function.line} {function.name} {function.risk.severity_level}")


def main() -> None:
    options = argparse.ArgumentParser(description=__doc__)
    options.add_argument("repository", type=Path)
    options.add_argument("--head", default="HEAD")
    options.add_argument("--commits", type=int, default=200)
    given, counts = options.parse_args(), Counter[str]()
    gc.set_threshold(1_000_000)  # as in a worker
    with Repository(given.repository) as repository:
        for commit in repository.history(repository.resolve(given.head), given.commits):
            parent, head = repository.parent_of(commit), repository.at(commit.id)
            changes = repository.changes(parent, head)
            if any(is_support_path(change.path or change.old_path or "") for change in changes):
                report = audit_change(head, repository.before(parent), changes, Config())
                show(commit.id, report)
                counts["change tests"] += bool(report.tests or report.removed or report.changes)
                counts["draw a comment on the change"] += bool(report.changes)
                counts["draw any comment"] += bool(report.changes or first_comments(report, Config()))
    print("Commits that", ", ".join(f"{label}: {count}" for label, count in counts.items()))


if __name__ == "__main__":
    main()
