"""A small real project, and `testworth prove` run on it as a user would."""

import io
import json
import os
import subprocess
import sys
import tempfile
from contextlib import redirect_stderr, redirect_stdout
from dataclasses import dataclass
from pathlib import Path
from textwrap import dedent

import psutil
import pytest

from bot.cli import main
from tests.cli.shop import new_repository

TESTWORTH = str(Path(sys.executable).with_name("testworth"))
PYTEST_SETTINGS = {"pytest.ini": "[pytest]\npythonpath = .\n"}


@dataclass
class Proved:
    status: int
    out: str
    err: str

    @property
    def json(self):
        assert self.out, self.err
        return json.loads(self.out)

    @property
    def unguarded(self):
        return {line["before"].strip(): line["kind"] for line in self.json["unguarded"]}

    @property
    def not_reached(self):
        return [entry["reason"] for entry in self.json["proof"]["not_reached"]]

    def test(self, name):
        return next(test for test in self.json["tests"] if test["fullName"] == name)

    def proof(self, name):
        return self.test(name)["proof"]

    def findings(self, name):
        return [(found["rule"], found["strength"]) for found in self.test(name)["findings"]]


class Project:
    """`base` is committed, and `change` is then written over it."""

    def __init__(self, home, base, change):
        self.folder, self.temporary = new_repository(home / "project"), home / "temporary"
        self.root = self.folder.root
        self.temporary.mkdir()
        self.head = self.folder.commit({name: dedent(text).lstrip("\n") for name, text in base.items()})
        self.folder.write({name: dedent(text).lstrip("\n") for name, text in change.items()})

    @property
    def variables(self):
        return {"VIRTUAL_ENV": sys.prefix, "TMPDIR": str(self.temporary), "PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"}

    def start(self):
        command, environment = [TESTWORTH, "prove", "--format", "json"], os.environ | self.variables
        return subprocess.Popen(command, cwd=self.root, env=environment, stdout=subprocess.PIPE, text=True)

    def prove(self, *arguments, **variables):
        """In this process, which has the engine loaded already."""
        out, err = io.StringIO(), io.StringIO()
        with pytest.MonkeyPatch.context() as patch, redirect_stdout(out), redirect_stderr(err):
            for name, value in (self.variables | variables).items():
                patch.setenv(name, value)
            patch.setattr(tempfile, "tempdir", str(self.temporary))
            patch.setattr(sys, "argv", ["testworth", "prove", "--format", "json", *map(str, arguments)])
            patch.chdir(self.root)
            with pytest.raises(SystemExit) as stop:
                main()
        return Proved(stop.value.code, out.getvalue(), err.getvalue())

    def contents(self):
        files = (path for path in self.root.rglob("*") if path.is_file() and ".git" not in path.parts)
        return {str(path.relative_to(self.root)): path.read_bytes() for path in files}

    def left_behind(self):
        """Our folders, and the processes that work in one."""
        processes = [one.info for one in psutil.process_iter(["cwd", "cmdline"])]
        running = [one["cmdline"] for one in processes if str(one["cwd"]).startswith(str(self.temporary))]
        return [*self.temporary.glob("testworth-*"), *running]
