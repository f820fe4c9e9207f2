"""From a structural report to one with the second judge's opinions. Whatever goes wrong, the report stays whole."""

import math
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace

from bot.isolation.jobs import AuditGaveUp
from bot.isolation.supervisor import Supervisor
from bot.judge.cache import AnswerCache, Shelf
from bot.judge.jobs import GatherCases, WeighAnswers
from bot.judge.settings import PREFIX, JudgeSettings
from bot.logs import log
from scoring.config import Config
from scoring.report import Hearing, Report, TestReport
from scoring.second_judge.answer import Answer
from scoring.second_judge.budget import Budget
from scoring.second_judge.case import Case, to_be_judged
from scoring.second_judge.prompt import prompt_for
from scoring.snapshot import Snapshot

MOST_TESTS = 500


@dataclass(frozen=True, slots=True)
class SecondJudge:
    settings: JudgeSettings | None
    shelf: Shelf
    deadline_seconds: float | None = None  # for each of its three steps
    on_progress: Callable[[int, int | None], None] = field(default=lambda done, total: None)
    repository: str | None = None  # owner/name, where the App is asking

    def __call__(
        self,
        report: Report,
        snapshot: Snapshot,
        config: Config,
        spent: int = 0,
        on_spent: Callable[[int], None] = lambda tokens: None,
    ) -> Report:
        """`spent` is what earlier audits of the same pull request took from the budget."""
        tests, settings = to_be_judged(report, config), self.settings
        if not tests:
            return report
        if settings is None:
            return not_heard(report, config, f"no model is set up in {PREFIX}MODEL")
        if self.repository and not settings.allows(self.repository):
            return not_heard(report, config, f"the App's operator has not listed this repository in {PREFIX}ALLOW")
        budget = Budget(settings.token_budget - spent, on_spent)
        problems = [f"one audit puts at most {MOST_TESTS} tests to it"] * (len(tests) > MOST_TESTS)
        try:
            cases = self._gather(tests[:MOST_TESTS], snapshot, config, problems)
            if heard := self._answers(cases, settings, budget, problems):
                job = WeighAnswers(report, config, settings.model, heard)
                report = Supervisor[Report]((snapshot,), self.deadline_seconds).run([job])[0]
        except AuditGaveUp as error:
            problems.append(f"reading the code for it gave up ({error})")
        log("second judge", model=settings.model, tests=len(tests), tokens=budget.spent, problems=problems)
        return _noted(report, config, settings.model, budget.spent, problems)

    def _gather(
        self, tests: Sequence[TestReport], snapshot: Snapshot, config: Config, problems: list[str]
    ) -> list[Case]:
        cases = Supervisor[list[Case]]((snapshot,), self.deadline_seconds).run([GatherCases(tuple(tests), config)])[0]
        if len(cases) < len(tests):
            problems.append("it is shown no test that is very long, inherited from another file, or not run as written")
        return cases

    def _answers(
        self, cases: Sequence[Case], settings: JudgeSettings, budget: Budget, problems: list[str]
    ) -> tuple[tuple[Case, Answer], ...]:
        cache, prompts = AnswerCache(self.shelf, settings), [prompt_for(case) for case in cases]
        answers = cache.known(prompts)

        def on_answer(prompt: str, answer: Answer) -> None:
            cache.keep(prompt, answer)  # at once, so that a retried job pays for none twice
            answers[prompt] = answer
            self.on_progress(len(answers), len(prompts))

        if unasked := [prompt for prompt in dict.fromkeys(prompts) if prompt not in answers]:
            until = time.monotonic() + (self.deadline_seconds or math.inf)
            try:
                from bot.judge.questioning import question

                problems += question(unasked, settings, budget, until, on_answer)
            except ImportError:
                problems.append("the `judge` extra is incomplete, and needs installing again")
        return tuple((case, answers[prompt]) for case, prompt in zip(cases, prompts, strict=True) if prompt in answers)


def not_heard(report: Report, config: Config, reason: str) -> Report:
    return _noted(report, config, "", 0, [reason]) if to_be_judged(report, config) else report


def _noted(report: Report, config: Config, model: str, tokens: int, problems: Sequence[str]) -> Report:
    unheard = tuple(test.signal for test in to_be_judged(report, config) if test.opinion is None)
    return replace(report, hearing=Hearing(model, tokens, unheard, tuple(dict.fromkeys(problems))))
