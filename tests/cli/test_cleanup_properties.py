"""Any choice of deletions, in any layout, leaves a file that Python itself accepts."""

import ast
import textwrap

from hypothesis import given, settings
from hypothesis import strategies as st

from scoring.audit import audit_in, open_project
from scoring.cleanup import Order
from scoring.cleanup.files import clean
from scoring.config import Config
from scoring.snapshot import MemorySnapshot

MODULES = ("os", "re", "sys")
IMPORTS = (
    "import os, re, sys\n",
    "import os\nimport re; import sys\n",
    "from kit import os, re, sys\n",
    "from kit import (\n    os,  # first\n    re,\n    sys\n)\n",
    "from kit import a as os, \\\n    re, sys\n",
)
TEST = st.tuples(st.sampled_from(MODULES), st.sampled_from(["", "\n", "\n\n# why\n", "@staticmethod\n"]), st.booleans())
SUITE = st.tuples(
    st.sampled_from(["", "class Test{}:\n", "class Test{}(dict):\n"]), st.lists(TEST, min_size=1, max_size=3)
)


@settings(max_examples=60)
@given(st.sampled_from(IMPORTS), st.lists(SUITE, min_size=1, max_size=3), st.sampled_from(["\n", "\r\n"]))
def test_what_is_left_parses_and_imports_just_what_it_uses(imports, suites, ending):
    text, going, used, still_used = imports, set(), set(), set()
    for number, (opening, tests) in enumerate(suites):
        text += opening.format(number)
        for index, (module, above, goes) in enumerate(tests):
            code = f"{above}def test_{number}_{index}(self=1):\n    assert {module}.value\n"
            text += textwrap.indent(code, "    " * bool(opening))
            used.add(module)
            going.add(f"test_{number}_{index}") if goes else still_used.add(module)
    raw = (text + "\n\ndef test_last():\n    assert 1\n").replace("\n", ending).encode()
    project = open_project(MemorySnapshot({"test_a.py": raw}), Config())
    tests = {test.full_name.rpartition("::")[2]: test for test in audit_in(project, ["test_a.py"]).tests}

    after = clean(project, Order("test_a.py", (), tuple(map(tests.get, going))), raw).after

    nodes = list(ast.walk(ast.parse(after)))
    assert {node.name for node in nodes if isinstance(node, ast.FunctionDef)} == tests.keys() - going
    assert {node.asname or node.name for node in nodes if isinstance(node, ast.alias)} == {*MODULES} - used | still_used
    assert after.count(b"\n") == after.count(ending.encode())
