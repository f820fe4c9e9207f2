"""A small real git repository, and the command line run against it."""

import json
import subprocess
from dataclasses import dataclass
from pathlib import Path

PRICES = """\
def discounted(price, percent):
    if percent > 100:
        raise ValueError
    return price - price * percent / 100
"""
IMPORT = "from prices import discounted\n"
JS_PRICES = "export const discounted = (price, percent) => (percent > 100 ? 0 : price - (price * percent) / 100);\n"


def sound(name, percent=10):
    return f"\n\ndef {name}():\n    assert discounted(100, {percent}) == {100 - percent}\n"


def hollow(name, percent=20):
    return f"\n\ndef {name}():\n    price = discounted(100, {percent})\n    assert price == price\n"


def idle(name, number=2):
    return f"\n\ndef {name}():\n    assert sorted([{number}, 1]) == [1, {number}]\n"


def hollow_js(title):
    return (
        "import { discounted } from './prices';\n"
        f"it({json.dumps(title, ensure_ascii=False)}, () => {{\n"
        "  const price = discounted(100, 20);\n  expect(price).toBe(price);\n});\n"
    )


@dataclass
class Folder:
    root: Path

    def git(self, *arguments):
        done = subprocess.run(["git", "-C", self.root, *arguments], capture_output=True, text=True, check=True)
        return done.stdout.strip()

    def write(self, files):
        for name, content in files.items():
            path = self.root / name
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(content if isinstance(content, bytes) else content.encode())

    def commit(self, files=None, message="change"):
        self.write(files or {})
        self.git("add", "--all")
        self.git("commit", "--quiet", "--allow-empty", "--message", message)
        return self.git("rev-parse", "HEAD")

    def clone(self, target, *options):
        self.git("config", "uploadpack.allowFilter", "true")
        self.git("clone", "--quiet", *options, self.root.as_uri(), str(target))
        return Folder(target)


def new_repository(root):
    root.mkdir()
    folder = Folder(root)
    folder.git("init", "--quiet", "--initial-branch", "main")
    return folder


@dataclass
class Run:
    status: int
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out)

    @property
    def verdicts(self):
        return {test["fullName"]: test["verdict"] for test in self.json["tests"]}

    @property
    def skipped(self):
        return {file["file"]: file["reason"] for file in self.json["skipped"]}
