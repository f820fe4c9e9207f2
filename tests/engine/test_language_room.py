"""What the model offers to languages that need it, tried on a dialect of Python."""

from dataclasses import replace

from scoring.languages.python import front_end, semantics
from scoring.languages.python.syntax import statements
from scoring.syntax import nodes as n
from tests.engine.repo import report_on, rules_in

FARES = {"ferry/fares.py": "def fare(km):\n    return 200 + 15 * km if km else 0\n"}


def test_a_call_picks_its_overload_by_its_arguments(monkeypatch):
    def parse(source):
        parsed = statements.parse(source)
        namesakes = [
            node.value for node in parsed.statements if type(node) is n.Assign and node.target.name == "review"
        ]
        for function in namesakes:
            function.overloads = namesakes
        return parsed

    monkeypatch.setattr(front_end.PYTHON, "language", replace(front_end.PYTHON.language, parse=parse))
    suite = """
        from ferry.fares import fare

        def review(cents, printed):
            assert cents == printed

        def review(cents):
            print(cents)

        def test_short_crossing():
            review(fare(2), 230)

        def test_long_crossing():
            review(fare(40))
    """
    found = rules_in(FARES | {"tests/test_fares.py": suite})
    assert found == {"test_short_crossing": [], "test_long_crossing": ["no-assertion"]}


def test_a_declared_type_can_name_the_receiver(monkeypatch):
    files = {
        "ferry/till.py": """
            class Till:
                def refund(self, payment):
                    return -payment if payment > 0 else 0

            def find(registry):
                return registry.lookup()
        """,
        "tests/test_it.py": """
            from ferry.till import Till, find

            def test_it():
                till: Till = find({})
                assert till.refund(5) == -5
        """,
    }
    assert "refund" not in str(report_on(files).tests[0].usefulness.impact_reason)
    monkeypatch.setattr(semantics.SEMANTICS, "trusts_declared_types", True)
    assert "refund" in str(report_on(files).tests[0].usefulness.impact_reason)


def test_a_deferred_statement_runs_when_its_function_ends(monkeypatch):
    def defer(lower, syntax):
        return n.Defer(syntax.start_byte, syntax.end_byte, lower.first(syntax))

    monkeypatch.setitem(statements.table, "delete_statement", defer)
    suite = """
        from ferry.fares import fare

        def test_short_crossing():
            def check():
                assert cents == 230
            cents = 230
            del check()
            cents = fare(2)

        def test_long_crossing():
            def check():
                assert cents == 800
            cents = fare(40)
            del check()
            cents = 800
    """
    found = rules_in(FARES | {"tests/test_fares.py": suite})
    assert found == {"test_short_crossing": [], "test_long_crossing": ["tautology"]}
