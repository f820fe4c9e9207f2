"""The CPU time of `prove` beside mutmut's and Stryker's, each on the same file and the same tests. Linux only.

python -m benchmarks.prove_speed prepare     # downloads; needs npm
python -m benchmarks.prove_speed [marshmallow] [mutmut] [zod] [stryker]
"""

import contextlib
import ctypes
import json
import os
import resource
import shutil
import subprocess
import sys
import tarfile
from collections.abc import Sequence
from pathlib import Path

from benchmarks.measure import TESTWORTH

WORK = Path(os.environ.get("TESTWORTH_BENCH_DIR", Path(__file__).with_name(".work"))).resolve() / "prove"
PYTHON_PACKAGES = ("mutmut==3.10.0", "pytest==9.2.0", "simplejson", "tzdata")
NODE_PACKAGES = (
    "vitest@3.2.7",
    "vite@7",
    "typescript@5",
    "@stryker-mutator/core@9.6.1",
    "@stryker-mutator/vitest-runner@9.6.1",
)
MARSHMALLOW = ("marshmallow==4.4.0", "src/marshmallow/validate.py", "tests/test_validate.py")
ZOD = ("zod@4.6.7", "src/v3/ZodError.ts", "src/v3/tests/error.test.ts")
_ADOPT_ORPHANS = 36  # PR_SET_CHILD_SUBREAPER


def run(*command: str | Path, folder: Path = WORK) -> None:
    subprocess.run(command, cwd=folder, check=True, stdout=subprocess.DEVNULL)


def unpack(pattern: str, name: str, files: dict[str, str]) -> None:
    archive, folder = next(WORK.glob(pattern)), WORK / name
    with tarfile.open(archive) as opened:
        opened.extractall(WORK, filter="data")
        (WORK / opened.getnames()[0].partition("/")[0]).rename(folder)
    archive.unlink()
    for path, text in files.items():
        (folder / path).write_text(text)
    run("git", "init", "--quiet", folder=folder)


def prepare() -> None:
    WORK.mkdir(parents=True)
    run(sys.executable, "-m", "venv", "python")
    run("python/bin/pip", "install", *PYTHON_PACKAGES)
    run("python/bin/pip", "download", "--no-deps", "--no-binary", "marshmallow", MARSHMALLOW[0])
    _, file, tests = MARSHMALLOW
    settings = f"[mutmut]\nsource_paths = src\nonly_mutate = {file}\npytest_add_cli_args_test_selection = {tests}\n"
    unpack("marshmallow-*.tar.gz", "marshmallow", {"setup.cfg": settings})
    run("python/bin/pip", "install", "--editable", "marshmallow")

    run("npm", "pack", "--silent", ZOD[0])
    _, file, tests = ZOD
    stryker = {"testRunner": "vitest", "mutate": [file], "concurrency": 1, "reporters": ["json"], "timeoutMS": 20_000}
    vitest = {"resolve": {"alias": {"zod/v3": "/src/v3/index.ts"}}, "test": {"include": [tests]}}
    files = {
        "package.json": '{"private": true, "type": "module"}',
        "stryker.config.json": json.dumps(stryker),
        "vitest.config.js": f"export default {json.dumps(vitest)};",
        ".gitignore": "/*\n!/src\n!/package.json\n!/vitest.config.js\n",
    }
    unpack("zod-*.tgz", "zod", files)
    for built in (WORK / "zod").iterdir():
        if built.name not in ("src", ".git", *files):
            shutil.rmtree(built) if built.is_dir() else built.unlink()
    run(
        "npm",
        "install",
        "--silent",
        "--no-audit",
        "--no-fund",
        "--no-package-lock",
        *NODE_PACKAGES,
        folder=WORK / "zod",
    )


def cpu_seconds(command: Sequence[str | Path], folder: Path) -> tuple[float, str]:
    """Also of the processes that it killed or left behind, which become this one's children."""
    ctypes.CDLL(None).prctl(_ADOPT_ORPHANS, 1, 0, 0, 0)
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    environment = os.environ | {"VIRTUAL_ENV": str(WORK / "python")}
    output = subprocess.run(command, cwd=folder, env=environment, check=True, stdout=subprocess.PIPE, text=True).stdout
    with contextlib.suppress(ChildProcessError):
        while True:
            os.wait()
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime, output


def with_testworth(folder: Path, file: str, tests: str, *command: str) -> None:
    for label, paths in (("prove, the lines", [file]), ("prove, the lines and each test", [file, tests])):
        options = ["--all", *paths, "--format", "json", "--jobs", "1", "--budget", "3000", *command]
        seconds, output = cpu_seconds([TESTWORTH, "prove", *options], folder)
        report = json.loads(output)
        proof, proved = report["proof"], sum(test["proof"]["status"] == "proved" for test in report["tests"])
        print(
            f"{label}: {seconds:.1f} s, {proof['breaks']} breaks, {proof['caught']} caught, {len(report['unguarded'])} "
            f"unguarded, {len(proof['not_reached'])} not reached, {proved} of {len(report['tests'])} tests proved",
            flush=True,
        )


def marshmallow() -> None:
    folder, (_, file, tests) = WORK / "marshmallow", MARSHMALLOW
    with_testworth(folder, file, tests, "--", f"{WORK}/python/bin/pytest", tests)


def mutmut() -> None:
    folder, file = WORK / "marshmallow", MARSHMALLOW[1]
    seconds, _ = cpu_seconds([WORK / "python/bin/mutmut", "run", "--max-children", "1"], folder)
    results = json.loads((folder / f"mutants/{file}.meta").read_text())["exit_code_by_key"].values()
    shutil.rmtree(folder / "mutants")
    print(f"mutmut: {seconds:.1f} s, {len(results)} breaks, {sum(code == 0 for code in results)} survived")


def zod() -> None:
    folder, (_, file, tests) = WORK / "zod", ZOD
    with_testworth(folder, file, tests, "--", "vitest")


def stryker() -> None:
    folder, file = WORK / "zod", ZOD[1]
    seconds, _ = cpu_seconds(["node_modules/.bin/stryker", "run"], folder)
    mutants = json.loads((folder / "reports/mutation/mutation.json").read_text())["files"][file]["mutants"]
    shutil.rmtree(folder / "reports")
    survived = sum(mutant["status"] in ("Survived", "NoCoverage") for mutant in mutants)
    print(f"Stryker: {seconds:.1f} s, {len(mutants)} breaks, {survived} survived or not run")


if __name__ == "__main__":
    steps = {step.__name__: step for step in (prepare, marshmallow, mutmut, zod, stryker)}
    for name in sys.argv[1:] or list(steps)[1:]:
        steps[name]()
