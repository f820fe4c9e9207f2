"""The rules' pages, carried inside the report."""

import re
from collections.abc import Collection

from markdown_it import MarkdownIt

from bot.formats.rules import page

_LINK = re.compile(r'<a href="([^"]*)">(.*?)</a>', re.S)


def explanations(rules: Collection[str]) -> str:
    markdown = MarkdownIt("commonmark", {"html": False}).enable("table")

    def inside(link: re.Match[str]) -> str:
        """A link to a page that the report does not hold would lead nowhere."""
        rule = link[1].removesuffix(".md")
        return f'<a href="#explain={rule}">{link[2]}</a>' if rule in rules else link[2]

    return "".join(
        f'<section data-explains="{rule}" hidden>{_LINK.sub(inside, markdown.render(page(rule)))}</section>'
        for rule in sorted(rules)
    )
