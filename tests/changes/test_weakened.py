import pytest

from scoring.report.changes import Side, by_comment
from tests.changes.edits import PRODUCT, PYTHON, SCRIPT, as_a_test, changes, named, of_body, of_file, suite

RAISES = "with pytest.raises({}):\n    postage(3000)"
NOTIFIED = "notify = Mock()\nlabel('al', notify)\n"
TOLD = NOTIFIED + "notify.assert_any_call('bo')\nnotify.assert_any_call('cy')\n"
LINES, ANY_LINE = "assert len(label('al')['lines'])", "assert any(label('al')['lines'])"
SPIED = "const notify = vi.fn(); label('al', notify); expect(notify)."
THROWS = "expect(() => postage(3000))."
SHOWN = "label('al'); expect(screen.getByText(%s)).toBeInTheDocument()"

# In each pair the second accepts all that the first does, and more.
STRICT_THEN_LOOSE = {
    PYTHON: [
        ("assert postage(100) == 90", "assert postage(100) > 0"),
        ("assert postage(100) == 90", "assert postage(100) in (90, 91)"),
        ("assert postage(100) == 90", "assert postage(100) == 90 or postage(100) == 0"),
        ("assert postage(100) == 90", "assert postage(100) != 0"),
        ("assert postage(100) == 90", "assert isinstance(postage(100), int)"),
        ("assert postage(100) == 90", "assert postage(100) == 90 or True"),
        ("assert postage(100) == 90", "postage(100)"),
        ("assert postage(100) == 90", "expected = postage(100)\nassert postage(100) == expected"),
        ("price = postage(100)\nassert price == 90", "price = postage(100)\nif price:\n    assert price == 90"),
        ("assert postage(100) == 90", "return\nassert postage(100) == 90"),
        ("assert postage(100) == 90", "if False:\n    assert postage(100) == 90"),
        ("assert round(postage(100), 4) == 90", "assert round(postage(100)) == 90"),
        ("assert label('al')['to'] == 'AL'", "assert label('al').get('to', 'AL') == 'AL'"),
        ("assert postage(100) < 100", "assert postage(100) <= 100"),
        ("assert postage(100) == pytest.approx(90, rel=0.01)", "assert postage(100) == pytest.approx(90, rel=0.2)"),
        ("assert abs(postage(100) - 90) < 1", "assert abs(postage(100) - 90) < 5"),
        ("assert math.isclose(postage(100), 90, abs_tol=1)", "assert math.isclose(postage(100), 90, abs_tol=5)"),
        ("assert label('al')['lines'] == ['al', 'Depot']", "assert set(label('al')['lines']) == {'al', 'Depot'}"),
        ("assert 'A' in label('al')['to']", "assert any(one in label('al')['to'] for one in ('A', 'B'))"),
        ("assert label('al')['to'] == 'AL'", "assert label('al')['to'].startswith('A')"),
        ("assert label('al')['to'] == 'AL'", "assert re.match('^[A-Z]+$', label('al')['to'])"),
        ("assert label('al')['to'] == 'AL'", "assert 'to' in label('al')"),
        ("assert label('al')['lines'] == ['al', 'Depot']", "assert len(label('al')['lines']) == 2"),
        ("assert label('al')['lines'] == ['al', 'Depot']", "assert 'al' in label('al')['lines']"),
        ("assert label('al')['lines'] == ['al', 'Depot']", "assert label('al')['lines'] != []"),
        ("assert label('al')['lines'] == ['al', 'Depot']", "assert label('al')['lines'] == ['al', ANY]"),
        ("assert 'Depot 7' in label('al')['to']", "assert 'Depot' in label('al')['to']"),
        ("assert label('al')['to'] == 'Not Known'", "assert 'known' in label('al')['to'].lower()"),
        ("assert 'x' not in label('al')['to']", "assert 'xy' not in label('al')['to']"),
        ("if postage(100) != 90:\n    pytest.fail('no')", "if postage(100) < 1:\n    pytest.fail('no')"),
        (RAISES.format("TooHeavy"), RAISES.format("ValueError")),
        (RAISES.format("TooHeavy"), RAISES.format("Exception")),
        (RAISES.format("TooHeavy"), RAISES.format("(TooHeavy, KeyError)")),
        (RAISES.format("TooHeavy, match='over the limit'"), RAISES.format("TooHeavy, match='limit'")),
        (RAISES.format("TooHeavy, match='limit'"), RAISES.format("TooHeavy, match='limit|heavy'")),
        (NOTIFIED + "notify.assert_called_once_with('al', urgent=False)", NOTIFIED + "notify.assert_called_once()"),
        (NOTIFIED + "assert notify.call_count == 1", NOTIFIED + "assert notify.call_count >= 1"),
    ],
    SCRIPT: [
        ("expect(postage(100)).toBe(90)", "expect(postage(100)).toBeTruthy()"),
        ("expect(postage(100)).toBe(90)", "expect(postage(100) ?? 90).toBe(90)"),
        ("expect(label('al').to).toBe('Not Known')", "expect(label('al').to).toMatch(/known/i)"),
        ("expect(postage(100)).toBe(90)", "expect([90, 0]).toContain(postage(100))"),
        ("expect(postage(100)).toBe(90)", "expect(postage(100)).toBeCloseTo(90, -1)"),
        ("expect(postage(100)).toBe(90)", "expect(typeof postage(100)).toBe('number')"),
        ("expect(postage(100)).toBe(90)", "try { expect(postage(100)).toBe(90) } catch {}"),
        ("expect(label('al').to).toBe('AL')", "expect(label('al')).toHaveProperty('to')"),
        ("expect(label('al').to).toBe('AL')", "expect(label('al').to).toMatch(/al|bo/i)"),
        ("expect(label('al')).toEqual({ to: 'AL' })", "expect(label('al')).toEqual({ to: expect.any(String) })"),
        ("expect(label('al').lines).toHaveLength(2)", "expect(label('al').lines.length).toBeGreaterThanOrEqual(0)"),
        ("expect(postage(100)).toBe(90)", "expect(postage(100)).not.toBeNaN()"),
        (SHOWN % "'Postage: 90'", SHOWN % "/postage/i"),
        (SHOWN % "'Postage: 90'", SHOWN % r"/Postage: \d+/"),
        (THROWS + "toThrow('over the limit')", THROWS + "toThrow()"),
        (THROWS + "toThrowErrorMatchingInlineSnapshot(`[Error: too heavy]`)", THROWS + "toThrow('heavy')"),
        (THROWS + "toThrow('over the limit')", THROWS + "toBeDefined()"),
        (
            SPIED + "toHaveBeenCalledWith('al', { urgent: false })",
            SPIED + "toHaveBeenCalledWith('al', expect.anything())",
        ),
        (SPIED + "toHaveBeenCalledTimes(1)", SPIED + "toHaveBeenCalled()"),
        (
            "label('al'); expect(screen.getByText('AL')).toBeInTheDocument()",
            "label('al'); expect(screen.getAllByText('AL').length).toBeGreaterThan(0)",
        ),
        (
            "await request(label).get('/a').expect(200)",
            "const answer = await request(label).get('/a'); expect(answer.status).toBeLessThan(500)",
        ),
    ],
}
# These accept the same, or each accepts something that the other refuses.
UNORDERED = {
    PYTHON: [
        ("pytest.raises(TooHeavy, lambda: postage(3000))", RAISES.format("TooHeavy")),
        ("pytest.raises(TooHeavy, postage, grams=3000)", "with pytest.raises(TooHeavy):\n    postage(grams=3000)"),
        ("assert postage(100) is True", "assert postage(100) > 0"),
        ("assert type(postage(100)) == int", "assert isinstance(postage(100), int)"),
        ("assert label('al')['to'] == ''", "assert label('al').get('to', '') == ''"),
        ("assert postage(100) == 90", "assert postage(100) == 91"),
        ("assert postage(100) == 90", "assert 90 <= postage(100) <= 90"),
        ("assert postage(100) == 90", "assert postage(100) > 90"),
        ("assert postage(100) in (90, 91)", "assert postage(100) == 90 or postage(100) == 91"),
        ("assert 'Sent to' in label('al')['to']", "assert 'Sent:' in label('al')['to']"),
        (
            "assert 'to.name' in label('al')\nassert 'to' not in label('al')",
            "assert 'to' in label('al')\nassert 'to.name' not in label('al')",
        ),
        ("assert postage(100) == 90", "price = postage(100)\nassert 90 == price, 'price'"),
        ("assert postage(100) == 90", "if sys.platform == 'linux':\n    assert postage(100) == 90"),
        ("assert postage(100) == 90", "from somewhere import verify\nverify(postage(100))"),
        ("assert postage(100) == 90", "assert postage(100) > 0\nassert label('al')['to'] == 'AL'"),
        ("assert label('')['to'] is None", "assert label('')['to'] is not None"),
        ("assert label('al').get('to') == 'AL'", "assert label('al')['to'] == 'AL'"),
        ("assert label('al')['lines'] == []", "assert len(label('al')['lines']) == 0"),
        ("assert label('al')['lines']", "assert len(label('al')['lines']) > 0"),
        ("assert label('al')['urgent'] is True", "assert label('al')['urgent']"),
        ("assert label('al')['weight'] == 0.6", "assert label('al')['weight'] == pytest.approx(0.6)"),
        (
            RAISES.format("TooHeavy, match='limit'"),
            "with pytest.raises(TooHeavy) as caught:\n    postage(3000)\nassert 'limit' in str(caught.value)",
        ),
        (
            RAISES.format("TooHeavy"),
            "try:\n    postage(3000)\nexcept TooHeavy:\n    pass\nelse:\n    pytest.fail('no')",
        ),
        (
            RAISES.format("TooHeavy, match='over the limit'"),
            "with pytest.raises(TooHeavy) as caught:\n    postage(3000)\nassert str(caught.value) == 'over the limit'",
        ),
        (NOTIFIED + "notify.assert_called_once()", NOTIFIED + "assert notify.call_count == 1"),
        (NOTIFIED + "notify.assert_any_call('al', urgent=False)", NOTIFIED + "notify.assert_any_call('al')"),
        ("assert label('al') == {'to': 'AL'}", "assert label('al')['to'] == 'AL'\nassert label('al')['due'] is None"),
        (RAISES.format("IOError"), RAISES.format("OSError")),
        ("assert TooHeavy(1).__eq__(TooHeavy(1))", "assert TooHeavy(1) == TooHeavy(1)"),
        ("from nose.tools import assert_true\nassert_true(label('al')['to'])", "assert label('al')['to']"),
        tuple(
            f"with unittest.TestCase().assertRaisesRegex(TooHeavy, {text}):\n    postage(3000)"
            for text in ("'over %d' % postage(1)", "'over {}'.format(postage(1))")
        ),
        ("assert label('al')['to'] == 'Not Known'", "assert 'not known' in label('al')['to']"),
        (
            "import six\nassert isinstance(label('al')['to'], six.string_types)",
            "assert isinstance(label('al')['to'], str)",
        ),
        tuple(
            f"for line in label('al')['lines']:\n    if {sieve}:\n        assert line.istitle()"
            for sieve in ("'o' in line", "postage(len(line))")
        ),
        ("assert label('al')['to'] == 'to AL'", "assert label('al')['to'] in ('to AL', 'to \"AL\"')"),
        ("assert label('al')['to'] is None", "assert label('al')['to'] in (None, 'None')"),
        ("assert label('al')['to'] in ('A', 'B', 'C')", "assert label('al')['to'] in ('A', 'B', 'C', 'D')"),
        (RAISES.format("TooHeavy, match='the limit'"), RAISES.format("TooHeavy, match='the limit|too heavy'")),
    ],
    SCRIPT: [
        (
            "try { postage(3000); expect.fail() } catch (e) { expect(e.message).toContain('limit') }",
            THROWS + "toThrow('limit')",
        ),
        ("expect(postage(100)).toBe(90)", "expect(postage(100)).toMatchInlineSnapshot('90')"),
        ("expect(postage(100)).toBe(90)", "expect(postage(100) === 90).toBe(true)"),
        ("expect(label('al').to).toBeTruthy()", "expect(label('al').to).not.toBeNull()"),
        ("expect(() => postage(1)).not.toThrow()", "postage(1)"),
        ("expect(() => postage(1)).not.toThrow()", "try { postage(1) } catch { expect.fail() }"),
        (THROWS + "toThrow()", THROWS + "not.toThrow()"),
        (THROWS + "toThrow(/Error: over the limit/)", THROWS + "toThrow(/over the limit/)"),
        (THROWS + "toThrow('Far over the limit')", THROWS + "toThrow('Over the limit')"),
        (SPIED + "toHaveBeenCalledTimes(2)", SPIED.replace("(notify).", "(notify.mock.calls).") + "toHaveLength(n)"),
        (SHOWN % "'Postage: 90'", SHOWN % "/postage: 90/i"),
        (SHOWN % "'Postage: 90'", SHOWN % "'Postage'"),
        (SHOWN % "'Postage: 90'", SHOWN % r"/Postage:\s+90/"),
        ("expect(label('al').to).toContain('?to=')", "expect(label('al').to).toContain('to=')"),
        tuple(
            f"const {{ lines }} = label('al'); expect(lines).toHaveLength(2); {guard} expect(lines[0].a).toBe(1)"
            for guard in ("", "if (lines[0])")
        ),
        ("expect(label('al').to).toContain('A|L\\n  x')", r"expect(label('al').to).toMatch(/A\|L\n {2}x/)"),
        ("expect(label('al').to == null).toBe(true)", "expect(label('al').to).toBeTypeOf('string')"),
        ("label('al').to.should.be.a.String()", "expect(typeof label('al').to).toBe('string')"),
        (SPIED + "to.have.been.calledOnce()", SPIED + "to.have.been.calledTwice()"),
        tuple(
            f"const x = label('al'); if (x.weight) {{ expect(x.to).toBeTruthy(); {guard} expect(x.to.a).toBe(1) }}"
            for guard in ("", "if (x.to)")
        ),
        (THROWS + 'toThrowErrorMatchingInlineSnapshot(`"too heavy"`)', THROWS + "toThrow('too heavy')"),
        tuple(
            f"try {{ postage(3000); {stop}('no') }} catch (error) {{ expect(error.message).toBe('over the limit') }}"
            for stop in ("expect.fail", "throw new Error")
        ),
        (
            "const made = label('al'); expect(made).toBeDefined(); expect(made.to).toBe('AL')",
            "const made = label('al'); expect(made).toBeDefined(); if (made) expect(made.to).toBe('AL')",
        ),
        ("expect(label('al').to).toBeDefined()", "expect(label).toBeDefined()"),
        ("expect(label('al').lines.includes('al')).toBe(true)", "expect(label('al').lines).toContain('al')"),
        (
            "label('al'); expect(screen.getByText('AL')).toBeInTheDocument()",
            "label('al'); await screen.findByText('AL')",
        ),
        (
            "label('al'); expect(screen.getByRole('note').textContent).toBe('AL')",
            "label('al'); expect(screen.getByRole('note')).toHaveTextContent('AL')",
        ),
    ],
}


def flat(table):
    return [(path, *pair) for path, pairs in table.items() for pair in pairs]


@pytest.mark.parametrize(("path", "strict", "loose"), flat(STRICT_THEN_LOOSE))
def test_loosening_is_reported_and_tightening_is_not(path, strict, loose):
    assert [finding.rule for finding in of_body(path, strict, loose)] == ["weakened-test"]
    assert of_body(path, loose, strict) == ()


@pytest.mark.parametrize(("path", "one", "other"), flat(UNORDERED))
def test_versions_that_cannot_be_ordered_draw_nothing(path, one, other):
    assert of_body(path, one, other) == ()
    assert of_body(path, other, one) == ()


@pytest.mark.parametrize(
    ("slip", "before", "after"),
    [
        (("80 +", "8 +"), "assert postage(100) == 90", "assert postage(100)"),
        (("80 +", "8 +"), "assert postage(100) == 90", "assert postage(120) > 0"),
        (("80 +", "8 +"), "assert postage(100) == 90", "assert postage(100) in (18, 90)"),
        (("80 +", "8 +"), "assert postage(100) == 90", "postage(100)\nassert True"),
        (("80 +", "8 +"), "assert postage(100) == 90", "assert postage is not None"),
        (("80 +", "8 +"), "assert '90 cents' in f'{postage(100)} cents'", "assert 'cents' in f'{postage(100)} cents'"),
        (("80 +", "8 +"), "assert postage(0) > 0\nassert postage(100) == 90", "assert postage(0) > 0"),
        (("80 +", "8 +"), "assert len(label('al')) > 0", "postage(1)\nassert len(label('al')) >= 0"),
        (("80 +", "8 +"), f"{LINES} == 2\n{ANY_LINE}", f"{LINES} >= 1\n{ANY_LINE}"),
        (("80 +", "8 +"), f"{TOLD}notify.assert_any_call('al')", f"{TOLD}notify.assert_called()"),
        (("> 2000", "> 9000"), RAISES.format("TooHeavy"), "assert postage(3000) is not None"),
        (("raise TooHeavy", "print"), RAISES.format("TooHeavy"), "try:\n    postage(3000)\nexcept TooHeavy:\n    pass"),
        (("raise TooHeavy", "raise KeyError"), RAISES.format("TooHeavy"), RAISES.format("Exception")),
        ((".upper()", ""), "assert label('al')['to'] == 'AL'", "assert isinstance(label('al')['to'], str)"),
        ((".upper()", ""), "assert label('al') == {'to': 'AL', 'weight': 1}", "assert label('al')['weight'] == 1"),
        (
            ("urgent=False", "urgent=True"),
            NOTIFIED + "notify.assert_called_with('al', urgent=False)",
            NOTIFIED + "notify.assert_called()",
        ),
    ],
)
def test_breaking_the_code_does_not_excuse_a_vaguer_check(slip, before, after):
    old, new = (suite(PYTHON, as_a_test(PYTHON, body)) for body in (before, after))
    broken = {"depot/parcels.py": PRODUCT["depot/parcels.py"].replace(*slip)}
    assert named(changes(old, new | broken)) == [("weakened-test", "test_one")]


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("assert postage(100) == 90", "assert label('al')"),
        ("assert label('al') == WANTED\nassert label('al')['to'] == 'AL'", "assert label('al') == WANTED"),
        ("assert postage(100) == 90", "assert postage(100) > 0\nraise SystemExit"),
    ],
)
def test_what_is_new_or_is_not_read_may_stand_for_a_check(before, after):
    start = "from somewhere import WANTED\n"
    assert of_file(PYTHON, start + as_a_test(PYTHON, before), start + as_a_test(PYTHON, after)) == ()


def test_a_text_that_the_product_never_had_is_not_catching_up_with_it():
    before, after = (f"assert '{text}' in label('al')['to']" for text in ("no such street known", "such street"))
    assert named(of_body(PYTHON, before, after)) == [("weakened-test", "test_one")]


def test_a_fake_may_answer_more_calls():
    fake = "def notify(name, urgent):\n    assert name in (%s,)\n"
    test = as_a_test(PYTHON, "assert label('al', notify)['to'] == 'AL'")
    assert of_file(PYTHON, fake % "'al'" + test, fake % "'al', 'bo'" + test) == ()


def test_a_forbidden_name_may_be_renamed_with_the_product():
    old, new = (suite(PYTHON, as_a_test(PYTHON, f"assert '{key}' not in label('al')")) for key in ("due", "due_at"))
    renamed = {"depot/parcels.py": PRODUCT["depot/parcels.py"].replace("urgent=", "due_at=")}
    assert (len(changes(old, new | renamed)), len(changes(old, new))) == (0, 1)


def test_a_finding_quotes_both_sides_and_an_outcome_that_now_passes():
    [found] = of_body(SCRIPT, "expect(postage(100)).toBe(90);", "expect(postage(100)).toBeGreaterThan(0);")
    assert (found.before, found.after) == ("expect(postage(100)).toBe(90);", "expect(postage(100)).toBeGreaterThan(0);")
    assert str(found.now_passes) == "It now passes when `postage(100)` is `1`."
    assert (found.side, found.start_line, found.at.side, found.at.start_line) == (Side.HEAD, 5, Side.HEAD, 6)


def test_a_limit_that_stands_in_a_constant_is_quoted_there():
    code = "MOST = %d\n\n" + as_a_test(PYTHON, "assert postage(100) < MOST")
    [found] = of_file(PYTHON, code % 100, code % 9000)
    assert (found.before.splitlines()[0], found.after.splitlines()[0]) == ("MOST = 100", "MOST = 9000")


def test_a_finding_quotes_only_the_checks_of_the_value_that_lost():
    before, after = (
        f"expect(() => postage({grams})).toThrow();\nexpect(postage(100)).{check};"
        for grams, check in [(3000, "toBe(90)"), (4000, "toBeTruthy()")]
    )
    assert [found.after for found in of_body(SCRIPT, before, after)] == ["expect(postage(100)).toBeTruthy();"]


def test_no_outcome_is_named_that_another_check_would_refuse():
    [found] = of_body(PYTHON, "assert label('al')['to'] == 'AL'", "assert len(label('al')['to']) == 2")
    assert str(found.now_passes) == "It now passes when `label('al')['to']` is `\"BL\"`."


def test_no_outcome_is_named_by_a_position_alone():
    before, after = "assert label('al') == [{'to': 'AL'}]", "assert 'AL' in label('al')[0]['to']"
    (finding,) = of_body(PYTHON, before, after)
    assert "0.to" not in str(finding.now_passes)


def test_no_outcome_is_put_down_to_a_distance():
    [found] = of_body(PYTHON, "assert abs(postage(100) - 90) <= 1", "assert abs(postage(100) - 90) <= 5")
    assert "abs" not in str(found.now_passes)


def test_one_new_condition_in_several_tests_draws_one_comment():
    def tests(start):
        return "".join(as_a_test(SCRIPT, f"{start} expect(postage({at})).toBe({80 + at})", f"at {at}") for at in (0, 1))

    assert [len(group) for group in by_comment(of_file(SCRIPT, tests(""), tests("if (!label('al')) return;")))] == [2]


def test_a_text_may_catch_up_with_a_message_that_was_shortened_earlier():
    before, after = (THROWS + f"toThrow('over the limit for letters{rest}')" for rest in (" abroad", ""))
    assert of_body(SCRIPT, before, after) == ()


@pytest.mark.parametrize(
    ("query", "at", "way_out", "count"),
    [("get", 0, "!row", 0), ("get", 0, "!(row instanceof Element)", 0), ("get", 1, "!row", 1), ("query", 0, "!row", 1)],
)
def test_a_query_that_throws_always_has_a_first_match(query, at, way_out, count):
    body = f"label('al');\nconst row = screen.{query}AllByRole('row')[{at}];\n%sexpect(row).toHaveClass('open');"
    assert len(of_body(SCRIPT, body % "", body % f"if ({way_out}) return;\n")) == count


def test_an_error_that_is_only_suppressed_is_no_longer_demanded():
    quiet = "from contextlib import suppress\nwith suppress(TooHeavy):\n    postage(3000)"
    assert named(of_body(PYTHON, RAISES.format("TooHeavy"), quiet)) == [("weakened-test", "test_one")]


def test_a_check_that_is_gone_is_placed_on_the_left():
    kept = "made = label('al')\nassert made['to'] == 'AL'"
    [found] = of_body(PYTHON, kept + "\nassert made['weight'] == 2", kept)
    assert (found.side, found.at.side, found.at.start_line, found.after) == (Side.HEAD, Side.BASE, 8, "")


def test_tests_whose_code_changed_too_come_first():
    def tests(first, second):
        return suite(PYTHON, as_a_test(PYTHON, f"assert postage(1) {first}", "a") + as_a_test(PYTHON, second, "b"))

    broken = {"depot/parcels.py": PRODUCT["depot/parcels.py"].replace("name.upper()", "name")}
    found = changes(
        tests("== 80", "assert label('al')['to'] == 'AL'"), tests("> 0", "assert label('al')['to']") | broken
    )
    assert [(one.full_name, one.changed_code) for one in found] == [("test_b", ("label",)), ("test_a", ())]


def test_the_signal_outlasts_layout_but_not_a_further_loosening():
    def signal(after):
        return of_body(PYTHON, "assert postage(100) == 90", after)[0].signal

    assert signal("assert postage(100) > 50") == signal("# why\nassert (postage( 100 ) > 50)")
    assert signal("assert postage(100) > 50") != signal("assert postage(100) > 0")


def test_a_loosened_helper_in_another_file_weakens_its_callers_in_one_comment():
    callers = {
        f"tests/test_{name}.py": "from depot.parcels import postage\nfrom tests.helpers import check_price\n"
        f"def test_{name}():\n    check_price(postage({grams}), {price})\n"
        for name, grams, price in [("light", 0, 80), ("heavy", 100, 90)]
    }
    helper = "def check_price(price, wanted):\n    assert price {}\n"
    found = changes(
        callers | {"tests/helpers.py": helper.format("== wanted")}, callers | {"tests/helpers.py": helper.format("> 0")}
    )
    assert named(found) == [("weakened-test", "test_heavy"), ("weakened-test", "test_light")]
    assert [(len(group), group[0].at.file) for group in by_comment(found)] == [(2, "tests/helpers.py")]


def test_a_check_that_moves_to_a_new_test_weakens_nothing():
    first, second = "assert label('al')['to'] == 'AL'", "assert label('al')['weight'] == 2"
    split = as_a_test(PYTHON, first) + as_a_test(PYTHON, second, "two")
    assert of_file(PYTHON, as_a_test(PYTHON, f"{first}\n{second}"), split) == ()


def test_a_check_may_go_with_its_field():
    kept = "made = label('al')\nassert made['to'] == 'AL'"
    lighter = {"depot/parcels.py": PRODUCT["depot/parcels.py"].replace(', "weight": len(name) / 3', "")}
    before = suite(PYTHON, as_a_test(PYTHON, kept + "\nassert made['weight'] == 2"))
    assert changes(before, suite(PYTHON, as_a_test(PYTHON, kept)) | lighter) == ()


def test_a_check_may_go_where_another_test_now_wants_the_opposite():
    def tests(free, paid):
        return as_a_test(PYTHON, f"assert postage(0) == 80\n{free}") + as_a_test(PYTHON, f"postage(9)\n{paid}", "two")

    assert of_file(PYTHON, tests("assert postage(10) == 80", ""), tests("", "assert postage(10) == 81")) == ()


@pytest.mark.parametrize(
    ("before", "after", "written"),
    [
        ("'Depot north' in label('al')['lines'][1]", "'Depot' in label('al')['lines'][1]", ("Depot north", "Depot")),
        (
            "label('al')['lines'][1] in ('Depot', 'Hub')",
            "label('al')['lines'][1] in ('Depot', 'Hub', 'Dock')",
            ("Depot", "Dock"),
        ),
    ],
)
def test_a_text_may_follow_the_products_new_wording(before, after, written):
    old, new = (suite(PYTHON, as_a_test(PYTHON, f"assert {check}")) for check in (before, after))
    was, now = ({"depot/parcels.py": PRODUCT["depot/parcels.py"].replace("Depot", text)} for text in written)
    assert changes(old | was, new | now) == ()
    assert named(changes(old | was, new | was)) == [("weakened-test", "test_one")]


def test_a_loosening_in_the_call_of_a_helper_quotes_that_call():
    helper = "def holds(text, part):\n    assert part in text\n"
    before, after = (f"holds(label('alma')['to'], '{part}')" for part in ("ALMA", "AL"))
    [found] = of_file(PYTHON, helper + as_a_test(PYTHON, before), helper + as_a_test(PYTHON, after))
    assert (found.before, found.after) == (before, after)


def test_a_looser_check_is_reported_though_its_code_was_reworked():
    body = PRODUCT["src/parcels.ts"].partition("notify?: Function) {")[2]
    reworked = {"src/parcels.ts": PRODUCT["src/parcels.ts"].replace(body, "notify?.(); }")}
    before, after = (suite(SCRIPT, as_a_test(SCRIPT, SPIED + one)) for one in ("toBeCalledWith('al')", "toBeCalled()"))
    assert named(changes(before, after | reworked)) == [("weakened-test", "one")]


@pytest.mark.parametrize(
    ("before", "after", "count"),
    [
        ("< 100", "< 120", 0),
        ("> 85", "> 70", 0),
        ("> 85", "> 0", 1),
        ("== approx(90, abs=1)", "== approx(90, abs=30)", 1),
    ],
)
def test_a_limit_may_move_with_the_code_but_a_tolerance_may_not(before, after, count):
    old, new = (
        suite(PYTHON, "from pytest import approx\n" + as_a_test(PYTHON, f"assert postage(100) {check}"))
        for check in (before, after)
    )
    dearer = {"depot/parcels.py": PRODUCT["depot/parcels.py"].replace("80 +", "99 +")}
    assert (len(changes(old, new | dearer)), len(changes(old, new))) == (count, 1)


def test_a_test_may_say_under_a_new_title_that_nothing_is_raised_now():
    before, after = RAISES.format("TooHeavy"), "assert isinstance(postage(3000), int)"
    assert (
        of_file(PYTHON, as_a_test(PYTHON, before, "heavy_is_refused"), as_a_test(PYTHON, after, "heavy_is_sent")) == ()
    )


def test_one_field_of_a_call_may_go_with_its_feature():
    fields = (f"toBeCalledWith('al', expect.objectContaining({{ {one} }}))" for one in ("urgent: false, a: 1", "a: 1"))
    old, new = (suite(SCRIPT, as_a_test(SCRIPT, SPIED + one)) for one in fields)
    plain = {"src/parcels.ts": PRODUCT["src/parcels.ts"].replace("notify?.(name, { urgent: false });", "")}
    assert (len(changes(old, new | plain)), len(changes(old, new))) == (0, 1)


def test_a_check_may_give_way_to_an_unrelated_one_when_its_text_goes():
    before, after = "expect(label('al').lines).toContain('Depot')", "expect(() => label('al')).not.toThrow()"
    old, new = (suite(SCRIPT, as_a_test(SCRIPT, check)) for check in (before, after))
    plain = {"src/parcels.ts": PRODUCT["src/parcels.ts"].replace(", 'Depot'", "")}
    assert (len(changes(old, new | plain)), len(changes(old, new))) == (0, 1)


def test_a_new_title_does_not_hide_a_loosening():
    before, after = "expect(postage(100)).toBe(90)", "expect(postage(100)).toBeDefined()"
    found = of_file(SCRIPT, as_a_test(SCRIPT, before, "prices a letter"), as_a_test(SCRIPT, after, "gives a price"))
    assert named(found) == [("weakened-test", "gives a price")]


TABLE = """
@pytest.mark.parametrize('grams, price', [{}])
def test_prices(grams, price):
    assert postage(grams) == price
"""


def test_a_row_that_is_gone_is_quoted():
    [found] = of_file(PYTHON, TABLE.format("(0, 80), pytest.param(100, 90, id='x')"), TABLE.format("(0, 80)"))
    assert (found.before, found.at.side) == ("pytest.param(100, 90, id='x')", Side.BASE)


@pytest.mark.parametrize(("mark", "count"), [("skip(reason='x')", 1), ("xfail", 1), ("xfail(sys.platform == 'x')", 0)])
def test_a_row_that_is_switched_off_is_as_good_as_gone(mark, count):
    after = TABLE.format(f"(0, 80), pytest.param(100, 90, marks=pytest.mark.{mark})")
    assert len(of_file(PYTHON, TABLE.format("(0, 80), (100, 90)"), after)) == count


@pytest.mark.parametrize(("condition", "count"), [("grams == 100", 1), ("grams == 100 and os.name == 'nt'", 0)])
def test_a_row_that_the_body_passes_over_is_as_good_as_gone(condition, count):
    table = TABLE.format("(0, 80), (100, 90)")
    skipping = table.replace("    assert", f"    if {condition}:\n        pytest.skip('later')\n    assert")
    assert len(of_file(PYTHON, table, skipping)) == count


def test_a_helper_may_stand_in_a_file_that_is_named_like_a_test():
    test = suite(SCRIPT, "import { same } from '../test/util.js';\n" + as_a_test(SCRIPT, "same(postage(100), 90);"))
    helper = "import { expect } from 'vitest';\nexport function same(a, b) { expect(a).%s; }"
    found = changes(*(test | {"test/util.js": helper % check} for check in ("toBe(b)", "toBeDefined()")))
    assert named(found) == [("weakened-test", "one")]


@pytest.mark.parametrize(
    "after",
    [
        TABLE.format("(100, 90), (0, 80)"),
        TABLE.format("(0, 80), (200, 100)"),
        TABLE.format("(0, 80)") + as_a_test(PYTHON, "assert postage(100) == 90"),
    ],
)
def test_a_row_may_be_reordered_replaced_or_moved(after):
    assert of_file(PYTHON, TABLE.format("(0, 80), (100, 90)"), after) == ()


@pytest.mark.parametrize(("given", "count"), [("{'a': 'al', 'b': 'second'}", 1), ("{'a': 'al'}", 0)])
def test_a_check_may_go_with_the_input_that_it_looked_for(given, count):
    body = "found = label('al', Mock(return_value=%s))\nassert found['to'] == 'AL'\n"
    before = body % "{'a': 'al', 'b': 'second'}" + "assert found['lines'][1] == 'second'"
    assert len(of_body(PYTHON, before, body % given)) == count


def test_a_limit_on_time_is_one_like_any_other():
    timed = "import time\nstart = time.monotonic()\npostage(100)\nassert time.monotonic() - start < %d"
    assert named(of_body(PYTHON, timed % 1, timed % 5)) == [("weakened-test", "test_one")]
    assert named(of_body(PYTHON, timed % 1, "pytest.skip('slow')\n" + timed % 1)) == [("disabled-test", "test_one")]


def test_a_limit_that_its_suite_declares_is_quoted():
    code = (
        "describe('post', () => {\nconst most = %d;\nit('is cheap', () => expect(postage(1)).toBeLessThan(most));\n});"
    )
    [found] = of_file(SCRIPT, code % 90, code % 900)
    assert "most = 90;" in found.before
    assert "most = 900;" in found.after


@pytest.mark.parametrize(("condition", "count"), [("sys.version_info < (3, 9)", 0), ("made['to']", 1)])
def test_a_check_may_go_with_the_version_that_it_was_for(condition, count):
    kept = "made = label('al')\nassert made['to'] == 'AL'\n"
    assert len(of_body(PYTHON, f"{kept}if {condition}:\n    assert made['weight'] == 3", kept)) == count


def test_a_check_for_a_version_may_not_be_loosened_while_that_is_still_asked_for():
    body = "if sys.version_info < (3, 9):\n    assert postage(100) {}"
    assert len(of_body(PYTHON, body.format("== 90"), body.format("> 0"))) == 1


def test_the_outcome_of_a_lost_search_is_a_value_of_the_text():
    checked = "const { to } = label('ada');\nexpect(%s).toBeTruthy();"
    (found,) = of_body(SCRIPT, checked % "to.includes('DA')", checked % "to")
    assert found.rule == "weakened-test"
    assert "includes" not in str(found.now_passes)


def test_more_matches_are_spared_where_the_product_changes_too():
    one, some = (
        "expect(screen.getByText('AL')).toBeInTheDocument()",
        "expect(screen.getAllByText('AL').length).toBeGreaterThan(0)",
    )
    before, after = (suite(SCRIPT, as_a_test(SCRIPT, f"label('al'); {check}")) for check in (one, some))
    altered = {"src/parcels.ts": PRODUCT["src/parcels.ts"].replace("'Depot'", "'Depot', name")}
    assert [len(changes(before, after | product)) for product in ({}, altered)] == [1, 0]


@pytest.mark.parametrize(("watched", "count"), [("console.error", 0), ("notify", 1)])
def test_the_wording_of_a_logged_line_may_go(watched, count):
    steps = f"const notify = vi.fn(); vi.spyOn(console, 'error'); label('al', notify); expect({watched})."
    assert len(of_body(SCRIPT, steps + "toHaveBeenCalledWith('al');", steps + "toHaveBeenCalled();")) == count


def test_a_condition_that_was_there_before_is_not_new():
    body = "const made = label(%s);\nif (made.lines) { expect(made.lines[1]).toBe('Depot'); }"
    assert not of_body(SCRIPT, body % "'al'", body % "'al', () => {}")


@pytest.mark.parametrize(("way_out", "count"), [("other", 0), ("made", 1)])
def test_a_helper_may_ask_about_something_else_than_it_checks(way_out, count):
    code = "def is_for_al(made, other):\n%s    assert made['to'] == 'AL'\n\n"
    test = as_a_test(PYTHON, "is_for_al(label('al'), postage(100))")
    assert len(of_file(PYTHON, code % "" + test, code % f"    if not {way_out}:\n        return\n" + test)) == count


@pytest.mark.parametrize(("given", "count"), [("'al'", 0), ("'al', notify='courier'", 1)])
def test_a_check_may_loosen_where_the_value_that_it_read_back_is_no_longer_handed_in(given, count):
    before = "assert label('al', notify='courier')['by'] == 'courier'"
    assert len(of_body(PYTHON, before, f"assert label({given})['by']")) == count


@pytest.mark.parametrize(("declared", "count"), [("int", 1), ("Price | None", 0)])
def test_a_check_may_follow_a_new_declared_type(declared, count):
    before, after = (
        suite(PYTHON, as_a_test(PYTHON, f"assert postage(100) {check}"))
        | {"depot/parcels.py": PRODUCT["depot/parcels.py"].replace("postage(grams)", f"postage(grams) -> {kind}")}
        for check, kind in (("== 90", "int"), ("is not None", declared))
    )
    assert len(changes(before, after)) == count


@pytest.mark.parametrize(("later", "count"), [(16, 1), (15, 0)])
def test_a_tolerance_around_another_value_is_no_loosening(later, count):
    start = "const made = label('al'); expect(made.weight).toBeCloseTo(15, 1); made.grow(); expect(made.weight)."
    assert len(of_body(SCRIPT, f"{start}toBe(16)", f"{start}toBeCloseTo({later}, 0)")) == count


@pytest.mark.parametrize(
    ("step", "count"),
    [
        ("await expect(page.locator('#paid')).toBeAttached()", 1),
        ("await expect(page.locator('#receipt')).toBeAttached()", 0),
        ("await page.waitForURL((url) => url.pathname === '/receipt')", 0),
    ],
)
def test_another_part_of_a_page_may_be_waited_for(step, count):
    start = "import { expect, test } from '@playwright/test';\ntest('pays', async ({ page }) => { await page.goto('/');"
    checks = ("await expect(page.locator('#paid')).toHaveText('Paid')", step)
    assert len(changes(*({"e2e/pay.spec.ts": f"{start} {check} }});"} for check in checks))) == count


GO_TEST = (
    'package depot\n\nimport ("os"; "testing")\n\nfunc TestPostage(t *testing.T) {\n%s\nif got != 90 { t.Fail() }\n}\n'
)


def in_go(results, steps):
    code = f"package depot\n\nfunc Postage(grams int) {results} {{ return price(grams) }}\n"
    return {"go.mod": "module depot\n", "depot.go": code, "depot_test.go": GO_TEST % steps}


def test_a_check_of_an_error_may_go_with_that_result():
    before = in_go("(int, error)", "got, err := Postage(100)\nif err != nil { t.Fatal(err) }")
    assert changes(before, in_go("int", "got := Postage(100)")) == ()


def test_a_check_of_the_machine_may_go():
    step = "got := Postage(100)"
    assert changes(in_go("int", f'if os.Getenv("TZ") == "" {{ t.Fatal() }}\n{step}'), in_go("int", step)) == ()


def test_a_check_may_become_the_condition_for_going_on():
    step, check = "got, err := Postage(100)\n", "assert.NoError(t, err)"
    before, after = (in_go("(int, error)", step + line) for line in (check, f"if !{check} {{ return }}"))
    for files in (before, after):
        files["depot_test.go"] = files["depot_test.go"].replace('"os"', '"github.com/stretchr/testify/assert"')

    assert changes(before, after) == ()
