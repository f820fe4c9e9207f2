"""Makes `first_release.tar.xz`. Run it in a checkout of 711f9ae, with the path to write: `python - PATH < THIS`."""

import json
import os
import sys
import tarfile
import tempfile
from pathlib import Path

from cryptography.hazmat.primitives import serialization
from cryptography.hazmat.primitives.asymmetric import rsa

from tests.app.fake_api import FakeApi
from tests.app.fake_github import MAINTAINER, FakeGitHub
from tests.app.harness import SECRET, eventually
from tests.app.samples import BASE, CONFIG, CONSTANT, ITSELF, SOUND, TESTS, hollow, id_of, suite
from tests.app.test_processes import Running


def write_a_data_folder(folder):
    """Three findings: one confirmed by a thumb, one dismissed by a command, and one whose dismissal is still queued."""
    base, change = BASE | {CONFIG: "gate: answered\n"}, {TESTS: suite(SOUND, ITSELF, CONSTANT, *hollow(1))}
    github = FakeGitHub(base)
    api = FakeApi(github)
    key = rsa.generate_private_key(65537, 2048).private_bytes(
        serialization.Encoding.PEM, serialization.PrivateFormat.PKCS8, serialization.NoEncryption()
    )
    settings = {"APP_ID": "1", "PRIVATE_KEY": key.decode(), "WEBHOOK_SECRET": SECRET, "DATA_DIR": str(folder / "data")}
    settings |= {"GITHUB_API_URL": f"http://127.0.0.1:{api.listen().server_port}", "WRITE_INTERVAL_SECONDS": "0"}
    server = Running(folder / "log", "serve", **settings, REACTION_POLL_SECONDS="0.2")
    try:
        pull, opened = github.open(change)
        server.deliver(opened)
        eventually(lambda: pull.said and github.check(pull)["conclusion"])
        confirmed, dismissed, waiting = pull.findings
        github.react(confirmed, MAINTAINER, "+1")
        server.deliver(github.say(pull, MAINTAINER, f"/testworth dismiss {id_of(dismissed)} on purpose"))
        eventually(lambda: "Confirmed" in confirmed["body"] and "Dismissed" in dismissed["body"])
        eventually(lambda: github.check(pull)["conclusion"] == "failure" and len(github.checks) > 1)
        api.fail("/permission$", times=10**6)
        server.deliver(github.say(pull, MAINTAINER, f"/testworth dismiss {id_of(waiting)} queued"))
        eventually(lambda: (folder / "log").read_text().count('"retried"') >= 2)
    finally:
        server.process.terminate()
        server.process.wait()
    seen = {"base": base, "change": change, "checks": github.checks, "reactions": github.reactions}
    seen |= {name: getattr(pull, name) for name in ("head", "inline", "conversation")}
    (folder / "github.json").write_text(json.dumps(seen, indent=1))


if __name__ == "__main__":
    os.environ["NO_PROXY"] = "127.0.0.1"
    with tempfile.TemporaryDirectory() as name, tarfile.open(sys.argv[1], "w:xz") as archive:
        write_a_data_folder(Path(name))
        for part in ("data", "github.json"):
            archive.add(Path(name) / part, part)
