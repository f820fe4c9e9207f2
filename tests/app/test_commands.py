import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from handlers.command_parser import Command, parse_commands
from tests.app.fake_github import AUTHOR, BOT, MAINTAINER, STRANGER
from tests.app.samples import CONFIG, CONSTANT, ITSELF, hollow, id_of, suite


@pytest.mark.parametrize(
    ("body", "commands"),
    [
        ("/re-audit", [Command("audit")]),
        ("/testworth", [Command("help")]),
        ("Thanks!\r\n/TestWorth  Audit  tests/__init__.py \r\n", [Command("audit", "tests/__init__.py")]),
        ("/testworth confirm a\n\n/testworth stats", [Command("confirm", "a"), Command("stats")]),
        ("> quoted\n\n/testworth help", [Command("help")]),
        ("try /testworth audit", []),
        ("/testworthy audit", []),
        ("> /testworth audit", []),
        ("> a quote that runs on\n/testworth audit", []),
        ("```\n/testworth audit\n```", []),
        ("~~~~\n~~~\n/testworth audit", []),
        ("    /testworth audit", []),
        ("`/testworth audit`", []),
        ("`a span\n/testworth audit\n`", []),
        ("<!--\n/testworth audit\n-->", []),
        ("<pre>\n\n/testworth audit\n</pre>", []),
    ],
)
def test_where_a_command_counts(body, commands):
    assert parse_commands(body) == commands


@settings(derandomize=True, max_examples=200, deadline=None)
@given(
    st.lists(
        st.sampled_from(["/testworth", "/re-audit", " ", "\n", "\r", "`", ">", "audit", "\0", "- "])
        | st.text("a#=*1.<~\t\u2028")
    )
)
def test_nothing_in_a_quote_is_ever_a_command(pieces):
    quoted = "\n".join(f"> {line}" for line in "".join(pieces).replace("\r", "\n").split("\n"))
    assert parse_commands(quoted) == []


def test_a_command_gets_eyes_and_audits_again(bot, github):
    pull = bot.opened(ITSELF)
    bot.told(pull, MAINTAINER, "/testworth audit")
    assert [each["content"] for each in github.reactions[pull.conversation[-1]["id"]]] == ["eyes"]
    assert [run["status"] for run in github.runs(pull)] == ["completed", "completed"]


@pytest.mark.parametrize("login", [STRANGER, BOT])
def test_strangers_and_bots_are_not_heard(bot, api, login):
    pull = bot.opened(ITSELF)
    writes = list(api.writes)
    bot.told(pull, login, "/testworth audit\n/testworth dismiss all\n/testworth help")
    assert api.writes == writes


def test_the_author_can_ask_for_five_audits_an_hour(bot, github):
    pull = bot.opened(ITSELF)
    for _ in range(6):
        bot.told(pull, AUTHOR, "/re-audit")
    assert len(github.runs(pull)) == 6
    assert "5 audits an hour" in pull.said[-1]


def test_a_draft_is_audited_on_request(bot):
    pull = bot.opened(ITSELF, draft=True)
    bot.told(pull, AUTHOR, "/testworth audit")
    assert len(pull.findings) == 1


def test_a_named_file_is_audited_whatever_it_is_called_and_stays_so(bot, github):
    pull = bot.opened(files={"checks/prices.py": suite(ITSELF)})
    assert pull.findings == []
    bot.told(pull, MAINTAINER, "/testworth audit ./checks/prices.py")
    bot.hear(github.push(pull, {"README": "Prices"}))
    assert ["Resolved" in comment["body"] for comment in pull.findings] == [False]


def test_dismissing_by_id_shows_the_reason_and_leaves_the_others(bot):
    pull = bot.opened(ITSELF, CONSTANT)
    first, second = pull.findings
    bot.told(pull, MAINTAINER, f"/testworth dismiss `{id_of(first).upper()}`, facade of @everyone")
    assert "Dismissed by @maintainer: `facade of @everyone`" in first["body"]
    assert "Dismissed" not in second["body"]
    assert bot.ledger()[-1]["reason"] == "facade of @everyone"


def test_in_a_thread_the_id_can_be_left_out(bot):
    pull = bot.opened(ITSELF, CONSTANT)
    first, second = pull.findings
    bot.told(pull, MAINTAINER, "/testworth dismiss all we need is that it runs", thread=second)
    assert ["Dismissed" in first["body"], "Dismissed" in second["body"]] == [False, True]


def test_a_persons_last_word_counts(bot):
    pull = bot.opened(ITSELF)
    (comment,) = pull.findings
    bot.told(pull, MAINTAINER, "/testworth dismiss all")
    bot.reacted(comment, MAINTAINER, "+1")
    assert "Confirmed" in comment["body"]
    bot.told(pull, MAINTAINER, "/testworth dismiss all")
    bot.poll()
    assert "Dismissed" in comment["body"]


def test_explain_answers_in_the_thread_with_the_evidence_and_scores(bot):
    pull = bot.opened(ITSELF)
    bot.told(pull, AUTHOR, "/testworth explain", thread=pull.findings[0])
    reply = pull.inline[-1]
    assert reply["in_reply_to_id"] == pull.findings[0]["id"]
    for part in ("honesty fails", "`assert price == price`", "Impact ", "Probability ", "**Risk "):
        assert part in reply["body"]


@pytest.mark.parametrize(
    ("login", "command", "reply"),
    [
        (AUTHOR, "help", "`/testworth explain ID`"),
        (AUTHOR, "frobnicate", "There is no command `frobnicate`.\n\n| Command"),
        (AUTHOR, "stats", "| `tautology` | 0 | 0 | 1 | inline |"),
        (AUTHOR, "dismiss all", "Only people with write access"),
        (MAINTAINER, "confirm", "Please name a finding"),
        (MAINTAINER, "confirm 123456", "no finding `123456`"),
        (MAINTAINER, "audit docs/", "changes no test in `docs`"),
    ],
)
def test_replies(bot, login, command, reply):
    pull = bot.opened(ITSELF)
    bot.told(pull, login, f"/testworth {command}")
    assert reply in pull.said[-1]
    assert "👍 to confirm" in pull.findings[0]["body"]


def test_an_author_who_may_not_decide_is_told_so(bot, github):
    github.commit_to_main({CONFIG: "allow_author: false"})
    pull = bot.opened(ITSELF, author=MAINTAINER)
    bot.told(pull, MAINTAINER, "/testworth dismiss all")
    assert "`allow_author: false`" in pull.said[-1]
    assert github.check(pull)["conclusion"] == "neutral"


def test_a_retried_command_does_not_overtake_a_later_one(bot, github):
    pull = bot.opened(ITSELF)
    bot.receive(github.say(pull, MAINTAINER, "/testworth dismiss all wrong one"))
    bot.receive(github.say(pull, MAINTAINER, "/testworth confirm all"))
    bot.jobs.reverse()
    bot.work()
    assert "Confirmed" in pull.findings[0]["body"]


@pytest.mark.parametrize(("late", "standing"), [("command", "Confirmed"), ("thumb", "Dismissed")])
def test_between_a_command_and_a_thumb_the_later_counts_whichever_is_seen_first(bot, github, wait, late, standing):
    pull = bot.opened(ITSELF)
    if late == "command":
        command = github.say(pull, MAINTAINER, "/testworth dismiss all")
        wait(5)
        bot.reacted(pull.findings[0], MAINTAINER, "+1")
    else:
        github.react(pull.findings[0], MAINTAINER, "+1")
        wait(5)
        command = github.say(pull, MAINTAINER, "/testworth dismiss all")
    bot.hear(command)
    assert standing in pull.findings[0]["body"]


def test_a_late_command_applies_to_what_stood_when_it_was_written(bot, github, wait):
    pull = bot.opened(ITSELF, *hollow(1))
    command = github.say(pull, MAINTAINER, "/testworth dismiss all")
    wait(5)
    bot.pushed(pull, ITSELF, hollow(1)[0].replace("100", "50"), CONSTANT)
    bot.hear(command)
    assert ["Dismissed" in comment["body"] for comment in pull.findings] == [True, False, False]
    assert f"does not apply to `{id_of(pull.findings[1])}` `{id_of(pull.findings[2])}`" in pull.said[-1]


def test_people_without_access_have_an_allowance_each_and_together(bot, github, api, monkeypatch):
    monkeypatch.setattr("bot.github.installation.GUEST_ALLOWANCE", (2, 360))
    monkeypatch.setattr("bot.github.installation.ALL_GUESTS_ALLOWANCE", (3, 120))
    pulls = [github.open({"README": "Hello"}, author=login)[0] for login in (AUTHOR, AUTHOR, STRANGER, MAINTAINER)]
    for pull in pulls:
        for _ in range(3):
            bot.told(pull, pull.author, "/testworth help")
    assert [len(pull.said) for pull in pulls] == [2, 0, 1, 3]
    assert len(api.writes) == 2 * 6
    assert ["your last command" in reply for reply in pulls[0].said] == [False, True]


def test_a_maintainers_plain_reply_gets_one_hint_for_the_pull_request(bot):
    pull = bot.opened(ITSELF, CONSTANT)
    first, second = pull.findings
    bot.told(pull, AUTHOR, "I disagree", thread=first)
    bot.told(pull, MAINTAINER, "This one is fine", thread=second)
    bot.told(pull, MAINTAINER, "So is this, @testworth", thread=first)
    (hint,) = [each for each in pull.inline if each["user"]["login"] == BOT and "in_reply_to_id" in each]
    assert (hint["in_reply_to_id"], "👎 to dismiss" in hint["body"]) == (second["id"], True)


def test_only_a_real_mention_or_an_unanswered_thread_gets_the_hint(bot, github):
    pull = bot.opened(ITSELF)
    github.react(pull.findings[0], MAINTAINER, "-1")
    bot.told(pull, MAINTAINER, "Dismissed, since it is a smoke test", thread=pull.findings[0])
    bot.told(pull, MAINTAINER, "> @testworth\n\n`@testworth` is not @testworth-team or me@testworth")
    assert (len(pull.said), len(pull.inline)) == (1, 2)
    bot.told(pull, MAINTAINER, "@TestWorth, is this right?")
    assert "reads only reactions and commands" in pull.said[-1]
