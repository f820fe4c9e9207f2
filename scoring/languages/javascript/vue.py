"""What a Vue component offers to its parent."""

import re

from scoring.repository.language import Located
from scoring.repository.modules import Module
from scoring.repository.repository import Repository

_EXPOSING = re.compile(r"\b(?:defineExpose|expose)\s*(?:<[^(]*>)?\s*[(:](.*?)(?:</script>|\Z)", re.S)


def exposed_names(test_file: Module, repository: Repository) -> set[str]:
    """By the components that a file imports. It errs towards more: every word up to the end of the script."""
    sources = (repository.locate(test_file, one.module) for one in test_file.imports if one.module.endswith(".vue"))
    texts = (repository.files.text(source.path) for source in sources if isinstance(source, Located))
    return {name for text in texts for listed in _EXPOSING.findall(text) for name in re.findall(r"[\w$]+", listed)}
