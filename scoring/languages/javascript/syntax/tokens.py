"""The tokens whose meaning is not just their text, less quotes."""

from tree_sitter import Node


def words_of_token(token: Node, text: str) -> list[str] | None:
    if text == "`" and token.parent and token.parent.parent and token.parent.parent.type == "call_expression":
        return [text]  # a tag is given the template's parts, and a call its text
    if token.type != "jsx_text":
        return None
    # Space at an edge is shown, unless a line ends in it.
    edges = (text[: -len(text.lstrip())], text[len(text.rstrip()) :]) if text.strip() else (text, "")
    before, after = ([" "] if edge and "\n" not in edge else [] for edge in edges)
    return [*before, *text.split(), *after]
