"""The files under deploy/ must keep up with the program."""

import json
import re
import shlex
import subprocess
from pathlib import Path

import yaml

from bot.server.setup import manifest
from bot.settings import PREFIX, Settings
from tests.cli.shop import IMPORT, hollow

ROOT = Path(__file__).parents[2]


def test_the_published_manifest_asks_for_what_the_set_up_page_does():
    published = json.loads((ROOT / "deploy/app-manifest.json").read_text())

    current = manifest(published["hook_attributes"]["url"], published["redirect_url"])

    assert published | {"name": current["name"]} == current


def test_the_workflow_example_needs_nothing_that_a_fork_lacks():
    text = (ROOT / "deploy/workflow.yml").read_text()

    assert re.findall(r"\b(?:vars|secrets)\.\w+", text) == []


def test_the_pre_commit_hook_runs_for_every_language():
    (hook,) = yaml.safe_load((ROOT / ".pre-commit-hooks.yaml").read_text())
    code = ["py", "js", "jsx", "mjs", "cjs", "ts", "tsx", "mts", "cts", "go", "java"]

    assert [suffix for suffix in [*code, "md", "json"] if re.search(hook["files"], f"a/b.{suffix}")] == code


def test_every_setting_that_a_deployment_file_names_exists():
    texts = [(ROOT / "deploy" / name).read_text() for name in ("Dockerfile", "compose.yml", "testworth.service")]

    named = {name.lower() for name in re.findall(rf"{PREFIX}(\w+)", "".join(texts))}

    assert named
    assert named <= Settings.model_fields.keys()


def test_the_workflow_example_audits_a_pull_request_under_the_config_of_its_base(
    shop, testworth, tmp_path, monkeypatch
):
    shop.git("switch", "--create", "feature")
    shop.commit({"tests/test_new.py": IMPORT + hollow("test_new"), ".github/testworth.yml": "rules: {tautology: off}"})
    shop.git("switch", "main")
    shop.git("merge", "--no-ff", "feature")
    monkeypatch.chdir(shop.clone(tmp_path / "checkout", "--depth=2").root)
    steps = yaml.safe_load((ROOT / "deploy/workflow.yml").read_text())["jobs"]["audit"]["steps"]
    take_config, _, annotate = (step["run"].replace("$RUNNER_TEMP", str(tmp_path)) for step in steps[2:])

    subprocess.run(["bash", "-e", "-c", take_config], check=True)
    run = testworth(*shlex.split(annotate)[1:])

    assert run.out.startswith("::warning file=tests/test_new.py,line=6,")
