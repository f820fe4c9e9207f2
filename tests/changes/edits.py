"""A small product, and a change to one test of it."""

from textwrap import dedent, indent

from tests.engine.repo import report_on_change

PRODUCT = {
    "pyproject.toml": '[project]\nname = "depot"\n',
    "package.json": '{"devDependencies": {"vitest": "3", "@testing-library/dom": "10", "supertest": "7"}}',
    "depot/__init__.py": "",
    "depot/parcels.py": """
        class TooHeavy(ValueError):
            pass


        def postage(grams):
            if grams > 2000:
                raise TooHeavy("over the limit for letters")
            return min(900, 80 + grams // 10)


        def label(name, notify=None):
            if notify:
                notify(name, urgent=False)
            return {"to": name.upper(), "lines": [name, "Depot"], "weight": len(name) / 3}
        """,
    "src/parcels.ts": """
        export function postage(grams: number) {
          if (grams > 2000) throw new RangeError('over the limit for letters');
          return Math.min(900, 80 + grams / 10);
        }
        export function label(name: string, notify?: Function) {
          notify?.(name, { urgent: false });
          return { to: name.toUpperCase(), lines: [name, 'Depot'], weight: name.length / 3 };
        }
        """,
}
PYTHON, SCRIPT = "tests/test_parcels.py", "src/parcels.test.ts"
_IMPORTS = {
    PYTHON: "import math, os, re, sys, unittest\nfrom unittest.mock import ANY, Mock\nimport pytest\n"
    "from depot.parcels import TooHeavy, label, postage\n",
    SCRIPT: "import { describe, expect, it, vi } from 'vitest';\nimport { screen } from '@testing-library/dom';\n"
    "import request from 'supertest';\nimport { label, postage } from './parcels';\n",
}


def suite(path, code):
    return {path: _IMPORTS[path] + dedent(code)}


def as_a_test(path, body, name="one"):
    body = indent(dedent(body).strip("\n"), "    ")
    return f"def test_{name}():\n{body}\n" if path == PYTHON else f"it('{name}', async () => {{\n{body}\n}});\n"


def changes(before, after, **options):
    """A file that is None is absent."""
    old, new = ({path: text for path, text in (PRODUCT | side).items() if text is not None} for side in (before, after))
    return report_on_change(old, new, **options).changes


def of_file(path, before, after, **options):
    return changes(suite(path, before), suite(path, after), **options)


def of_body(path, before, after):
    return of_file(path, as_a_test(path, before), as_a_test(path, after))


def named(findings):
    return sorted((finding.rule, finding.full_name) for finding in findings)
