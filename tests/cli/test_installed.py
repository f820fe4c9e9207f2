"""The command as a wheel installs it, in a process of its own."""

import json
import os
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest
import yaml
from hatchling.builders.wheel import WheelBuilder

from tests.cli.shop import IMPORT, hollow, sound

ROOT = Path(__file__).parents[2]


@pytest.fixture(scope="module")
def installed(tmp_path_factory):
    folder = tmp_path_factory.mktemp("site-packages")
    with zipfile.ZipFile(next(WheelBuilder(str(ROOT)).build(directory=str(folder), versions=["standard"]))) as wheel:
        wheel.extractall(folder)
    script = tmp_path_factory.mktemp("bin") / "testworth"
    script.write_text(
        f"#!{sys.executable}\nimport sys\nsys.path.insert(1, {str(folder)!r})\n"
        "from testworth.__main__ import main\nmain()\n"
    )
    script.chmod(0o755)
    return script


def test_it_imports_nothing_of_the_audited_repository(installed, shop):
    trap = "open('imported', 'w')\n"
    shop.write(dict.fromkeys(["bot/__init__.py", "handlers/__init__.py", "scoring.py", "typer.py", "re2.py"], trap))
    shop.write(
        {
            "conftest.py": trap,
            ".github/testworth.yml": "tests: {ignore: [old/]}",
            "test_a.py": IMPORT + hollow("test_a"),
        }
    )

    done = subprocess.run(
        [installed, "audit", "--format", "html"], env={**os.environ, "PYTHONPATH": "."}, capture_output=True, text=True
    )

    assert (done.returncode, done.stderr) == (0, "")
    assert "Fix: this test cannot fail" in done.stdout
    assert not (shop.root / "imported").exists()


def test_a_rules_page_comes_with_it(installed, tmp_path):
    done = subprocess.run([installed, "rule", "tautology"], cwd=tmp_path, capture_output=True, text=True)

    assert done.stdout == (ROOT / "docs/rules/tautology.md").read_text()


def test_a_full_disk_is_not_taken_for_a_failed_gate(installed, shop):
    if not os.path.exists("/dev/full"):
        pytest.skip("needs /dev/full")
    with open("/dev/full", "w") as full:
        done = subprocess.run([installed, "audit"], stdout=full, stderr=subprocess.PIPE, text=True)

    assert (done.returncode, done.stderr) == (
        2,
        "testworth: the output could not be written: No space left on device\n",
    )


def test_an_audit_loads_none_of_the_slow_libraries(installed, shop):
    command = [sys.executable, "-X", "importtime", installed, "audit", "--all", "--format", "json"]

    done = subprocess.run(command, capture_output=True, text=True)

    imported = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert len(json.loads(done.stdout)["tests"]) == 1
    assert imported & {"typer", "fastapi", "dbos", "sqlalchemy", "githubkit", "httpx", "yaml", "rich"} == {"typer"}


def test_the_pre_commit_hook_stops_a_hollow_test_and_lets_a_sound_one_through(installed, shop):
    (hook,) = yaml.safe_load((ROOT / ".pre-commit-hooks.yaml").read_text())
    script = shop.root / ".git/hooks/pre-commit"
    shutil.copy(installed, script)
    script.write_text(f"#!/bin/sh\nexec {installed.parent}/{hook['entry']} {' '.join(hook['args'])}\n")

    shop.write({"tests/test_prices.py": IMPORT + hollow("test_old")})
    with pytest.raises(subprocess.CalledProcessError) as refused:
        shop.git("commit", "--all", "--message", "Hollow")
    shop.write({"tests/test_prices.py": IMPORT + sound("test_old", 5)})
    shop.git("commit", "--all", "--message", "Sound")

    assert "tautology" in refused.value.stderr
    assert shop.git("log", "--format=%s").splitlines() == ["Sound", "Start"]
