"""The CPU time of a whole audit, as a multiple of only parsing its test files, beside the linters."""

import argparse
import json
import time
from pathlib import Path

import tree_sitter_go
import tree_sitter_java
import tree_sitter_python
import tree_sitter_typescript
from tree_sitter import Language, Parser

from benchmarks.measure import TESTWORTH, measure
from benchmarks.suites import SUITES, TYPED_SUITES, linters, suite, test_files


def parse_seconds(folder: Path, files: list[str]) -> float:
    """With the files in memory and the grammars loaded."""
    parsers = {
        ".go": Parser(Language(tree_sitter_go.language())),
        ".java": Parser(Language(tree_sitter_java.language())),
        ".py": Parser(Language(tree_sitter_python.language())),
        ".ts": Parser(Language(tree_sitter_typescript.language_typescript())),
    }
    tsx = Parser(Language(tree_sitter_typescript.language_tsx()))
    work = [(parsers.get(Path(file).suffix, tsx), (folder / file).read_bytes()) for file in files]
    started = time.process_time()
    for parser, source in work:
        parser.parse(source)
    return time.process_time() - started


def main() -> None:
    options = argparse.ArgumentParser(description=__doc__)
    options.add_argument("suites", nargs="*", default=SUITES + TYPED_SUITES, help=", ".join(SUITES + TYPED_SUITES))
    options.add_argument("--runs", type=int, default=3)
    options.add_argument("--no-linters", action="store_true")
    arguments = options.parse_args()
    for name in arguments.suites:
        folder = suite(name)
        files = test_files(folder)
        audit = [TESTWORTH, "audit", "--all", "--format=json"]
        costs, parses = {}, []
        for tool, command in {"testworth": audit, **({} if arguments.no_linters else linters(files))}.items():
            runs = []
            for _ in range(arguments.runs):
                runs.append(measure(command, folder))
                # Between the runs, since one slow moment here would flatter them all.
                parses += [parse_seconds(folder, files) for _ in range(3)]
            costs[tool] = min(runs, key=lambda cost: cost.cpu_seconds)
        parse = min(parses)
        report = json.loads(costs["testworth"].output)
        megabytes = sum((folder / file).stat().st_size for file in files) / 1e6
        print(
            f"{name}: {len(report['tests']):,} tests in {len(files)} files ({len(report['skipped'])} not analysed), "
            f"{megabytes:.1f} MB, parsed in {parse:.2f} s"
        )
        for tool, cost in costs.items():
            print(
                f"  {tool:<20} {cost.cpu_seconds / parse:5.1f}x  {cost.cpu_seconds:6.2f} s CPU"
                f"  {cost.wall_seconds:6.2f} s wall"
                + (f"  {cost.peak_megabytes:5.0f} MB" if cost.peak_megabytes else "")  # over before a sample
            )


if __name__ == "__main__":
    main()
