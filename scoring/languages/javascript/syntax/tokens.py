"""The tokens whose meaning is not just their text, less quotes."""

from tree_sitter import Node


def words_of_token(token: Node, text: str) -> list[str] | None:
    if text == "`" and token.parent and token.parent.parent and token.parent.parent.type == "call_expression":
        return [text]  # a tag is given the template's parts, and a call its text
    return text.split() if token.type == "jsx_text" else None
