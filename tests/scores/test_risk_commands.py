import json
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
import typer
from typer.testing import CliRunner, Result

from bot.cli.risk_commands import register
from bot.records.folder import RecordFolder
from scoring.risk.requirements.record import Record
from tests.scores.samples import CONFIG, STORY, criteria, evaluated, path_of, requirement


def risk(*arguments: object) -> Result:
    app = typer.Typer()
    register(app)
    return CliRunner().invoke(app, ["risk", *map(str, arguments)], catch_exceptions=False)


def evaluate(root: Path, rf_id: str = "RF-007", text: str | None = None, handoff: object = None) -> Result:
    repo = root / "repo"
    for name, content in {".github/testworth.yml": CONFIG, path_of(rf_id): text or requirement(rf_id=rf_id)}.items():
        (repo / name).parent.mkdir(parents=True, exist_ok=True)
        (repo / name).write_text(content)
    (root / "handoff.json").write_text(json.dumps(handoff or handoff_of(rf_id, path_of(rf_id))))
    return risk("evaluate", root / "handoff.json", "--repo", repo, "--records", root / "records")


def handoff_of(rf_id: str, path: str) -> dict[str, str]:
    return {"RF_ID": rf_id, "User Story": STORY, "BDD Validation File Path": path}


@pytest.mark.parametrize(
    ("impact", "complexity", "score", "level"),
    [(1, 4, 3.8, "Low"), (2, 2, 4.0, "Medium"), (3.5, 3.5, 7.0, "High"), (5, 3, 8.8, "High"), (5, 4, 9.4, "Critical")],
)
def test_score_prints_the_score_and_its_band(impact: float, complexity: float, score: float, level: str) -> None:
    assert json.loads(risk("score", impact, complexity).stdout) == {"raw_score": score, "severity_level": level}


@pytest.mark.parametrize("impact", ["0", "6", "-1", "nan"])
def test_score_refuses_numbers_out_of_range(impact: str) -> None:
    result = risk("score", impact, 3)
    assert (result.exit_code, result.stderr) == (2, f"testworth: impact must be from 1 to 5, not {impact}\n")


def test_evaluate_writes_the_three_records_where_it_says(tmp_path: Path) -> None:
    output = json.loads(evaluate(tmp_path).stdout)
    metadata = {"rf_id": "RF-007", "raw_score": 6.8, "severity_level": "Medium", "probability_of_failure": "Medium-Low"}
    assert output["risk_metadata"] == metadata
    history, backup, index = (Path(path).read_text() for path in output["risk_evaluator_artifacts_generated"].values())
    assert Record.from_json(history).risk_metadata() == metadata
    assert json.loads(backup) == handoff_of("RF-007", path_of("RF-007")) | {"artifact_status": "BACKED_UP"}
    assert index == json.dumps(json.loads(index) | metadata, separators=(",", ":")) + "\n"


@pytest.mark.parametrize("name", [path_of("RF-007"), "renewal.MD"])
def test_evaluate_takes_the_markdown_file_itself(tmp_path: Path, name: str) -> None:
    expected, repo = json.loads(evaluate(tmp_path).stdout)["risk_metadata"], tmp_path / "repo"
    (repo / name).write_text(requirement(rf_id="RF\\-007"))
    output = json.loads(risk("evaluate", repo / name, "--repo", repo, "--records", tmp_path / "other").stdout)
    backup = Path(output["risk_evaluator_artifacts_generated"]["handoff_json_payload_backup"]).read_text()
    assert output["risk_metadata"] == expected
    assert json.loads(backup) == handoff_of("RF-007", name) | {"artifact_status": "BACKED_UP"}


def test_evaluate_accepts_keys_in_any_case_and_windows_paths(tmp_path: Path) -> None:
    handoff = {"rf_id": "RF-007", "user_story": STORY, "bdd_validation_file_path": path_of("RF-007").replace("/", "\\")}
    assert json.loads(evaluate(tmp_path, handoff=handoff).stdout)["risk_metadata"]["raw_score"] == 6.8


@pytest.mark.parametrize(
    ("text", "handoff", "cause"),
    [
        (requirement(criteria(count=4)), None, "too few acceptance criteria"),
        (None, {"RF_ID": "RF-007"}, "no User Story and no BDD Validation File Path"),
        (None, ["RF-007"], "not a JSON object"),
        (None, handoff_of("../RF-007", path_of("RF-007")), "RF_ID is not valid"),
        (None, handoff_of("RF-008", path_of("RF-007")), "another RF-ID"),
        (None, handoff_of("RF-007", "../handoff.json"), "outside the repository"),
        (None, handoff_of("RF-007", "specs"), "was not found"),
    ],
)
def test_a_failure_names_its_cause_and_writes_nothing(tmp_path: Path, text: str, handoff: object, cause: str) -> None:
    result = evaluate(tmp_path, text=text, handoff=handoff)
    failure = json.loads(result.stdout)
    assert (result.exit_code, failure["status"], failure["validation_status"]) == (2, "failed", "Failed")
    assert cause in failure["reason"]
    assert not (tmp_path / "records").exists()


@pytest.mark.parametrize("name", ["history-records", "risk-evaluator-backups", "risk.jsonl"])
def test_records_do_not_follow_a_link_out_of_their_folder(tmp_path: Path, name: str) -> None:
    (tmp_path / "records").mkdir()
    (tmp_path / "elsewhere").mkdir()
    (tmp_path / "records" / name).symlink_to(tmp_path / "elsewhere")
    assert "symbolic link" in json.loads(evaluate(tmp_path).stdout)["failure_details"]
    assert list((tmp_path / "elsewhere").iterdir()) == []


def test_history_lists_by_rf_id_and_names_a_damaged_record(tmp_path: Path) -> None:
    for rf_id in ("RF-10", "RF-2", "RF-10"):
        evaluate(tmp_path, rf_id)
    (tmp_path / "records/history-records/history_RF-3_x.json").write_text("{")
    result = risk("history", "--records", tmp_path / "records")
    assert [line.split()[0] for line in result.stdout.splitlines()] == ["RF-2", "RF-10", "RF-10"]
    assert "history_RF-3_x.json" in result.stderr
    only = risk("history", "rf-2", "--records", tmp_path / "records", "--format", "json")
    assert [row["rf_id"] for row in json.loads(only.stdout)] == ["RF-2"]


def test_writers_in_the_same_instant_overwrite_nothing(tmp_path: Path) -> None:
    records = [evaluated(requirement(criteria(then=f"it lasts {days} days"))) for days in range(12)]
    with ThreadPoolExecutor(6) as pool:
        list(pool.map(RecordFolder(tmp_path).add, records))
    lines = [json.loads(line) for line in (tmp_path / "risk.jsonl").read_text().splitlines()]
    stored = [Record.from_json((tmp_path / line["history"]).read_text()) for line in lines]
    assert sorted(record.input_digest for record in stored) == sorted(record.input_digest for record in records)
    assert len(list((tmp_path / "risk-evaluator-backups").iterdir())) == 12


def test_adding_twice_writes_once_and_never_joins_an_open_line(tmp_path: Path) -> None:
    (tmp_path / "risk.jsonl").write_text('{"rf_id":"RF-1"}')
    record = evaluated(requirement())
    for _ in range(2):
        RecordFolder(tmp_path).add(record)
    lines = (tmp_path / "risk.jsonl").read_text().splitlines()
    assert [json.loads(line)["rf_id"] for line in lines] == ["RF-1", "RF-007"]
    assert RecordFolder(tmp_path).history().records == [record]


def test_a_record_of_format_1_opens_whole() -> None:
    stored = (Path(__file__).parent / "record_format_1.json").read_text()
    assert json.loads(Record.from_json(stored).to_json()) == json.loads(stored)
