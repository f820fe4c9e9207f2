"""How many seeded weakenings, skips and drops are found, each hidden in a real commit.

The victim is a test that the commit leaves as it was, in a file that it edits, so its feature is known to remain.
"""

import argparse
import gc
import random
import re
from collections import Counter
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from bot.local.repository import Repository
from scoring.audit import open_project
from scoring.changes.comparison import Comparison
from scoring.changes.findings import findings_in
from scoring.changes.sides import Sides
from scoring.config import Config
from scoring.facts.events import EQUALITIES
from scoring.facts.site import Site
from scoring.facts.tests import TestFacts
from scoring.languages.registry import FRONT_ENDS
from scoring.repository.modules import is_support_path
from scoring.snapshot import Change, Snapshot, Unreadable

MOST_FILES = 30  # in a commit that is used
_VALUE = r"""(?:[1-9]\d*|"[^"\n]+"|'[^'\n]+')"""
_LOOSER = {
    rf"^assert (.+) == {_VALUE}$": r"assert \1 is not None",
    r"^assert (.+) == ([1-9]\d*)$": r"assert \1 in (\2, 0)",
    r"^assert (len\(.+\)) == ([1-9]\d*)$": r"assert \1 >= 1",
    rf"^self.assertEqual\((.+), {_VALUE}\)$": r"self.assertTrue(\1)",
    r"\.assert_called_once_with\(.+\)$": ".assert_called()",
    r"^(pytest.raises\(\w+), match=.+\)$": r"\1)",
    rf"(?<!not)\.(toBe|toEqual)\({_VALUE}\)$": ".toBeDefined()",
    r"(?<!not)\.(toEqual|toStrictEqual)\([\[{].+\)$": ".toBeTruthy()",
    r"(?<!not)\.toHaveBeenCalledWith\(.+\)$": ".toHaveBeenCalled()",
    r"(?<!not)\.toThrow\(.+\)$": ".toThrow()",
    rf"^assert\.(?:strictE|e)qual\((.+), {_VALUE}\)$": r"assert.ok(\1)",
    rf"^(assert|require)\.Equal\(t, {_VALUE}, (.+)\)$": r"\1.NotEmpty(t, \2)",
    rf"^assertEquals\({_VALUE}, (.+)\)$": r"assertNotNull(\1)",
}
_SKIPS = {
    r"^(\s*)((async )?def test)": r"\1@pytest.mark.skip(reason='flaky')\n\1\2",
    r"^(it|test)\(": r"\1.skip(",
    r"^(func Test.*\{)$": r'\1\nt.Skip("flaky")',
    r"@Test\b": "@org.junit.jupiter.api.Disabled @Test",
}

Edit = tuple[int, int, str]


def _rewritten(site: Site, table: Mapping[str, str], flags: int, indent: int = 0) -> Iterator[Edit]:
    text = " " * indent + site.text
    for pattern, replacement in table.items():
        if re.search(pattern, text, flags):
            yield site.node.start - indent, site.node.end, re.sub(pattern, replacement, text, count=1, flags=flags)


def _loosen(test: TestFacts) -> Iterator[Edit]:
    return (edit for check in test.real_checks if check.direct for edit in _rewritten(check.site, _LOOSER, re.S))


def _cut_a_check(test: TestFacts) -> Iterator[Edit]:
    for check in test.real_checks[1:]:
        site = check.site
        stands_alone = site.module.source.line(site.line).strip().rstrip(";") == site.text
        if check.direct and check.relation in EQUALITIES and stands_alone and not check.guards:
            yield site.node.start, site.node.end, "pass" if test.file.endswith(".py") else ""


def _skip(test: TestFacts) -> Iterator[Edit]:
    site = test.site
    if not site.file.endswith(".py"):
        return _rewritten(site, _SKIPS, re.M)
    indent = site.node.start - site.module.source.start_of(site.line)
    return _rewritten(site, _SKIPS, re.M, indent) if "pytest" in site.module.bindings else iter(())


def _drop(test: TestFacts) -> Iterator[Edit]:
    yield test.site.node.start, test.site.node.end, "pass" if test.file.endswith(".py") else ""


SEEDS: dict[str, Callable[[TestFacts], Iterator[Edit]]] = {
    "loosened": _loosen,
    "check cut": _cut_a_check,
    "skipped": _skip,
    "dropped": _drop,
}


@dataclass(frozen=True)
class Seeded:
    inner: Snapshot
    path: str
    data: bytes
    remote: bool = False

    @property
    def paths(self) -> Collection[str]:
        return self.inner.paths

    def read(self, paths: Sequence[str]) -> Mapping[str, bytes | Unreadable]:
        return {**self.inner.read(paths), self.path: self.data}


def compare(head: Snapshot, base: Snapshot, changes: Sequence[Change]) -> Comparison:
    project = open_project(head, Config())
    paths = {path for change in changes for path in (change.path, change.old_path) if path}
    return Comparison(Sides(project, base, changes, FRONT_ENDS, {}), set(project.select_tests(paths)))


def trials(
    head: Snapshot, base: Snapshot, changes: Sequence[Change], chance: random.Random
) -> Iterator[tuple[str, TestFacts, bool]]:
    """Each kind of seed, with its victim and whether it was found."""
    was = compare(head, base, changes).was
    victims = [new for new, old in was.items() if new.signal == old.signal and new.counts and new.real_checks]
    for kind, seed in SEEDS.items():
        chance.shuffle(victims)
        for test, edits in ((test, edits) for test in victims if (edits := list(seed(test)))):
            (start, end, text), data = chance.choice(edits), test.site.module.source.data
            seeded = Seeded(head, test.file, data[:start] + text.encode() + data[end:])
            found = findings_in(compare(seeded, base, changes))
            yield kind, test, any(one.full_name == test.full_name for one in found)
            break


def main() -> None:
    options = argparse.ArgumentParser(description=__doc__)
    options.add_argument("repositories", type=Path, nargs="+")
    options.add_argument("--commits", type=int, default=10, help="how many of each repository's to use")
    given, made, caught = options.parse_args(), Counter[str](), Counter[str]()
    gc.set_threshold(1_000_000)  # as in a worker
    for folder in given.repositories:
        with Repository(folder) as repository:
            left = given.commits
            for commit in repository.history(repository.resolve("HEAD"), 200):
                parent, head = repository.parent_of(commit), repository.at(commit.id)
                changes = repository.changes(parent, head) if left else []
                if len(changes) > MOST_FILES or not any(is_support_path(one.old_path or "") for one in changes):
                    continue
                results = list(trials(head, repository.before(parent), changes, random.Random(commit.id)))
                left -= bool(results)
                for kind, test, was_found in results:
                    made[kind] += 1
                    caught[kind] += was_found
                    if not was_found:
                        print(f"missed: {kind}, {commit.id[:10]} {test.file}:{test.site.line}")
    print(", ".join(f"{kind}: {caught[kind]} of {made[kind]}" for kind in SEEDS))


if __name__ == "__main__":
    main()
