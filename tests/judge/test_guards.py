"""The model's word is not trusted."""

import pytest

from tests.judge.fake_model import delete, fix, keep
from tests.judge.samples import (
    ALIKE,
    ALIKE_CHECK,
    ASTRAY,
    ASTRAY_CHECK,
    CONFIG,
    DELETE_ALIKE,
    FIX_ASTRAY,
    HOLLOW,
    HOLLOW_CHECK,
    SOUND,
    SOUND_CHECK,
    TESTS,
    suite,
)

CITING_SOUND = [("test_two_words", SOUND_CHECK)]


@pytest.fixture(autouse=True)
def strict(repository):
    """So that a deletion that gets past the guards shows in the action."""
    repository.commit({CONFIG: "profile: strict\n"})


def outcome(test):
    return test["action"], test["judge"]["standing"], test["judge"]["note"]


def rules(test):
    return [finding["rule"] for finding in test["findings"]]


def test_a_verified_finding_is_added_and_marked_as_the_models(judged, either_model):
    either_model.otherwise = FIX_ASTRAY
    test = judged(ASTRAY)["test_capitalises"]
    (finding,) = test["findings"]
    assert (test["verdict"], test["axes"]) == ("fix", {"honesty": "fail", "worthiness": "pass"})
    assert (finding["rule"], finding["evidence"]) == (
        "judge-honesty",
        {"file": TESTS, "line": 12, "quote": ASTRAY_CHECK},
    )
    assert finding["rationale"].startswith("The model `scripted` points to line 12")


@pytest.mark.parametrize("quote", ["assert len( result )==2", f"`{ASTRAY_CHECK}`", "len(result) == 2"])
def test_the_evidence_shown_is_the_files_own_line(judged, model, quote):
    model.otherwise = fix(quote, "assert invented()")
    (finding,) = judged(ASTRAY)["test_capitalises"]["findings"]
    assert (finding["evidence"]["quote"], finding["citations"]) == (ASTRAY_CHECK, [])


def test_a_quote_is_found_in_a_file_with_windows_line_ends_and_accents(judged, model):
    model.otherwise = fix(f'result = initials("émilie hopper")\n{ASTRAY_CHECK}')
    text = suite(SOUND, ASTRAY.replace("grace", "émilie").replace(":\n", ":  # déjà vu\n")).replace("\n", "\r\n")
    (finding,) = judged(files={TESTS: text})["test_capitalises"]["findings"]
    assert (finding["line"], finding["evidence"]["quote"]) == (12, ASTRAY_CHECK)


@pytest.mark.parametrize(
    "quotes",
    [
        pytest.param([], id="none"),
        pytest.param([""], id="empty"),
        pytest.param(["assert len(result) == 3"], id="invented"),
        pytest.param(["result"], id="one word"),
        pytest.param(["nothing is checked here"], id="a comment"),
        pytest.param(["def test_capitalises():"], id="only the title"),
        pytest.param([SOUND_CHECK], id="only a sibling"),
        pytest.param(["if not name:"], id="only the product"),
    ],
)
def test_a_finding_with_no_verified_evidence_is_dropped(judged, model, quotes):
    model.otherwise = fix(*quotes)
    test = judged(f"{ASTRAY}    assert result  # nothing is checked here\n")["test_capitalises"]
    assert outcome(test) == ("keep", "dropped", "it quoted no call or assertion of the test")
    assert (test["findings"], test["judge"]["reason"]) == ([], "")


def test_quotes_are_read_again_after_the_answer(judged, model, repository):
    def edits_the_file_meanwhile(request):
        repository.write({TESTS: suite(SOUND.replace("Ada", "Anna"), ALIKE)})
        return DELETE_ALIKE

    model.otherwise = edits_the_file_meanwhile
    assert outcome(judged(ALIKE)["test_other_name"])[:2] == ("keep", "dropped")


@pytest.mark.parametrize(("quotes", "verdict"), [([], "delete"), (["assert invented()"], "fix")])
def test_outside_the_strict_profile_a_deletion_is_only_advice(judged, model, quotes, verdict):
    model.otherwise = delete(ALIKE_CHECK, *quotes, citing=CITING_SOUND)
    test = judged(ALIKE, files={CONFIG: ""})["test_other_name"]
    assert (test["verdict"], test["findings"][0]["strength"], test["action"]) == (verdict, "advice", "keep")


def test_a_verified_delete_cites_its_sibling(judged, model):
    model.otherwise = DELETE_ALIKE
    test = judged(ALIKE)["test_other_name"]
    assert (rules(test), outcome(test)) == (["judge-worthiness"], ("delete", "adopted", ""))
    assert test["findings"][0]["citations"] == [{"file": TESTS, "line": 7, "quote": SOUND_CHECK}]


@pytest.mark.parametrize(
    ("answer", "action", "why"),
    [
        (delete(ALIKE_CHECK), "keep", "it cited no test"),
        (delete(ALIKE_CHECK, "assert invented()", citing=CITING_SOUND), "fix", "one of its quotes is not in the code"),
        (DELETE_ALIKE | {"honesty": "fail"}, "fix", "fails honesty"),
        (DELETE_ALIKE | {"worthiness": "pass"}, "keep", "passed the test on both axes"),
        (delete("assert invented()", citing=CITING_SOUND), "keep", "quoted no call"),
        (delete(ALIKE_CHECK, citing=[(1, ALIKE_CHECK)]), "keep", "not in a sound sibling"),
        (delete(ALIKE_CHECK, citing=[(1, "def test_two_words():")]), "keep", "not in a sound sibling"),
        (delete(ALIKE_CHECK, citing=[(0, SOUND_CHECK)]), "keep", "not in a sound sibling"),
        (delete(ALIKE_CHECK, citing=[*CITING_SOUND, (2, SOUND_CHECK)]), "keep", "not in a sound sibling"),
    ],
)
def test_an_unverified_delete_drops_to_fix_or_keep(judged, model, answer, action, why):
    model.otherwise = answer
    test = judged(ALIKE)["test_other_name"]
    assert (test["verdict"], test["action"]) == (action, action)
    assert why in test["judge"]["note"]


@pytest.mark.parametrize(
    ("sibling", "check"),
    [(f"@pytest.mark.skip\n{SOUND}", SOUND_CHECK), (HOLLOW, HOLLOW_CHECK)],
    ids=["skipped", "cannot fail"],
)
def test_an_unsound_sibling_justifies_nothing(judged, model, sibling, check):
    model.says["test_other_name"] = delete(ALIKE_CHECK, citing=[(1, check)])
    test = judged(files={TESTS: suite(sibling, ALIKE)})["test_other_name"]
    assert outcome(test) == ("keep", "dropped", "the assertion that it cited is not in a sound sibling")


def test_a_sibling_that_the_model_itself_doubts_justifies_nothing(judged, model):
    model.says["test_capitalises"] = FIX_ASTRAY
    model.says["test_other_name"] = delete(ALIKE_CHECK, citing=[("test_capitalises", ASTRAY_CHECK)])
    test = judged(ASTRAY, ALIKE)["test_other_name"]
    assert outcome(test) == ("keep", "dropped", "the test that it cited is itself in doubt")


def test_of_two_tests_that_cite_each_other_the_earlier_stays(judged, model):
    model.says["test_other_name"] = delete(ALIKE_CHECK, citing=[("test_capitalises", ASTRAY_CHECK)])
    model.says["test_capitalises"] = delete(ASTRAY_CHECK, citing=[("test_other_name", ALIKE_CHECK)])
    assert [test["action"] for test in judged(ALIKE, ASTRAY).values()] == ["keep", "delete"]


def test_a_test_that_a_structural_delete_cites_stays(judged, model):
    model.says["test_other_name"] = DELETE_ALIKE
    tests = judged(ALIKE, ALIKE.replace("other_name", "copy"))
    assert rules(tests["test_copy"]) == ["redundant"]
    assert outcome(tests["test_other_name"]) == ("keep", "dropped", "another proposal relies on this test")


@pytest.mark.parametrize(
    ("body", "why"),
    [
        ('with pytest.raises(ValueError):\n        initials("")', "one of the tests expects an error"),
        ('assert shorten(initials("A B C"), 2) == "A~"', "calls code that the cited tests do not"),
    ],
)
def test_a_sibling_that_does_something_else_justifies_nothing(judged, model, body, why):
    model.otherwise = delete(body, citing=CITING_SOUND)
    test = judged(f"def test_more():\n    {body}\n")["test_more"]
    assert test["action"] == "keep"
    assert why in test["judge"]["note"]


def test_code_that_runs_as_several_tests_is_not_deleted(judged, model):
    model.otherwise = DELETE_ALIKE
    classes = f"class TestA:\n    def test_name(self):\n        {ALIKE_CHECK}\n\n\nclass TestB(TestA):\n    x = 1\n"
    test = judged(classes)["TestA::test_name"]
    assert outcome(test) == ("fix", "lowered", "the test's code also runs as other tests")


def test_a_protected_test_stays_protected(judged, model):
    plain, guard = 'assert escape("a & b") == "a &amp; b"', 'assert escape("<script>") == "&lt;script>"'
    model.says["test_tag"] = delete(guard, citing=[("test_ampersand", plain)])
    test = judged(f"def test_ampersand():\n    {plain}\n", f"def test_tag():\n    {guard}\n")["test_tag"]
    assert (test["protected"], outcome(test)) == (True, ("keep", "dropped", "the test is protected"))


def test_code_that_matters_loses_no_test_on_a_models_word(judged, model):
    context = "business_priorities: [{name: Names, impact: 5, paths: [labels.py]}], stability: {Labels: unstable}"
    priority = f"profile: strict\ncontext: {{{context}}}"
    branches = "".join(f"    if name == '{n}':\n        return sorted(name)\n" for n in range(12))
    source = f"def initials(name):\n{branches}    return ''.join(w[0] for w in name.split())\n"
    model.otherwise = DELETE_ALIKE
    test = judged(ALIKE, files={CONFIG: priority, "labels.py": source})["test_other_name"]
    assert (test["decision"], test["action"]) == ("KEEP", "fix")
    assert "matters too much" in test["findings"][0]["rationale"]


@pytest.mark.parametrize("answer", [keep(), delete(HOLLOW_CHECK, citing=CITING_SOUND)], ids=["keep", "delete"])
def test_a_structural_finding_stands_and_the_disagreement_is_shown(judged, model, answer):
    model.otherwise = answer
    test = judged(HOLLOW)["test_one_word"]
    assert (rules(test), test["action"]) == (["tautology"], "fix")
    assert (test["judge"]["verdict"], test["judge"]["standing"]) == (answer["verdict"], "disagreed")


def test_its_scores_stand_beside_the_engines_and_lower_no_red_flag(judged, model, audit):
    source = "def charge_card(card_number, cents):\n    return {'card': card_number[-4:], 'amount': cents}\n"
    test = "from payments import charge_card\n\ndef test_charge():\n    assert charge_card('4242', 5)['amount'] == 5\n"
    model.otherwise = keep(impact=1, probability=1, impact_reason="nobody notices")
    heard = judged(files={"payments.py": source, "test_payments.py": test})["test_charge"]
    opinion = heard.pop("judge")
    assert (opinion["impact"], opinion["impact_reason"], opinion["probability"]) == (1, "nobody notices", 1)
    assert heard["risk"]["severity_level"] in ("High", "Critical")
    assert [heard] == audit().json["tests"]


@pytest.mark.parametrize(
    ("test", "config"),
    [
        (ASTRAY, "rules: {judge-honesty: off}"),
        (ASTRAY.replace(":\n", ":\n    # testworth: ignore[judge-honesty] the length is the point\n"), ""),
        (HOLLOW.replace(":\n", ":\n    # testworth: ignore[tautology] a smoke test\n"), ""),
        (HOLLOW, "rules: {tautology: off}"),
    ],
)
def test_what_a_repository_turned_off_does_not_return_in_the_models_words(judged, model, test, config):
    model.otherwise = fix(ASTRAY_CHECK, HOLLOW_CHECK)
    (entry,) = judged(test, files={CONFIG: config}).values()
    assert outcome(entry) == ("keep", "dropped", "the repository has turned this finding off")


CARD = {
    "src/Badge.tsx": "export const Badge = ({ count }) => <b>{count > 9 ? '9+' : count}</b>;\n",
    "src/Card.tsx": "import { Badge } from './Badge';\nexport const Card = ({ unread }) => <Badge count={unread} />;\n",
    "src/Badge.test.tsx": """\
import { render, screen } from '@testing-library/react';
import { Badge } from './Badge';
it('caps the count', () => {
  render(<Badge count={12} />);
  expect(screen.getByText('9+')).toBeVisible();
});
""",
    "src/Card.test.tsx": """\
import { render, screen } from '@testing-library/react';
import { Card } from './Card';
it('shows the unread', () => {
  render(<Card unread={3} />);
  expect(screen.getByText('3')).toBeVisible();
});
it('abbreviates many', () => {
  const { container } = render(<Card unread={40} />);
  expect(container.textContent).toMatch(/[+]$/);
});
""",
}
CHILD = ("caps the count", "expect(screen.getByText('9+')).toBeVisible();")
SEAM = ("shows the unread", "expect(screen.getByText('3')).toBeVisible();")


def test_a_title_is_no_evidence_in_javascript_either(judged, model):
    model.says["shows the unread"] = fix("it('shows the unread', () => {")
    model.says["abbreviates many"] = fix("it('abbreviates many', () => {", "render(<Card unread={40} />)")
    tests = judged(files=CARD)
    assert tests["shows the unread"]["judge"]["standing"] == "dropped"
    assert tests["abbreviates many"]["findings"][0]["line"] == 8


@pytest.mark.parametrize(
    ("cited", "result"),
    [
        ([CHILD, SEAM], ("delete", "adopted", "")),
        ([CHILD], ("keep", "dropped", "it cited no test of the same subject")),
    ],
)
def test_a_parent_that_proves_its_child_again_needs_the_seam_cited_too(judged, model, cited, result):
    model.says["abbreviates many"] = delete("expect(container.textContent).toMatch(/[+]$/);", citing=cited)
    assert outcome(judged(files=CARD)["abbreviates many"]) == result
