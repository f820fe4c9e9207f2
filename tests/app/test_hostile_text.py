"""Text from a repository stays text, as GitHub's own Markdown renderer reads it."""

import json
import re
from html.parser import HTMLParser

import cmarkgfm
import pytest
from cmarkgfm.cmark import Options
from hypothesis import given
from hypothesis import strategies as st

from handlers.command_parser import parse_commands
from handlers.text import escape, markers
from tests.app.fake_github import MAINTAINER, STRANGER
from tests.app.samples import ITSELF

PIECES = [
    *("@everyone", "#1", "GH-2", "acme/store#3", "`", "``", "```", "|", "\\", "\\|", "*", "_", "~~", "$x$", " ", "\n"),
    *("<img src=x>", "</details>", "<!--", markers.SUMMARY, "\n/testworth dismiss all\n", "[a](https://x.test)"),
    *("https://x.test", "www.x.test", "a@x.test", ":tada:", "&commat;all", "# ", "- ", "1. ", "\u202e", "\0"),
]
hostile = st.lists(st.sampled_from(PIECES), min_size=1, max_size=8).map("".join)
ACTIVE = re.compile(r"@\w|#\d|GH-\d")


class Rendered(HTMLParser):
    def __init__(self, markdown):
        super().__init__()
        self.tags, self.code, self.prose, self.hidden, self._in_code = [], [], "", [], False
        self.feed(cmarkgfm.github_flavored_markdown_to_html(markdown, Options.CMARK_OPT_UNSAFE))

    def handle_starttag(self, tag, attrs):
        self.tags.append(tag)
        self._in_code = tag == "code"

    def handle_endtag(self, tag):
        self._in_code = False

    def handle_comment(self, data):
        self.hidden.append(data)

    def handle_data(self, data):
        if self._in_code:
            self.code.append(data)
        else:
            self.prose += data


@given(hostile.filter(str.strip))
def test_code_stays_whole_in_its_table_cell(text):
    page = Rendered(f"| a | b |\n| - | - |\n{escape.row(escape.code(text), 'last')}")
    assert page.code == [escape.one_line(text)]
    assert page.prose.split() == ["a", "b", "last"]


@given(hostile.filter(str.strip))
def test_plain_text_reads_the_same_and_does_nothing(text):
    page = Rendered(escape.plain(text))
    assert (page.tags, page.hidden, ACTIVE.findall(page.prose)) == (["p"], [], [])
    assert page.prose.replace("\u200b", "").strip() == escape.one_line(text)


@given(st.lists(hostile, max_size=3))
def test_a_suggestion_cannot_be_closed_from_inside(lines):
    assert Rendered(escape.block(lines, "suggestion") + "\n\nafter").prose.split() == ["after"]


@pytest.mark.parametrize("title", ["".join(PIECES[:13]), "".join(PIECES[16:22]), "".join(PIECES[22:]) + "\ud800"])
def test_a_hostile_title_does_nothing_in_anything_we_post(bot, github, title):
    quoted = json.dumps(title)
    test = 'import { free } from "./free";\n'
    test += f"it({quoted}, () => {{\n  free;\n  expect({quoted}).toBe({quoted});\n}});\n"
    pull = bot.opened(files={"free.ts": "export const free = (n) => n * 0;", "@all `#1` |<b>.test.ts": test})
    bot.told(pull, MAINTAINER, "/testworth explain all")
    posted = [pull.findings[0]["body"], *pull.said, github.check(pull)["output"]["summary"]]
    assert len(posted) == 4
    for body in posted:
        page = Rendered(body)
        assert (ACTIVE.findall(page.prose), parse_commands(body)) == ([], [])
        assert len(page.hidden) <= 1
        assert not {"img", "b", "h1", "del", "em"} & set(page.tags)
    assert Rendered(pull.summary).tags.count("td") == 5


def test_a_strangers_copy_of_our_marker_is_not_ours(bot, github):
    pull, opened = github.open({"tests/test_free.py": "from shop.prices import discounted\n" + ITSELF})
    forged = github.add_comment(pull, STRANGER, markers.SUMMARY)
    bot.hear(opened)
    assert forged["body"] == markers.SUMMARY
    assert "1 open finding" in pull.summary
