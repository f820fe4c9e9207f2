"""Reading a repository through GitHub: what it costs, and what is hard to read."""

import re
from functools import cache

import pytest

from tests.app.fake_github import MAINTAINER, STRANGER
from tests.app.fake_repository import SUBMODULE, SYMLINK, File, as_file
from tests.app.samples import CONSTANT, ITSELF, PRICES, SOUND, TESTS, suite


def test_ten_test_files_cost_at_most_25_requests_and_a_push_fetches_only_what_is_new(bot, github, api):
    github.commit_to_main({f"shop/part{n}.py": PRICES + f"\nPART = {n}\n" for n in range(500)})
    old = {f"tests/test_part{n}.py": suite(SOUND).replace("prices", f"part{n}") for n in range(10)}
    github.commit_to_main(old)
    pull = bot.opened(files={path: f"{text}\n\n{ITSELF}" for path, text in old.items()})
    assert len(pull.findings) == 8
    assert len(api.log) <= 25

    api.blobs_sent.clear()
    bot.hear(github.push(pull, {"tests/test_new.py": suite(CONSTANT).replace("prices", "part0")}))
    assert api.blobs_sent == [github.text(pull, "tests/test_new.py").encode()]


def test_files_with_a_bom_cost_no_request_of_their_own(bot, api):
    pull = bot.opened(files={f"tests/test_{n}.py": suite(ITSELF, header=f"# {n}\n").encode("utf-8-sig") for n in "ab"})
    assert len(pull.findings) == 2
    assert [line for line, _ in api.log if "/git/blobs/" in line] == []


def test_large_files_are_asked_for_a_few_at_a_time(bot, api):
    def queries(padding):
        api.log.clear()
        bot.opened(files={f"tests/test_{n}.py": suite(SOUND, header=f"# {n}{'x' * padding}\n") for n in range(6)})
        return sum(line == "POST /graphql" for line, _ in api.log)

    queries(1)  # fills the cache with all that they lead to
    assert [queries(2), queries(400_000)] == [1, 3]


def test_an_idle_poll_is_free_and_queues_nothing(bot, api):
    pull = bot.opened(ITSELF, CONSTANT)
    bot.reacted(pull.findings[0], MAINTAINER, "+1")
    bot.reacted(pull.findings[1], STRANGER, "+1")
    api.log.clear()
    bot.poll()
    assert [status for _, status in api.log] == [304, 304, 304]


def test_a_comment_past_a_full_page_is_found(bot, github):
    pull = bot.opened(ITSELF)
    for number in range(99):
        github.add_comment(pull, STRANGER, f"Reply {number}", pull.findings[0]["id"])
    bot.poll()
    bot.pushed(pull, ITSELF, CONSTANT)
    bot.reacted(pull.findings[1], MAINTAINER, "+1")
    assert "Confirmed" in pull.findings[1]["body"]


def test_a_test_beyond_300_files_gets_its_comment(bot):
    pull = bot.opened(ITSELF, files={f"assets/{n}.txt": f"{n}\n" for n in range(310)})
    assert [comment["path"] for comment in pull.findings] == [TESTS]


def test_a_test_beyond_3000_files_stands_in_the_summary(bot, monkeypatch, github):

    monkeypatch.setattr(github.git, "changed_files", cache(github.git.changed_files))
    pull = bot.opened(ITSELF, files={f"assets/{n}.txt": f"{n}\n" for n in range(3_000)})
    assert (pull.findings, "test_full_discount" in pull.summary) == ([], True)


def test_a_file_with_no_patch_is_still_audited(bot, github):
    github.git.without_patch.add(TESTS)
    pull = bot.opened(ITSELF)
    assert (pull.findings, "this test cannot fail" in pull.summary) == ([], True)


def test_a_truncated_tree_is_walked(bot, github):
    helpers = "def check(price):\n    pass\n"
    github.commit_to_main({f"a{n}/b{m}.txt": "" for n in range(4) for m in range(4)} | {"tests/helpers.py": helpers})
    github.git.tree_limit = 10
    unchecked = "def test_returns_nothing_to_pay():\n    check(discounted(5, 100))\n"
    pull = bot.opened(files={TESTS: suite(SOUND, unchecked, header="from tests.helpers import check\n")})
    assert ["`no-assertion`" in comment["body"] for comment in pull.findings] == [True]


def test_folders_that_cannot_be_listed_are_named(bot, github):
    github.commit_to_main({f"vendor/{n}.txt": "" for n in range(20)})
    github.git.tree_limit = 10
    pull = bot.opened(ITSELF)
    assert "were not followed**\n\n- `vendor/`" in pull.summary
    assert len(pull.findings) == 1


@pytest.mark.parametrize(
    ("content", "reason"),
    [
        (File(b"test_prices.py", SYMLINK), "symbolic link"),
        (File(b"a commit", SUBMODULE), "submodule"),
        ("version https://git-lfs.github.com/spec/v1\noid sha256:00\nsize 5\n", "LFS"),
        ("#" * 1_200_000, "1 MB"),
    ],
    ids=["symlink", "submodule", "LFS", "large"],
)
def test_a_file_that_cannot_be_read_costs_only_itself(bot, content, reason):
    pull = bot.opened(ITSELF, files={"tests/test_odd.py": content})
    assert reason in pull.summary.partition("- `tests/test_odd.py`: ")[2].partition("\n")[0]
    assert len(pull.findings) == 1


def test_a_missing_blob_is_listed_and_the_check_is_not_green(bot, github):
    pull, opened = github.open({TESTS: suite(ITSELF)})
    del github.git.blobs[as_file(suite(ITSELF)).id]
    bot.hear(opened)
    assert f"`{TESTS}`: GitHub did not return this file" in pull.summary
    assert github.check(pull)["conclusion"] == "neutral"


@pytest.mark.parametrize(
    ("path", "content"),
    [
        ("tests/é #1 %20?/test_ü.py", suite(ITSELF).encode()),
        ("tests/test_bom.py", suite(ITSELF).replace("\n", "\r\n").encode("utf-8-sig")),
        ("tests/test_latin.py", suite(ITSELF, header="# -*- coding: latin-1 -*-\n# café\n").encode("latin-1")),
        ("tests/test_long.py", suite(ITSELF, header="# " + "x" * 600_000 + "\n\f\n").encode()),
    ],
    ids=["odd path", "BOM and CRLF", "Latin-1", "cut by GraphQL"],
)
def test_files_as_people_save_them_get_the_same_comment(bot, path, content):
    (comment,) = bot.opened(files={path: content}).findings
    assert comment["path"] == path
    assert content.split(b"\n")[comment["line"] - 1].strip() == b"assert price == price"


def test_files_that_break_the_parser_cost_only_themselves(bot):
    hard = {
        "tests/test_chain.py": "def test_chain():\n    x = a" + ".b()" * 3_000 + "\n",
        "tests/test_indented.py": "".join(" " * depth + "if x:\n" for depth in range(600)) + " " * 600 + "pass\n",
        "tests/test_syntax.py": "def test_(:\n",
        "web/unclosed.test.ts": "it('a', () => {" + "(" * 20_000,
    }
    pull = bot.opened(ITSELF, files=hard)
    assert re.findall(r"^- `(\S+)`: ", pull.summary.partition("Files not analysed")[2], re.MULTILINE) == sorted(hard)
    assert [comment["path"] for comment in pull.findings] == [TESTS]
