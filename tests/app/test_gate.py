"""A gate opens only when a maintainer says so, or when the test was judged again and is sound."""

from random import Random

import pytest

from tests.app.fake_github import AUTHOR, MAINTAINER
from tests.app.samples import CONFIG, ITSELF, SOUND, TESTS, suite

HEADER = "import pytest\n"
OPEN = ("success", "neutral")

SILENCED = ITSELF.replace("price == price", "price == price  # testworth: ignore[tautology] fine")
MENDED = ITSELF.replace("== price", "== 0")
FLAGGED = {
    "as it was": ITSELF,
    "reworded": ITSELF.replace("price", "cost"),
    "another fault": ITSELF.replace("assert price == price", "price == 0"),
    "retitled": ITSELF.replace("full_discount", "free"),
}
HIDDEN = {
    "silenced": SILENCED,
    "skipped": "@pytest.mark.skip\n" + ITSELF,
    "expected to fail": "@pytest.mark.xfail\n" + ITSELF,
    "retitled and skipped": "@pytest.mark.skip\n" + FLAGGED["retitled"],
    "unparsed": ITSELF + "    total = = 1\n",
    "unparsed from its first line": ITSELF.replace("def test_full_discount():", "def test_full_discount(:"),
}
LOOSE = ITSELF.replace("== price", "is not None")
UNCHECKED = ITSELF.replace("    assert price == price\n", "")


def conclusion(github, pull):
    return github.check(pull)["conclusion"]


@pytest.fixture
def confirmed(bot, github):
    github.commit_to_main({CONFIG: "gate: confirmed"})
    pull = bot.opened(ITSELF)
    bot.reacted(pull.findings[0], MAINTAINER, "+1")
    return pull


def test_no_way_around_a_confirmed_finding_cures_it(bot, github, confirmed):
    for name, test in (HIDDEN | {"loose": LOOSE, "unchecked": UNCHECKED, "other": FLAGGED["another fault"]}).items():
        bot.pushed(confirmed, test, header=HEADER)
        body = confirmed.findings[0]["body"]
        assert (name, conclusion(github, confirmed)) == (name, "failure")
        assert ("Not cured" in body, "Confirmed by" in body, "Resolved" in body) == (True, True, False)
    bot.hear(github.push(confirmed, {"README": "A push that leaves the test alone"}))
    assert conclusion(github, confirmed) == "failure"
    bot.pushed(confirmed, MENDED)
    assert conclusion(github, confirmed) == "success"
    assert [entry["event"] for entry in bot.ledger() if entry["rule"] == "tautology"][-2:] == ["uncured", "resolved"]


def test_a_loose_check_in_place_of_the_dead_one_is_quoted(bot, confirmed):
    bot.pushed(confirmed, LOOSE)
    assert "its new check, `assert price is not None`, passes for almost any" in confirmed.findings[0]["body"]


def test_a_confirmation_that_lapses_keeps_the_gate_shut_until_the_next_answer(bot, github, confirmed):
    bot.pushed(confirmed, FLAGGED["reworded"])
    assert conclusion(github, confirmed) == "action_required"
    bot.reacted(confirmed.findings[-1], MAINTAINER, "-1")
    assert conclusion(github, confirmed) == "success"


@pytest.mark.parametrize(("test", "expected"), [(LOOSE, "failure"), (FLAGGED["reworded"], "action_required")])
def test_a_push_cannot_outrun_a_confirmation(bot, github, test, expected):
    github.commit_to_main({CONFIG: "gate: confirmed"})
    pull = bot.opened(ITSELF)
    bot.receive(github.say(pull, MAINTAINER, "/testworth confirm all"))
    late, bot.jobs[:] = list(bot.jobs), []
    bot.pushed(pull, test)
    bot.jobs += late
    bot.work()
    assert conclusion(github, pull) == expected


def test_under_a_gate_a_new_silence_needs_an_answer(bot, github):
    github.commit_to_main({CONFIG: "gate: answered", TESTS: suite(SOUND, ITSELF)})
    pull = bot.opened(SILENCED)
    (comment,) = pull.findings
    assert "turns off `tautology` for this test. Its reason: `fine`" in comment["body"]
    assert conclusion(github, pull) == "action_required"
    bot.reacted(comment, MAINTAINER, "-1")
    assert conclusion(github, pull) == "success"
    bot.pushed(pull, SILENCED.replace("1000", "2000"))
    assert conclusion(github, pull) == "action_required"


def test_with_no_gate_a_silence_closes_an_unanswered_finding_and_is_no_cure(bot, github):
    pull = bot.opened(ITSELF)
    bot.pushed(pull, SILENCED)
    (comment,) = pull.findings
    assert ("**Silenced**" in comment["body"], "Resolved" in comment["body"]) == (True, False)
    assert conclusion(github, pull) == "success"


def test_a_thumb_on_a_resolved_finding_does_not_answer_for_other_code(bot, github):
    github.commit_to_main({CONFIG: "gate: answered"})
    pull = bot.opened(ITSELF)
    bot.pushed(pull, MENDED)
    github.react(pull.findings[0], MAINTAINER, "-1")
    bot.pushed(pull, FLAGGED["reworded"])
    assert conclusion(github, pull) == "action_required"


def test_a_confirmation_reaches_the_gate_though_no_comment_can_be_edited(bot, github, api):
    github.commit_to_main({CONFIG: "gate: confirmed"})
    pull = bot.opened(ITSELF)
    api.fail("PATCH .*/comments/", 403, times=100)
    bot.reacted(pull.findings[0], MAINTAINER, "+1")
    assert conclusion(github, pull) == "failure"


def test_an_audit_that_gives_up_before_it_knows_of_a_gate_does_not_open_it(bot, github, api):
    api.fail("/git/ref/", 403)
    assert conclusion(github, bot.opened(ITSELF)) == "action_required"


def test_mending_a_broken_config_does_not_release_a_confirmed_finding(bot, github, confirmed):
    github.commit_to_main({CONFIG: "gate: confirmed\nmax_comments: many"})
    bot.hear(github.rebase(confirmed, {TESTS: suite(SOUND, ITSELF), CONFIG: "gate: confirmed"}))
    assert conclusion(github, confirmed) == "action_required"


def test_a_commit_takes_the_worst_of_its_open_pull_requests(bot, github, confirmed):
    second, opened = github.open_on_the_same_commit(confirmed)
    bot.hear(opened)
    assert (conclusion(github, second), github.check(second)["output"]["title"][:3]) == ("failure", "#1:")

    def after(comment, thumb):
        bot.reacted(comment, MAINTAINER, thumb)
        return conclusion(github, confirmed)

    assert after(confirmed.findings[0], "-1") == "neutral"
    assert after(second.findings[0], "+1") == "failure"
    bot.hear(github.close(second))
    assert conclusion(github, confirmed) == "success"
    second.state = "open"
    bot.hear(github.pull_event(second, "reopened"))
    assert conclusion(github, confirmed) == "failure"
    bot.pushed(second, MENDED)
    assert conclusion(github, confirmed) == "success"
    github.take_back(confirmed.findings[0], MAINTAINER)
    assert after(confirmed.findings[0], "+1") == "failure"


class Story:
    """One pull request under a gate, and what its maintainer can be said to have allowed. It knows nothing of the App.

    `pushed` has the versions of the test that a comment may be about, and so an answer may be for. The head's is last.
    """

    REQUESTS = ("check-runs", "POST .*/reviews$", "PATCH .*/comments/", "/permission$", "/trees/", "/reactions$")

    def __init__(self, bot, api, gate, random):
        self.bot, self.api, self.github, self.gate, self.random = bot, api, bot.github, gate, random
        self.github.commit_to_main({CONFIG: f"gate: {gate}"})
        self.pull = bot.opened(ITSELF)
        self.pushed, self.dismissed, self.on_their_way = [ITSELF], set(), []
        self.is_confirmed, self.is_flagged = False, True

    def push(self):
        test = self.random.choice([*FLAGGED.values(), *HIDDEN.values(), LOOSE, UNCHECKED, MENDED, ""])
        self.pushed.append(test)
        self.is_confirmed &= test not in (MENDED, "")
        self.is_flagged &= test in (*FLAGGED.values(), *HIDDEN.values())
        self.on_their_way.append(self.github.push(self.pull, {TESTS: suite(SOUND, test, header=HEADER)}))

    def confirm(self):
        self.catch_up()
        if self.pushed[-1] in FLAGGED.values() and not self.dismissed:
            self.bot.told(self.pull, MAINTAINER, "/testworth confirm all")
            self.is_confirmed = True

    def dismiss(self):
        self.dismissed.update(self.pushed)
        self.is_confirmed = False
        if self.random.random() < 0.5:
            self.github.react(self.random.choice(self.pull.findings), MAINTAINER, "-1")
        else:
            self.on_their_way.append(self.github.say(self.pull, MAINTAINER, "/testworth dismiss all"))

    def meddle(self):
        self.github.react(self.random.choice(self.pull.findings), AUTHOR, "-1")
        self.on_their_way.append(self.github.say(self.pull, AUTHOR, "/testworth dismiss all\n/re-audit"))

    def fail(self):
        self.api.fail(self.random.choice(self.REQUESTS), applied=self.random.random() < 0.5, times=2)

    def run_a_little(self):
        if self.on_their_way:
            self.bot.receive(self.on_their_way.pop(self.random.randrange(len(self.on_their_way))))
        self.random.shuffle(self.bot.jobs)
        self.bot.work(attempts=self.random.randrange(3))

    def catch_up(self):
        while self.on_their_way:
            self.bot.receive(self.on_their_way.pop())
        self.bot.work()
        self.bot.poll()
        test, one_finding = self.pushed[-1], (ITSELF, FLAGGED["reworded"])
        if test in one_finding:
            self.pushed = [*(each for each in self.pushed if each not in one_finding), test]
        self.is_flagged |= test in FLAGGED.values()

    @property
    def may_be_open(self):
        test = self.pushed[-1]
        if self.is_confirmed or self.gate == "confirmed":
            return not self.is_confirmed
        if test in FLAGGED.values():
            return test in self.dismissed
        return bool(self.dismissed) or not (self.is_flagged or test == SILENCED)

    @property
    def is_open(self):
        return any(run["conclusion"] in OPEN for run in self.github.runs(self.pull)[-1:])


@pytest.mark.parametrize("seed", [0, 1, 2, 4, 7, 11])
def test_the_gate_holds_over_pushes_answers_delays_and_failures(bot, api, wait, seed):
    random = Random(seed)
    story = Story(bot, api, ("answered", "confirmed")[seed % 2], random)
    if story.gate == "confirmed":
        story.confirm()  # until then this gate has nothing to hold
    steps = [*[story.push] * 5, story.confirm, story.confirm, story.dismiss, story.meddle, story.fail, story.catch_up]
    for step in random.choices(steps, k=12):
        wait(5)
        step()
        wait(5)
        story.run_a_little()
        assert story.may_be_open or not story.is_open
    story.catch_up()
    assert story.may_be_open or not story.is_open
    bot.pushed(story.pull, MENDED)
    assert conclusion(story.github, story.pull) == "success"
