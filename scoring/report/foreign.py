"""Test files in languages that the engine does not read. A change to one is reported as not judged."""

import re

REASON = "testworth does not read tests in this language"

_ENDINGS = (
    r"rb|php|cs|fs|vb|rs|kt|kts|scala|groovy|swift|m|mm|c|cc|cpp|cxx|dart|exs?|erl|clj[sc]?|hs|lua|pl|t|[rR]|jl|zig|ml"
    r"|elm|gjs|gts|go|java|coffee|sh|bats|ps1|feature|robot"
)
_FOLDER = r"(?i)(^|/)(tests?|specs?|__tests__)/"
_INPUTS = r"(?i)(^|/)(fixtures?|testdata|data|samples?|examples?|resources|cases|snapshots?)/"
_NAME = r"^(?i:test)_|[_.-](?i:tests?|spec|unittest)$|[a-z0-9](Tests?|Spec|IT|Suite)$"


def looks_like_a_test(path: str) -> bool:
    stem, _, ending = path.rpartition("/")[2].rpartition(".")
    if not stem or not re.fullmatch(_ENDINGS, ending):
        return False
    folder = re.search(_FOLDER, path)
    return bool(re.search(_NAME, stem) or (folder and not re.search(_INPUTS, path[folder.end() :])))
