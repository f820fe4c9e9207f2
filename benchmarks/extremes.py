"""An audit of one test, which is nearly all start-up, and audits of files in which every test is a duplicate."""

import subprocess
import tempfile
from pathlib import Path

from benchmarks.measure import TESTWORTH, measure

PRODUCT = "def fare(kilometres):\n    return 200 + 15 * kilometres\n"
TEST = "def test_{}():\n    assert fare(4) == 260\n\n\n"


def main() -> None:
    for copies in (1, 150, 1_500):
        with tempfile.TemporaryDirectory() as name:
            folder = Path(name)
            subprocess.run(["git", "init", "--quiet"], cwd=folder, check=True)
            (folder / "fares.py").write_text(PRODUCT)
            tests = "".join(map(TEST.format, range(copies)))
            (folder / "test_fares.py").write_text(f"from fares import fare\n\n\n{tests}")
            cost = measure([TESTWORTH, "audit", "--all", "--format=json"], folder, runs=10)
        print(f"{copies:>5,} alike  {cost.cpu_seconds:5.2f} s CPU  {cost.wall_seconds:5.2f} s wall")


if __name__ == "__main__":
    main()
