"""What the model is sent, in each wire format."""

import json

import pytest

from tests.judge.fake_model import FakeModel, Raw, keep
from tests.judge.samples import ASTRAY, FIX_ASTRAY, HOLLOW, SOUND, TESTS, suite


def test_it_gets_the_test_its_siblings_the_code_and_the_facts(judged, either_model):
    judged(HOLLOW)
    (request,) = either_model.requests
    assert request.under("THE TEST TO JUDGE") == HOLLOW.strip()
    assert request.under("SIBLING") == SOUND.strip()
    assert "word[0].upper()" in request.under("CODE UNDER TEST")
    assert "this test cannot fail" in request.under("WHAT THE ANALYSER FOUND")


def test_it_gets_no_tools_and_no_code_that_the_test_does_not_reach(judged, either_model):
    judged(ASTRAY, files={"keys.py": "TOKEN = 'unrelated'"})
    (request,) = either_model.requests
    assert not request.body.get("tools")
    assert "def shorten" not in request.prompt
    assert "unrelated" not in request.prompt


def test_it_gets_the_helpers_and_fixtures_that_the_test_runs_through(judged, model):
    helper = "def check_two(value):\n    assert len(value) == 2\n"
    fixture = (
        "import pytest\nfrom labels import initials\n\n@pytest.fixture\ndef short():\n    return initials('A B')\n"
    )
    test = "from helpers import check_two\n\ndef test_short(short):\n    check_two(short)\n"
    judged(files={"tests/helpers.py": helper, "tests/conftest.py": fixture, "tests/test_short.py": test})
    assert helper.strip() in model.requests[0].under("SET-UP")
    assert "return initials('A B')" in model.requests[0].under("SET-UP")


def test_it_gets_the_code_behind_a_wrapper_in_the_test_file(judged, model):
    wrapper = "import { forwardRef } from 'react';\nimport { Bare } from './Bare';\nimport { show } from 'viewer';\n"
    wrapper += "const Button = forwardRef((props) => <Bare {...props} />);\n"
    tests = "".join(f"it('{n}', () => {{ expect(show(<Button n={{{n}}} />).text).toBe('{n}'); }});\n" for n in (1, 2))
    judged(files={"Bare.tsx": "export const Bare = ({ n }) => <i>{n}</i>;", "Bare.test.tsx": wrapper + tests})
    assert "<i>{n}</i>" in model.requests[0].under("CODE UNDER TEST")
    assert "toBe('2')" in model.requests[0].under("SIBLING")


def test_long_code_is_cut_and_a_very_long_test_is_not_sent(audit, repository, model):
    steps = "".join(f"    total += value * {n}\n" for n in range(900))
    short = "from big import add\n\ndef test_short():\n    assert add(0) == 0\n"
    long = (
        f"\ndef test_long():\n    total = value = add(1)\n{steps[:9000].rpartition('    t')[0]}    assert total == 7\n"
    )
    repository.write({"big.py": f"def add(value, total=0):\n{steps}    return total\n", "test_big.py": short + long})
    hearing = audit("--judge").json["judge"]
    assert model.asked == ["test_short"]
    assert "cut short" in model.requests[0].prompt
    assert len(model.requests[0].prompt) < 5_000
    assert (hearing["not_heard"], "very long" in hearing["problems"][0]) == (1, True)


def test_skipped_and_unchanged_tests_are_not_judged(judged, model):
    tests = judged(f"@pytest.mark.skip\n{HOLLOW}", ASTRAY)
    assert model.asked == ["test_capitalises"]
    assert tests["test_one_word"]["verdict"] == "keep"


def test_it_reads_the_audited_commit_and_not_the_working_tree(audit, repository, model):
    commit = repository.commit({TESTS: suite(SOUND, ASTRAY)})
    repository.write({TESTS: suite(SOUND, HOLLOW)})
    model.otherwise = FIX_ASTRAY
    assert audit("--judge", "--head", commit).verdicts == {"test_capitalises": "fix"}
    assert "Plato" not in model.requests[0].prompt


def test_openai_means_chat_completions_with_a_schema(judged, model, monkeypatch):
    monkeypatch.setenv("TESTWORTH_JUDGE_MODEL", "openai:coder:7b")
    monkeypatch.setenv("TESTWORTH_JUDGE_API_KEY", "ours")
    judged(ASTRAY)
    (request,) = model.requests
    assert (request.path, request.body["model"]) == ("/v1/chat/completions", "coder:7b")
    assert request.headers["authorization"] == "Bearer ours"
    assert list(request.body["response_format"]["json_schema"]["schema"]["properties"]) == list(keep())


@pytest.mark.parametrize("name", ["claude-sonnet-5-5", "unknown-to-the-library"])
def test_anthropic_means_messages(judged, model, monkeypatch, name):
    monkeypatch.setenv("TESTWORTH_JUDGE_MODEL", f"anthropic:{name}")
    monkeypatch.setenv("TESTWORTH_JUDGE_BASE_URL", model.url)
    monkeypatch.setenv("TESTWORTH_JUDGE_API_KEY", "ours")
    model.otherwise = FIX_ASTRAY
    assert judged(ASTRAY)["test_capitalises"]["verdict"] == "fix"
    (request,) = model.requests
    assert (request.path.partition("?")[0], request.headers["authorization"]) == ("/v1/messages", "Bearer ours")
    assert (request.body["model"], request.body.get("tools")) == (name, None)


def test_a_providers_own_variables_are_not_used(judged, either_model, monkeypatch):
    for name in ("OPENAI_API_KEY", "ANTHROPIC_API_KEY", "ANTHROPIC_AUTH_TOKEN"):
        monkeypatch.setenv(name, "for-another-program")
    for name in ("OPENAI_ORG_ID", "OPENAI_PROJECT_ID"):
        monkeypatch.setenv(name, "for-another-program")
    headers = "".join(f"{name}: for-another-program\n" for name in ("Authorization", "X-Api-Key", "X-Team"))
    for name in ("OPENAI_CUSTOM_HEADERS", "ANTHROPIC_CUSTOM_HEADERS"):
        monkeypatch.setenv(name, headers)
    for name in ("OPENAI_BASE_URL", "ANTHROPIC_BASE_URL"):
        monkeypatch.setenv(name, f"{either_model.url}/for-another-program")
    judged(ASTRAY)
    (request,) = either_model.requests
    assert "for-another-program" not in json.dumps([request.path, request.headers])


def test_the_answer_is_capped_in_the_field_that_the_server_knows(judged, model):
    model.next = [Raw(400, '{"error": {"message": "Use \'max_completion_tokens\' instead."}}')]
    assert judged(ASTRAY)["test_capitalises"]["judge"]["standing"] == "agreed"
    caps = [{name: size for name, size in each.body.items() if name.startswith("max_")} for each in model.requests]
    assert caps == [{"max_tokens": 2_000}, {"max_completion_tokens": 2_000}]


def test_a_server_that_takes_no_schema_gets_it_in_the_prompt(judged, model):
    def refuses_schemas(request):
        takes = request.body.get("response_format", {}).get("type") != "json_schema"
        return f"```json\n{json.dumps(FIX_ASTRAY)}\n```" if takes else Raw(400)

    model.otherwise = refuses_schemas
    assert judged(ASTRAY, HOLLOW)["test_capitalises"]["verdict"] == "fix"
    assert model.asked == ["test_capitalises", "test_capitalises", "test_one_word"]


def test_one_refused_question_does_not_cost_the_next_its_schema(judged, model):
    model.says["test_capitalises"] = Raw(400)
    judged(ASTRAY, HOLLOW)
    assert (model.asked[-1], model.requests[-1].body["response_format"]["type"]) == ("test_one_word", "json_schema")


def test_a_redirect_is_not_followed(judged, either_model):
    elsewhere = FakeModel()
    either_model.otherwise = Raw(307, headers={"Location": f"{elsewhere.url}/v1/chat/completions"})
    test = judged(ASTRAY)["test_capitalises"]
    elsewhere.close()
    assert (len(either_model.requests), elsewhere.requests, test.get("judge")) == (1, [], None)
