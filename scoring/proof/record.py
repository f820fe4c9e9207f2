"""All that the runs have shown so far."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field

from scoring.proof.breaks.plan import Planned
from scoring.proof.breaks.units import Unit
from scoring.proof.runs import Result, Run, Suite, Turn
from scoring.report.proof import Break

LEFT_OUT = "its runner left it out"


@dataclass(eq=False)
class Case:
    """A test as its runner knows it."""

    suite: Suite
    unbroken: Turn
    reached: set[int] = field(default_factory=set)
    unsteady: str = ""  # why its failures say nothing, though it passed once
    can_be_swept: bool = True
    tried: set[Break] = field(default_factory=set)
    catches: list[tuple[Break, tuple[int, ...]]] = field(default_factory=list)  # each with its failed checks' lines

    @property
    def id(self) -> str:
        return self.unbroken.test

    @property
    def file(self) -> str:
        return self.unbroken.file

    @property
    def counts(self) -> bool:
        return self.unbroken.outcome is Result.PASSED and not self.unsteady

    @property
    def fails(self) -> bool:
        return self.unbroken.outcome is Result.FAILED

    @property
    def trouble(self) -> str:
        if self.fails:
            return f"it fails unbroken: {self.unbroken.message}"
        return self.unsteady or ("" if self.counts else f"it is {self.unbroken.outcome}")

    @property
    def doubt(self) -> str:
        return f"{self.unbroken.name} may guard it, but {self.trouble}"


class Record:
    def __init__(self) -> None:
        self.cases: dict[str, Case] = {}
        self.loading = defaultdict[str, set[int]](set)  # by test file
        self.hooks = defaultdict[str, set[int]](set)
        self.early = set[int]()
        self.met = set[int]()  # the breaks that have been seen to act
        self.stale = set[str]()
        self.unrun: dict[str, str] = {}  # test files that gave no result, and why
        self.broken: dict[str, str] = {}  # those of them that do not load, with the error
        self.caught: dict[Break, Case | None] = {}  # by no one test where the product did not even load
        self.passed = defaultdict[Break, set[Case]](set)
        self.unsettled: dict[Break, str] = {}
        self.confirmed: dict[Break, int] = {}  # survivors, with how many tests ran once more with them on
        self._reaching = defaultdict[int, dict[Case, None]](dict)
        self._outside_tests = set[int]()
        self._catches = Counter[tuple[Unit, Case]]()

    def note_start(self, run: Run) -> None:
        imported = run.loading.get("", set())
        self.loading.update(dict.fromkeys(run.files, imported) if imported else {})
        self._outside_tests |= imported
        self.early |= run.early
        self._note_faults(run)

    def note_unbroken(self, suite: Suite, run: Run) -> None:
        for kept, found in ((self.loading, run.loading), (self.hooks, run.hooks)):
            for file, switches in found.items():
                kept[file] |= switches
                self._outside_tests |= switches
        self._note_faults(run)
        for turn in run.turns:
            case = self.cases.setdefault(turn.test, Case(suite, turn))
            if case.counts and turn.outcome is not Result.PASSED:
                case.unsteady = f"it is flaky, or needs other tests: run again unbroken, it gave {turn.message}"
            case.reached |= turn.reached
            for switch in turn.reached:
                self._reaching[switch][case] = None

    def _note_faults(self, run: Run) -> None:
        self.stale |= run.stale
        self.broken |= run.broken
        self.unrun |= {file: f"its file does not load: {message}" for file, message in run.broken.items()}

    def note_broken(self, run: Run) -> None:
        self.met.update(run.met, *(turn.met for turn in run.turns))

    def note_pass(self, planned: Planned, case: Case) -> None:
        case.tried.add(planned.shown)
        self.passed[planned.shown].add(case)

    def note_catch(self, planned: Planned, failure: Turn | None, unable_to_load: Iterable[Case] = ()) -> None:
        case = self.cases[failure.test] if failure else None
        for other in () if failure else unable_to_load:
            other.tried.add(planned.shown)
        self.caught[planned.shown] = self.caught.get(planned.shown) or case
        if case and failure:
            case.tried.add(planned.shown)
            case.catches.append((planned.shown, failure.lines))
            self._catches[planned.unit, case] += 1

    def reaching(self, switch: int) -> list[Case]:
        return list(self._reaching.get(switch, ()))

    def acts_outside_tests(self, switch: int) -> bool:
        return switch in self._outside_tests or switch in self.early

    def is_run(self, switch: int) -> bool:
        return switch in self._reaching or self.acts_outside_tests(switch)

    def around(self, file: str, switch: int) -> bool:
        """Reached while that test file loads, or by its hooks."""
        return switch in self.loading.get(file, ()) or switch in self.hooks.get(file, ())

    def is_caught(self, planned: Planned) -> bool:
        return planned.shown in self.caught

    def likeliest_first(self, planned: Planned, cases: Iterable[Case]) -> list[Case]:
        """One that has caught a break nearby, then one that is named after the code, then the narrowest."""
        names = [name.strip("_").replace("_", "").lower() for name in planned.unit.names]

        def unlikeliness(case: Case) -> tuple[int, int, float]:
            title = case.unbroken.name.replace("_", "").replace(" ", "").lower()
            cost = len(case.reached) + 1000 * case.unbroken.seconds
            return -self._catches[planned.unit, case], -sum(name in title for name in names), cost

        return sorted(cases, key=unlikeliness)
