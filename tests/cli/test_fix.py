import ast
import io
import os
import subprocess
import sys
from textwrap import dedent

import pytest

from tests.cli.shop import IMPORT, JS_PRICES, idle, sound

FORGOTTEN = "\n\ndef test_forgotten():\n    discounted(100, 30) == 70  # café\n"
REPAIRED = FORGOTTEN.replace("    discounted", "    assert discounted")


@pytest.fixture
def fixed(shop, testworth):
    """What `fix --all --deletions` makes of the first of these files. It checks that a second run changes nothing."""

    def run(files):
        shop.write({"prices.js": JS_PRICES} | {path: dedent(text).lstrip("\n") for path, text in files.items()})
        run.said = testworth("fix", "--all", "--deletions").out
        assert "Nothing to change." in testworth("fix", "--all", "--deletions").out
        path = shop.root / next(iter(files))
        return path.read_text() if path.exists() else None

    return run


def test_it_repairs_and_deletes_nothing_unasked(shop, testworth):
    shop.write({"tests/test_new.py": IMPORT + FORGOTTEN + idle("test_idle")})

    run = testworth("fix")

    assert (shop.root / "tests/test_new.py").read_text() == IMPORT + REPAIRED + idle("test_idle")
    assert "1 test repaired in 1 file" in run.out
    assert "1 test proposed for deletion: add --deletions" in run.out


@pytest.mark.parametrize(
    ("encoding", "ending"), [("utf-8-sig", "\r\n"), ("cp1252", "\n"), ("utf-16", "\r\n"), ("utf-8", "\r\n")]
)
def test_a_file_keeps_its_encoding_line_ends_and_mode(shop, testworth, encoding, ending):
    def saved(text):
        return text.rstrip().replace("\n", ending).encode(encoding)

    shop.write({"tests/test_new.py": saved(IMPORT + idle("test_idle") + FORGOTTEN)})
    (shop.root / "tests/test_new.py").chmod(0o751)

    testworth("fix", "--deletions")

    assert (shop.root / "tests/test_new.py").read_bytes() == saved(IMPORT + REPAIRED)
    assert (shop.root / "tests/test_new.py").stat().st_mode & 0o777 == 0o751


def test_diff_changes_nothing_and_git_applies_it(shop, testworth):
    shop.commit(
        {"tests/test_a b.py": (IMPORT + FORGOTTEN).rstrip().replace("\n", "\r\n"), "tests/test_c.py": idle("test_c")}
    )

    patch = testworth("fix", "--all", "--deletions", "--diff").out
    untouched = shop.git("status", "--short")
    subprocess.run(["git", "apply"], input=patch.encode(), check=True, capture_output=True)

    assert untouched == ""
    assert (shop.root / "tests/test_a b.py").read_text() == (IMPORT + REPAIRED).rstrip()
    assert not (shop.root / "tests/test_c.py").exists()


@pytest.mark.parametrize(("answers", "left"), [("n\nwhat\ny\n", "ac"), ("n\na\n", "a"), ("y\nq\n", "bc"), ("", "abc")])
def test_interactive_deletes_only_what_was_agreed(shop, testworth, monkeypatch, answers, left):
    tests = {name: idle(f"test_{name}", number) for number, name in enumerate("abc", 2)}
    shop.write({"tests/test_new.py": IMPORT + sound("test_sound", 5) + "".join(tests.values())})
    monkeypatch.setattr(sys, "stdin", io.StringIO(answers))

    run = testworth("fix", "--interactive")

    assert "  - def test_a():" in run.err
    assert (shop.root / "tests/test_new.py").read_text() == IMPORT + sound("test_sound", 5) + "".join(
        map(tests.get, left)
    )


def test_a_python_deletion_takes_its_class_helpers_and_imports(fixed):
    assert fixed(
        {
            "tests/test_new.py": """
                import json, os
                import re
                from decimal import (
                    ROUND_UP,  # rounding
                    Decimal,
                )
                from fractions import Fraction

                from prices import discounted

                SAMPLE = [2, 1]


                # Only the library.
                class TestLibrary:
                    def setup_method(self):
                        self.mode = ROUND_UP

                    def test_dumps(self):
                        assert json.dumps(SAMPLE) == "[2, 1]"

                    def test_half(self):
                        assert Fraction(1, 2) * 2 == 1
                        # exactly


                def test_decimal(unit: "Fraction" = 1):
                    assert discounted(Decimal(100), 5) == 95, os.name
                """
        }
    ) == dedent("""\
        import os
        import re
        from decimal import (
            Decimal,
        )
        from fractions import Fraction

        from prices import discounted


        def test_decimal(unit: "Fraction" = 1):
            assert discounted(Decimal(100), 5) == 95, os.name
        """)


def test_a_javascript_deletion_takes_its_suites_helpers_and_imports(fixed):
    assert fixed(
        {
            "new.test.jsx": """
                import React, { version } from "react";
                import { beforeEach, describe, expect, it, vi } from "vitest";
                const assert = require("node:assert"), util = require("node:util");
                import { discounted } from "./prices";

                describe("prices", () => {
                  const pair = [2, 1];

                  /**
                   * Sorting.
                   */
                  describe("outer", () => {
                    beforeEach(() => vi.clearAllMocks());
                    describe("inner", () => {
                      it("sorts", () => {
                        expect(pair.sort()).toEqual([1, 2]);
                      });
                    });
                    it("joins", () => {
                      assert.equal(version.concat("!"), React.version + "!");
                    });
                  });

                  it("discounts", () => {
                    expect(discounted(100, 5), util.format(<p />)).toBe(95);
                  });

                  it("adds", () => {
                    expect(Math.max(1, 2)).toBe(2);
                  });
                });
                """,
            "package.json": '{"dependencies": {"react": "19"}}',
        }
    ) == dedent("""\
        import React from "react";
        import { describe, expect, it } from "vitest";
        const util = require("node:util");
        import { discounted } from "./prices";

        describe("prices", () => {
          it("discounts", () => {
            expect(discounted(100, 5), util.format(<p />)).toBe(95);
          });
        });
        """)


def test_a_go_deletion_leaves_nothing_that_would_not_compile(fixed):
    package = {
        "go.mod": "module shop\n",
        "till.go": "package shop\n\nfunc Ring(n int) Sum { return Sum{N: n*2 + 1} }\n",
    }
    idle_test = 'func TestSort(t *testing.T) {\n\tif !sort.IntsAreSorted([]int{1, 2}) {\n\t\tt.Fatal("sort")\n\t}\n}\n'
    sound_test = "func TestRing(t *testing.T) {\n\tif sort := Ring(1); sort.N != 3 {\n\t\tt.Fail()\n\t}\n}\n"
    opening = 'package shop\n\nimport (\n\t"sort"\n\t"testing"\n)\n\n'

    assert fixed({"a_test.go": opening + idle_test + "\n" + sound_test} | package) == (
        opening.replace('\t"sort"\n', "") + sound_test
    )
    assert fixed({"b_test.go": opening + idle_test}) is None


def test_a_java_deletion_takes_its_imports_and_its_file(fixed):
    opening = "package shop;\n\nimport static org.junit.jupiter.api.Assertions.assertEquals;\n\n"
    opening += "import java.util.List;\nimport org.junit.jupiter.api.Test;\n\nclass ATest {\n"
    idle_test = "  @Test\n  void sizes() {\n    assertEquals(1, List.of(7).size());\n  }\n"
    sound_test = "  @Test\n  void rings() {\n    assertEquals(3, Till.ring(1));\n  }\n"
    till = "package shop;\n\nclass Till {\n  static int ring(int n) { return n * 2 + 1; }\n}\n"
    files = {
        "src/test/java/shop/ATest.java": f"{opening}{idle_test}\n{sound_test}}}\n",
        "src/test/java/shop/BTest.java": f"{opening.replace('ATest', 'BTest')}{idle_test}}}\n",
        "src/main/java/shop/Till.java": till,
    }

    assert fixed(files) == opening.replace("import java.util.List;\n", "") + sound_test + "}\n"
    assert "BTest.java  1 test deleted, and the file" in fixed.said


def test_a_file_goes_with_its_last_test(fixed):
    text = "import unittest\n" + idle("test_idle") + "\n\nif __name__ == '__main__':\n    unittest.main()\n"

    assert fixed({"tests/test_new.py": text}) is None


def test_a_file_stays_while_another_imports_its_helper(fixed):
    helper = "def pair():\n    return [2, 1]\n"
    user = IMPORT + "from .test_new import pair\n\ndef test_pair():\n    assert discounted(*pair()) == 1.98\n"

    assert fixed({"tests/test_new.py": helper + idle("test_idle"), "tests/test_user.py": user}) == helper


def test_a_class_whose_base_is_unknown_stays_and_parses(fixed):
    body = "".join(f"    def test_{n}(self):\n        assert sorted([{n}, 1]) == [1, {n}]\n\n" for n in (2, 3))
    text = fixed({"tests/test_new.py": IMPORT + "class TestA(dict):\n" + body + sound("test_sound", 5)})

    assert ast.unparse(ast.parse(text).body[1]) == "class TestA(dict):\n    pass"


@pytest.mark.parametrize(
    ("path", "text", "reason"),
    [
        (
            "a.test.js",
            'describe("a", () => {\n  it("max", () => { expect(Math.max(1, 2)).toBe(2); }); let b;\n'
            '  it.todo("b");\n});\n',
            "shares its lines",
        ),
        (
            "a.test.js",
            'import { contract } from "kit";\ndescribe("a", () => {\n  contract();\n'
            '  it("max", () => {\n    expect(Math.max(1, 2)).toBe(2);\n  });\n});\n',
            "may declare tests",
        ),
        (
            "tests/test_new.py",
            IMPORT + idle("test_idle") + sound("test_sound", 5) + "    test_idle()\n",
            "names it",
        ),
    ],
)
def test_a_deletion_that_is_not_safe_is_left_with_its_reason(fixed, path, text, reason):
    assert fixed({path: text}) == text
    assert reason in fixed.said


def test_a_repair_that_makes_a_twin_is_followed_up_in_the_same_run(fixed):
    first = IMPORT + sound("test_thirty", 30)

    assert fixed({"tests/test_new.py": first + FORGOTTEN}) == first


def test_it_keeps_to_the_changed_tests_the_rule_and_the_baseline(shop, testworth):
    old = IMPORT + idle("test_old_idle")
    shop.commit({"tests/test_new.py": old})
    shop.write({"tests/test_new.py": old + idle("test_known", 3)})
    testworth("audit", "--base", "HEAD", "--write-baseline", "known.json")
    shop.write({"tests/test_new.py": old + idle("test_known", 3) + idle("test_new", 4) + FORGOTTEN})

    testworth("fix", "--deletions", "--rule", "tests-library", "--baseline", "known.json")

    assert (shop.root / "tests/test_new.py").read_text() == old + idle("test_known", 3) + FORGOTTEN


def test_a_full_disk_changes_no_file(shop, testworth, monkeypatch):
    shop.commit({"tests/test_a.py": IMPORT + FORGOTTEN, "tests/test_b.py": IMPORT + FORGOTTEN.replace("30", "31")})
    room = iter([True])

    def fsync(descriptor):
        if not next(room, False):
            raise OSError(28, "No space left on device")

    monkeypatch.setattr(os, "fsync", fsync)
    run = testworth("fix", "--all")

    assert (run.status, shop.git("status", "--short")) == (2, "")
    assert run.err.endswith("test_b.py cannot be written: No space left on device\n")


def test_a_file_saved_during_a_question_is_not_overwritten(shop, testworth, monkeypatch):
    shop.write({"tests/test_new.py": idle("test_idle")})

    class Editor:
        def readline(self):
            shop.write({"tests/test_new.py": idle("test_idle") + "NOTE = 1\n"})
            return "y\n"

    monkeypatch.setattr(sys, "stdin", Editor())
    run = testworth("fix", "--interactive")

    assert "saved meanwhile" in run.err
    assert (shop.root / "tests/test_new.py").read_text().endswith("NOTE = 1\n")


def test_a_revision_is_only_shown(shop, testworth):
    shop.commit({"tests/test_new.py": IMPORT + FORGOTTEN})

    assert testworth("fix", "--head", "HEAD").status == 2
    assert "+    assert discounted(100, 30) == 70" in testworth("fix", "--head", "HEAD", "--diff").out
