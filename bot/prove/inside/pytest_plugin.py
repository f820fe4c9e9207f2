"""Has pytest collect once, and fork for each job. PYTEST_DONT_REWRITE

A second process waits where no conftest has been read. Its forks collect again, for breaks that act on import.
"""

from __future__ import annotations

import gc
import json
import os
import re
import sys
import tempfile
import traceback
import warnings
from collections import Counter
from collections.abc import Generator
from functools import cache
from time import perf_counter
from typing import Any

import pytest

from . import guards, switch

_COPY: str = switch.SETTINGS["copy"]
Hook = Generator[None, Any, None]

os.environ["PYTEST_ADDOPTS"] = os.environ.get("TESTWORTH_PYTEST_ADDOPTS", "")  # a pytest that a test starts is not ours


def _next_job(pipe: str) -> dict[str, Any] | None:
    """Returns in a fork for each job, and in this process with None when there are no more."""
    with open(os.path.join(switch.FOLDER, pipe), "rb") as jobs:
        while job := json.loads(jobs.readline() or "null"):
            gc.freeze()  # a collection in the fork would copy every page
            with warnings.catch_warnings():
                warnings.simplefilter("ignore")
                child = os.fork()
            if not child:
                switch.turn_on(job["breaks"])
                switch.most_steps = job["steps"] or float("inf")
                return dict(job)
            switch.tell("done", status=os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]))
    return None


@cache
def _relative(path: object) -> str:
    return os.path.relpath(os.path.realpath(str(path)), _COPY)


def _file_of(node: Any) -> str:
    return _relative(getattr(node, "path", None) or node.fspath)


def _describe(error: BaseException) -> str:
    return traceback.format_exception_only(type(error), error)[-1].strip().partition("\n")[0][:300]


def _failed_checks(error: BaseException, file: str) -> list[int]:
    """The lines of the test's file at which a check failed, as opposed to a crash of the product."""
    if not isinstance(error, (AssertionError, pytest.fail.Exception)):
        return []
    frames = [(frame.f_code.co_filename, line) for frame, line in traceback.walk_tb(error.__traceback__)]
    ours = [(_relative(name), line) for name, line in frames if name.startswith(_COPY) and "-packages/" not in name]
    return [line for name, line in ours if name == file] if ours and ours[-1][0] == file else []


def _cause_in(failure: str) -> str:
    """The line that names the last error. Those after it are hints."""
    marked = [line[1:].strip() for line in failure.splitlines() if line.startswith("E ")]
    named = [line for line in marked if re.match(r"(?!Hint|HINT|Note)[\w.]*[A-Z]\w*: ", line)]
    return named[-1] if named else marked[-1] if marked else " ".join(failure.split())


class _Runner:
    def __init__(self, job: dict[str, Any] | None) -> None:
        self.job = job  # set from the start in a fork that collects for itself
        self.items: dict[Any, dict[str, str]] = {}
        self.counts: Counter[str] = Counter()
        self.of_fixtures: dict[str, set[int]] = {}
        self.result: dict[str, Any] = {}

    @pytest.hookimpl(hookwrapper=True, tryfirst=True)
    def pytest_cmdline_main(self, config: pytest.Config) -> Hook:
        ours = {"numprocesses": 0, "dist": "no", "maxfail": 0, "tbstyle": "line", "usepdb": False, "xmlpath": None}
        vars(config.option).update(ours, basetemp=os.path.join(switch.FOLDER, "tmp"))
        yield

    @pytest.hookimpl(hookwrapper=True, tryfirst=True)
    def pytest_collection(self, session: pytest.Session) -> Hook:
        files = (self.job or switch.SETTINGS)["files"]
        if files is not None and not any("::" in argument for argument in session.config.args):
            session.config.args[:] = [os.path.join(_COPY, file) for file in files]
        yield

    def pytest_collectreport(self, report: Any) -> None:
        if report.failed:
            file = _relative(os.path.join(self.root, report.nodeid.partition("::")[0]))
            switch.tell("broken", file=file, message=_cause_in(str(report.longrepr))[:300])

    def pytest_sessionstart(self, session: pytest.Session) -> None:
        self.root = str(session.config.rootpath)

    def pytest_itemcollected(self, item: Any) -> None:
        """Numbered before any plugin shuffles them, since a parameter's own id may change from run to run."""
        file, name = _file_of(item), item.nodeid.partition("::")[2].partition("[")[0]
        key = f"{file}::{name}"
        self.counts[key] += 1
        self.items[item] = {"test": f"{key}#{self.counts[key]}", "file": file, "name": name}

    @pytest.hookimpl(hookwrapper=True)
    def pytest_fixture_setup(self, fixturedef: Any) -> Hook:
        """What a fixture of wider scope reaches, every test that uses it reaches."""
        earlier = set(switch.seen)
        switch.seen.clear()
        yield
        if fixturedef.scope != "function":
            self.of_fixtures.setdefault(fixturedef.argname, set()).update(switch.seen)
        switch.seen.update(earlier)

    @pytest.hookimpl(hookwrapper=True)
    def pytest_runtest_makereport(self, item: Any, call: Any) -> Hook:
        item.repr_failure = item._repr_failure_py = lambda *_, **__: ""  # costs more than most tests do
        yield
        if call.excinfo is not None:  # only now, for a unittest test
            self.result.setdefault("message", _describe(call.excinfo.value))
            self.result.setdefault("lines", _failed_checks(call.excinfo.value, _file_of(item)))

    def pytest_runtest_logreport(self, report: Any) -> None:
        if report.when == "setup":
            self.result["set_up"] = report.duration
        if report.failed:
            self.result["outcome"] = "failed"
        elif report.skipped and self.result["outcome"] == "passed" and not hasattr(report, "context"):  # a subtest's
            self.result["outcome"] = "expected to fail" if hasattr(report, "wasxfail") else "skipped"

    @pytest.hookimpl(tryfirst=True)
    def pytest_runtestloop(self, session: pytest.Session) -> bool:
        items = [item for item in session.items if item in self.items]
        if self.job is None:
            tempfile.gettempdir()  # finds its folder by writing a file, which no test is to be blamed for
            files = list(dict.fromkeys(self.items[item]["file"] for item in items))
            switch.tell("ready", files=files, steps=switch.steps)
            self.job = _next_job("jobs")
            if self.job is None:
                return True
            try:
                self._run(self.job, items, session)
            finally:
                os._exit(0)
        self._run(self.job, items, session)
        return True

    def _run(self, job: dict[str, Any], items: list[Any], session: Any) -> None:
        if job["sweep"]:
            self._sweep(job["sweep"], {self.items[item]["test"]: item for item in items}, session)
            switch.turn_on([])
            session._setupstate.teardown_exact(None)
            return
        key, wanted = ("file", job["files"]) if job["tests"] is None else ("test", job["tests"])
        order, without = {name: index for index, name in enumerate(wanted)}, set(job["without"])
        chosen = [item for item in items if self.items[item][key] in order]
        chosen = [item for item in chosen if self.items[item]["test"] not in without]
        chosen.sort(key=lambda item: order[self.items[item][key]])
        for item, following in zip(chosen, [*chosen[1:], None]):
            if not self._passes(item, following) and job["stop"]:
                switch.start_over()
                session._setupstate.teardown_exact(None)
                break

    def _sweep(self, sweep: dict[str, Any], items: dict[str, Any], session: Any) -> None:
        """Each test under one break after another, and unbroken after a failure. If that fails too, it is over."""
        still_open = set(sweep["open"])
        for test, breaks in sweep["tries"].items():
            item, unproved = items.get(test), sweep["unproved"].get(test)
            for one in breaks if item else ():
                if not unproved and one not in still_open:
                    continue
                if self._passes_under([one], item, session):
                    continue
                if not self._passes_under([], item, session):
                    return
                still_open.discard(one)
                unproved = unproved == "always" and unproved

    def _passes_under(self, breaks: list[int], item: Any, session: Any) -> bool:
        switch.turn_on([])
        switch.start_over()
        session._setupstate.teardown_exact(item)
        item._report_sections.clear()
        switch.turn_on(breaks)
        return self._passes(item, item.parent)  # as if a sibling came next, so that wider fixtures stay

    def _passes(self, item: Any, following: Any) -> bool:
        switch.tell("begin", breaks=list(switch.active), **self.items[item])
        switch.start_over()
        guards.start_over()
        self.result, started = {"outcome": "passed"}, perf_counter()
        try:
            item.ihook.pytest_runtest_protocol(item=item, nextitem=following)
        except BaseException as error:  # `pytest.exit`, or a KeyboardInterrupt of the product's own
            self.result.update(outcome="failed", message=_describe(error))
        if switch.steps > switch.most_steps:
            self.result.update(outcome="failed", message="it did not end")
        for name in getattr(item, "fixturenames", ()):
            switch.report_again(self.of_fixtures.get(name, set()))
        switch.tell("end", seconds=perf_counter() - started, steps=switch.steps, **self.result)
        return bool(self.result["outcome"] != "failed")

    @pytest.hookimpl(trylast=True)
    def pytest_unconfigure(self) -> None:
        if self.job is not None:
            os._exit(0)


@pytest.hookimpl(hookwrapper=True, tryfirst=True)
def pytest_load_initial_conftests(early_config: pytest.Config) -> Hook:
    vars(early_config.known_args_namespace)["cov_source"] = []
    sys.stdout.flush()
    job = None
    if not os.fork() and (job := _next_job("fresh")) is None:
        os._exit(0)
    switch.start_over()
    switch.tell("load", file="")
    early_config.pluginmanager.register(_Runner(job), "testworth-runner")
    yield
