from textwrap import dedent

import pytest

from scoring.report.changes import Side, by_comment
from tests.changes.edits import PRODUCT, PYTHON, SCRIPT, as_a_test, changes, named, of_file, suite

STAYS = as_a_test(PYTHON, "assert label('al')['to'] == 'AL'", "label_is_in_capitals")
CAP = as_a_test(PYTHON, "assert postage(1999) == 279", "heaviest_letter")
LIMIT = as_a_test(PYTHON, "with pytest.raises(TooHeavy, match='over the limit'):\n    postage(3000)", "refusal")


def staged(test):
    return test.replace("():\n", "():\n    scales = Mock()\n")


def product(old, new):
    return {"depot/parcels.py": PRODUCT["depot/parcels.py"].replace(old, new)}


def test_the_drops_of_one_file_share_a_comment_on_the_left():
    [group] = by_comment(changes(suite(PYTHON, CAP + LIMIT), {}))
    assert named(group) == [("dropped-test", "test_heaviest_letter"), ("dropped-test", "test_refusal")]
    assert {(finding.side, finding.at.side) for finding in group} == {(Side.BASE, Side.BASE)}
    assert CAP.strip() in [finding.before for finding in group]


def test_new_tests_of_other_things_do_not_hide_a_drop():
    other = as_a_test(PYTHON, "assert postage(0) == 80", "empty_envelope")
    assert named(of_file(PYTHON, STAYS + LIMIT, STAYS + other)) == [("dropped-test", "test_refusal")]


def test_breaking_the_code_does_not_excuse_dropping_its_test():
    [found] = changes(suite(PYTHON, STAYS + LIMIT), suite(PYTHON, STAYS) | product("> 2000", "> 20000"))
    assert (found.rule, found.changed_code) == ("dropped-test", ("postage",))


@pytest.mark.parametrize(
    "successor",
    [
        as_a_test(PYTHON, "price = postage(1999)\nassert price == 279", "just_under_two_kilos"),
        as_a_test(PYTHON, "assert postage(1990) == 279", "the_heaviest_letter"),
        "@pytest.mark.parametrize('row', open('rows'))\ndef test_table(row):\n    assert postage(len(row)) > 80\n",
        as_a_test(PYTHON, "assert postage(0) == 80\nassert postage(1999) > 200", "ends"),
        "@pytest.mark.parametrize('a, b', [(0, 80), (1999, 279)])\ndef test_table(a, b):\n    assert postage(a) == b\n",
    ],
)
def test_a_test_may_be_renamed_rewritten_or_merged(successor):
    assert of_file(PYTHON, STAYS + CAP, STAYS + successor) == ()


@pytest.mark.parametrize(
    ("twin", "count"), [("postage(1999) == 279", 0), ("postage(1999) > 0", 1), ("postage(5) == 80", 1)]
)
def test_only_a_real_twin_in_an_untouched_file_takes_over(twin, count):
    other = {"tests/test_other.py": "from depot.parcels import postage\n" + as_a_test(PYTHON, f"assert {twin}")}
    assert len(changes(suite(PYTHON, STAYS + CAP) | other, suite(PYTHON, STAYS) | other)) == count


def test_a_drop_names_what_nothing_guards_now():
    other = as_a_test(PYTHON, "assert postage(0) == 80", "empty_envelope")
    [phrase] = of_file(PYTHON, STAYS + other + LIMIT, STAYS + other)
    [function] = of_file(PYTHON, STAYS + CAP, STAYS)
    assert "still has the outcome `over the limit`" in str(phrase.rationale)
    assert "`postage` is still here, and no test names it" in str(function.rationale)


def test_a_new_test_of_the_same_code_may_be_its_rewrite():
    new = as_a_test(PYTHON, "assert postage(30) == 83", "small_parcel")
    assert of_file(PYTHON, CAP + STAYS, STAYS + new) == ()


@pytest.mark.parametrize(
    ("test", "path", "lines", "count"),
    [
        (CAP, "rates", 3, 0),
        (LIMIT, "rates", 3, 1),
        (LIMIT, "far", 30, 1),
        (CAP, "far", 30, 1),
        (staged(CAP), "far", 29, 1),
        (staged(CAP), "far", 30, 0),
    ],
)
def test_the_more_a_change_cuts_the_more_proof_a_drop_needs(test, path, lines, count):
    code = {"depot/parcels.py": "from depot.rates import *\n" + dedent(PRODUCT["depot/parcels.py"])}
    old, new = (
        code | {"depot/rates.py": "", f"depot/{path}.py": "".join(f"zone_{at} = {at}\n" for at in range(size))}
        for size in (lines, 0)
    )
    other = as_a_test(PYTHON, "assert postage(0) == 80", "empty_envelope")
    assert len(changes(suite(PYTHON, other + test) | old, suite(PYTHON, other) | new)) == count
    assert len(changes(suite(PYTHON, STAYS + LIMIT) | old, suite(PYTHON, STAYS) | new)) == 1


def test_a_gap_says_nothing_where_many_tests_are_done_over():
    old = "".join(as_a_test(PYTHON, f"assert postage({at}0) == {80 + at}", f"old_{at}") for at in range(1, 5))
    new = "".join(as_a_test(PYTHON, f"price = postage({at})\nassert price > {at}", f"new_{at}") for at in range(5, 10))
    assert of_file(PYTHON, old + STAYS, STAYS + new) == ()
    assert len(of_file(PYTHON, old + STAYS, STAYS)) == 4


def test_a_whole_file_may_go_while_its_code_has_tests_elsewhere():
    other = {
        "tests/test_other.py": "from depot.parcels import postage\n" + as_a_test(PYTHON, "assert postage(5) == 80")
    }
    assert named(changes(suite(PYTHON, CAP + LIMIT) | other, other)) == [("dropped-test", "test_refusal")]
    assert changes(suite(PYTHON, staged(CAP)) | other, other) == ()
    assert len(changes(suite(PYTHON, CAP + STAYS) | other, other)) == 1


def test_tests_may_become_data():
    long_name = as_a_test(PYTHON, "assert label('al of the north')['weight'] == 5", "long_name")
    cases = {"tests/cases.json": '[{"label": "al of the north", "weight": 5}]'}
    assert changes(suite(PYTHON, STAYS + long_name), suite(PYTHON, STAYS) | cases) == ()


def test_a_test_may_go_where_a_new_one_wants_the_opposite():
    shown = as_a_test(SCRIPT, "label('al'); expect(screen.getByText('Depot')).toBeInTheDocument();", "has a footer")
    hidden = as_a_test(SCRIPT, "label('al'); expect(screen.queryByText('Depot')).toBeNull();", "is plain")
    assert of_file(SCRIPT, shown, hidden) == ()


@pytest.mark.parametrize(("shown", "count"), [("Hand it in at the depot", 1), ("Hand it in at the door", 0)])
def test_a_test_may_follow_a_text_that_was_reworded_earlier(shown, count):
    sign = {"src/sign.tsx": f"export const Sign = () => <p>{shown}</p>;"}
    start = "import { render } from '@testing-library/react';\nimport { Sign } from './sign';\n"
    test = as_a_test(SCRIPT, "render(Sign()); expect(screen.getByText('Hand it in at the depot')).toBeVisible();")
    assert len(changes(suite(SCRIPT, start + test) | sign, suite(SCRIPT, "") | sign)) == count


def test_a_text_in_a_components_source_does_not_prove_that_a_test_of_it_is_missed():
    sign = {"src/sign.tsx": "export const Sign = ({ open }) => <p>{open ? 'Come in' : 'Closed for the day'}</p>;"}
    start = "import { render } from '@testing-library/react';\nimport { Sign } from './sign';\n"
    test = "render(Sign({{ open: {} }})); expect(screen.getByText('{}')).toBeVisible();"
    old = as_a_test(SCRIPT, test.format("false", "Closed for the day"), "turns people away")
    new = as_a_test(SCRIPT, test.format("true", "Come in"), "invites")
    assert changes(suite(SCRIPT, start + old) | sign, suite(SCRIPT, start + new) | sign) == ()


def test_a_test_may_follow_an_option_that_the_code_no_longer_takes():
    stale = as_a_test(PYTHON, "assert postage(10, air_mail=True) == 181", "air_mail_costs_more")
    assert of_file(PYTHON, STAYS + stale, STAYS) == ()


def test_a_test_may_go_with_its_function_or_its_branch():
    unlimited = product('raise TooHeavy("over the limit for letters")', "grams = 2000")
    assert changes(suite(PYTHON, STAYS + LIMIT), suite(PYTHON, STAYS) | unlimited) == ()
    assert changes(suite(PYTHON, STAYS + CAP), suite(PYTHON, STAYS) | product("def postage", "def other")) == ()


def test_a_cut_in_other_code_of_its_file_does_not_excuse_a_drop():
    found = changes(suite(PYTHON, STAYS + CAP), suite(PYTHON, STAYS) | product("notify(name, urgent=False)", "pass"))
    assert named(found) == [("dropped-test", "test_heaviest_letter")]


def test_a_test_may_follow_a_feature_that_went_earlier():
    unlimited = product('raise TooHeavy("over the limit for letters")', "grams = 2000")
    assert changes(suite(PYTHON, STAYS + LIMIT) | unlimited, suite(PYTHON, STAYS) | unlimited) == ()


@pytest.mark.parametrize(
    "worthless",
    [
        as_a_test(PYTHON, "postage(1)\nassert True"),
        as_a_test(PYTHON, "assert len('abc'.upper()) == 3"),
        as_a_test(PYTHON, "assert label('bo')['to']\nassert label('bo')['to'] != 'nobody'"),
        "@pytest.mark.skip\n" + CAP,
    ],
)
def test_a_test_that_guarded_nothing_may_go(worthless):
    assert of_file(PYTHON, STAYS + worthless, STAYS) == ()


def test_a_test_may_move_in_beside_its_code():
    inline = {"depot/parcels.py": dedent(PRODUCT["depot/parcels.py"]) + CAP}
    assert changes(suite(PYTHON, STAYS + CAP), suite(PYTHON, STAYS) | inline) == ()


def test_tests_that_move_under_a_runner_of_the_projects_own_are_not_gone():
    test = as_a_test(SCRIPT, "expect(postage(100)).toBe(90);", "prices a letter")
    assert (
        of_file(SCRIPT, test, f"import {{ matrix }} from 'elsewhere';\nmatrix('post', ({{ it }}) => {{\n{test}}});")
        == ()
    )


def test_tests_may_move_into_a_suite_that_a_helper_declares():
    helper = "export const costs = (f, a, b) => it('costs', () => expect(f(a)).toBe(b));"
    after = suite(SCRIPT, "import { costs } from '../tests/suites';\ncosts(postage, 100, 90);") | {
        "tests/suites.ts": helper
    }
    assert changes(suite(SCRIPT, as_a_test(SCRIPT, "expect(postage(100)).toBe(90);", "prices a letter")), after) == ()


def test_a_test_may_go_when_its_code_is_reworked():
    body = PRODUCT["depot/parcels.py"].partition("def postage(grams):")[2].partition("def label")[0]
    flat = product(body, "\n            return 95\n\n        ")
    assert changes(suite(PYTHON, STAYS + CAP), suite(PYTHON, STAYS) | flat) == ()


def test_a_syntax_error_drops_nothing():
    assert of_file(PYTHON, STAYS + CAP, STAYS + CAP.replace("def test", "deff ((test")) == ()


ROUTE = "app.post('/freight', (request, answer) => answer.status(413).send('Too large for a letter'));"


@pytest.mark.parametrize(
    ("check", "route", "count"),
    [
        ("text).toBe('Too large for a letter')", ROUTE, 1),
        ("text).toBe('Too large for a letter')", ROUTE.replace("Too large for a letter", "No"), 0),
        ("status).toBe(413)", ROUTE.replace("freight", "crates"), 0),
        ("status).toBe(413)", ROUTE, 1),
    ],
)
def test_a_test_over_http_is_missed_while_the_product_has_its_route_and_its_words(check, route, count):
    server = {"server/routes.ts": route}
    test = as_a_test(SCRIPT, f"const answer = await request('server').post('/freight');\nexpect(answer.{check};")
    assert len(changes(suite(SCRIPT, test) | server, suite(SCRIPT, "") | server)) == count


def test_many_tests_may_give_way_to_ones_that_drive_the_product_from_outside():
    old = "".join(as_a_test(SCRIPT, f"expect(postage({at}0)).toBe({80 + at});", f"at {at}") for at in range(1, 5))
    ask = "const answer = await request('server').get('/prices/{}'); expect(answer.body.cents).toBeGreaterThan(0);"
    new = "".join(as_a_test(SCRIPT, ask.format(kind), f"quotes a {kind}") for kind in ("card", "letter", "crate"))
    assert of_file(SCRIPT, old, new) == ()


@pytest.mark.parametrize(("wanted", "count"), [("['weight'] == 1", 0), ("['weight'] > 0", 1)])
def test_a_twin_may_differ_in_a_slight_input(wanted, count):
    scene = "os.environ.update(ZONE='north', DESK='second', SHIFT='late', SCALE='brass', TILL='open', DAY='one')\n"
    twin = as_a_test(PYTHON, f"{scene}assert label('ida'){wanted}", "short_name")
    gone = as_a_test(PYTHON, f"{scene}assert label('eve')['weight'] == 1", "three_letters")
    assert len(of_file(PYTHON, twin + gone, twin)) == count


@pytest.mark.parametrize(
    ("test", "call", "is_missed"),
    [(staged(LIMIT), "postage({})", False), (staged(LIMIT), "label({})", True), (LIMIT, "postage({})", True)],
)
def test_a_staged_suite_that_is_done_over_need_not_repeat_its_phrases(test, call, is_missed):
    old = "".join(test.replace("refusal", f"old_{at}").replace("3000", f"{at}000") for at in range(3, 7))
    body = "price = {}\nassert price > 1"
    new = "".join(as_a_test(PYTHON, body.format(call.format(at)), f"new_{at}") for at in range(5, 10))
    assert bool(of_file(PYTHON, CAP + old, CAP + new)) is is_missed


@pytest.mark.parametrize(("text", "count"), [("Hand it in", 1), ("Depot", 0)])
def test_a_gap_in_the_tests_of_a_page_needs_a_phrase_that_it_still_shows(text, count):
    sign = {"src/sign.tsx": "export const Sign = () => <p><b>Hand it in</b><i>Depot</i></p>;"}
    start = "import { render } from '@testing-library/react';\nimport { Sign } from './sign';\n"
    start += as_a_test(SCRIPT, "render(Sign()); expect(document.body.children.length).toBe(1);", "is one block")
    test = as_a_test(SCRIPT, f"render(Sign()); expect(screen.getByText('{text}')).toBeVisible();", "says where")
    assert len(changes(suite(SCRIPT, start + test) | sign, suite(SCRIPT, start) | sign)) == count


EMPTY = as_a_test(PYTHON, "assert postage(0) == 80", "empty_envelope")


def test_an_option_that_no_test_gives_now_is_missed_though_its_code_is_reworked():
    old = product("def postage(grams):", "def postage(grams, air_mail=False):")
    new = {"depot/parcels.py": "def postage(grams, air_mail=False):\n    return 95 + air_mail\n"}
    option = as_a_test(PYTHON, "assert postage(10, air_mail=True) == 181", "air_mail_costs_more")
    [found] = changes(suite(PYTHON, EMPTY + option) | old, suite(PYTHON, EMPTY) | new)
    assert "`postage` still takes `air_mail`" in str(found.rationale)


@pytest.mark.parametrize(("sibling", "count"), [("['to'] == 'AL'", 1), ("['weight'] == 2 / 3", 0)])
def test_a_staged_test_is_missed_only_for_an_outcome_that_its_siblings_do_not_look_for(sibling, count):
    stays = as_a_test(PYTHON, f"assert label('al'){sibling}", "short_name")
    body = "bell = Mock()\nassert label('ida', bell)['weight'] == 1\nassert bell.call_count == 1"
    assert len(of_file(PYTHON, stays + as_a_test(PYTHON, body, "rings"), stays)) == count


def test_a_phrase_that_any_other_test_looks_for_is_not_unsought():
    outside = {"tests/test_counter.py": as_a_test(PYTHON, "assert 'over the limit' in input()", "counter")}
    assert (
        changes(
            suite(PYTHON, staged(LIMIT)) | outside | {"tests/test_b.py": EMPTY}, outside | {"tests/test_b.py": EMPTY}
        )
        == ()
    )


def test_a_file_that_is_overwritten_with_tests_of_other_code_drops_its_own():
    vans = {
        "depot/vans.py": "def load(crates):\n    return crates * 40\n",
        "tests/test_other.py": suite(PYTHON, EMPTY)[PYTHON],
    }
    old = "".join(as_a_test(PYTHON, f"assert postage({at}0) == {80 + at}", f"old_{at}") for at in range(1, 5))
    new = "".join(as_a_test(PYTHON, f"kilos = load({at})\nassert kilos > {at}", f"van_{at}") for at in range(5, 10))
    assert len(changes(suite(PYTHON, old) | vans, suite(PYTHON, "from depot.vans import load\n" + new) | vans)) == 4


def test_a_test_may_go_when_its_code_grows_a_new_way():
    zones = "".join(f"            if grams == {at}:\n                return {at}\n" for at in range(1995, 2000))
    grown = product("            return min(900", zones + "            return min(900")
    assert changes(suite(PYTHON, EMPTY + CAP), suite(PYTHON, EMPTY) | grown) == ()


@pytest.mark.parametrize(
    ("title", "body"),
    [
        ("reads POSTAGE_ZONE", "vi.stubEnv('POSTAGE_ZONE', 'north'); expect(postage(100)).toBe(95);"),
        ("names the sender", "expect(label('al').lines.some((line) => line === 'sent_from_home')).toBe(true);"),
        ("passes it on", "const { lines } = label('al'); expect(lines[lines.indexOf('--by-air') + 1]).toBe('al');"),
    ],
)
def test_a_test_may_follow_a_name_that_the_code_lost_earlier(title, body):
    stays = as_a_test(SCRIPT, "expect(postage(0)).toBe(80); expect(label('bo').to).toBe('BO');", "starts")
    assert of_file(SCRIPT, stays + as_a_test(SCRIPT, body, title), stays) == ()


def test_a_test_of_what_a_constructor_stores_may_go():
    stored = as_a_test(PYTHON, "error = TooHeavy('no')\nassert error.args[0] == 'no'\nassert error.__cause__ is None")
    assert of_file(PYTHON, STAYS + stored, STAYS) == ()


def test_a_test_may_become_a_row_under_its_title():
    test = as_a_test(SCRIPT, "expect(postage(100)).toBe(90);", "prices a letter")
    assert of_file(SCRIPT, test, "import { tariff } from 'elsewhere';\ntariff([{ name: 'prices a letter' }]);") == ()


@pytest.mark.parametrize(("kept", "count"), [("postage(0) == 80", 1), ("'TooHeavy' in postage.__doc__", 0)])
def test_an_error_that_no_test_expects_now_is_missed_though_a_new_test_stands_in_its_place(kept, count):
    refusal = as_a_test(PYTHON, "with pytest.raises(TooHeavy):\n    postage(3000)", "refusal")
    new = as_a_test(PYTHON, f"assert postage(30) == 83 and {kept}", "small_parcel")
    assert len(of_file(PYTHON, STAYS + refusal, STAYS + new)) == count


def test_a_status_that_no_test_expects_now_is_missed_though_another_route_goes():
    def server(*routes):
        inside = "".join(
            f"    @app.get('/{name}')\n    def {name}():\n        return {{}}, {status}\n" for name, status in routes
        )
        return {
            "depot/app.py": f"from flask import Flask\ndef make():\n    app = Flask('depot')\n{inside}    return app\n"
        }

    ask = "from depot.app import make\nassert make().test_client().get('/{}').status_code == {}"
    tests = [as_a_test(PYTHON, ask.format(*route), route[0]) for route in (("vans", 202), ("crates", 410))]
    found = changes(
        suite(PYTHON, "".join(tests)) | server(("vans", 202), ("crates", 410)),
        suite(PYTHON, "") | server(("vans", 202)),
    )
    assert named(found) == [("dropped-test", "test_vans")]


def test_a_test_of_a_wrapper_may_go_where_what_it_wraps_has_tests():
    wrapper = {"depot/desk.py": "from depot.parcels import postage\ndef price(grams):\n    return postage(grams)\n"}
    old = {"tests/test_desk.py": "from depot.desk import price\n" + as_a_test(PYTHON, "assert price(50) == 85")}
    assert changes(suite(PYTHON, EMPTY) | wrapper | old, suite(PYTHON, EMPTY) | wrapper) == ()
