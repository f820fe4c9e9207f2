"""`testworth risk`. Each command imports what it needs, so that other commands start fast."""

import json
from datetime import UTC, datetime
from enum import StrEnum
from pathlib import Path
from typing import Annotated, NoReturn

import typer

BAD_INPUT = 2
DEFAULT_RECORDS = Path("risk-records")

Records = Annotated[Path, typer.Option(metavar="DIR", help="The folder that holds the records.")]


class HistoryFormat(StrEnum):
    TEXT = "text"
    JSON = "json"


def register(app: typer.Typer) -> None:
    risk = typer.Typer(help="Score risk, evaluate a requirement, and list earlier evaluations.", no_args_is_help=True)
    risk.command(context_settings={"ignore_unknown_options": True})(score)  # so that -1 is a number out of range
    risk.command()(evaluate)
    risk.command()(history)
    app.add_typer(risk, name="risk")


def score(
    impact: Annotated[float, typer.Argument(help="From 1 to 5.")],
    complexity: Annotated[float, typer.Argument(help="From 1 to 5.")],
) -> None:
    """Print the risk score and level for an impact and a complexity."""
    from scoring.risk.calculator import raw_score, severity_of

    try:
        value = raw_score(impact, complexity)
    except ValueError as error:
        _refuse(str(error))
    typer.echo(json.dumps({"raw_score": value, "severity_level": severity_of(value)}))


def evaluate(
    handoff: Annotated[
        Path, typer.Argument(metavar="FILE", help="The requirement's Markdown file, or a JSON hand-off that names it.")
    ],
    repo: Annotated[Path, typer.Option(metavar="DIR", help="Holds the requirement file and the config.")] = Path(),
    records: Records = DEFAULT_RECORDS,
) -> None:
    """Evaluate a requirement's risk, write its three records, and print the hand-off."""
    from bot.records.evaluate import evaluate_handoff
    from scoring.risk.requirements.inputs import InvalidInput

    try:
        result = evaluate_handoff(handoff, repo, records, datetime.now(UTC))
    except InvalidInput as error:
        typer.echo(json.dumps(error.failure.payload(), indent=2))
        raise typer.Exit(BAD_INPUT) from None
    typer.echo(json.dumps(result, indent=2))


def history(
    rf_id: Annotated[str | None, typer.Argument(help="List only this requirement.")] = None,
    records: Records = DEFAULT_RECORDS,
    format: Annotated[HistoryFormat, typer.Option(case_sensitive=False)] = HistoryFormat.TEXT,
) -> None:
    """List earlier evaluations by RF-ID, oldest first."""
    from bot.records.folder import RecordError, RecordFolder
    from scoring.risk.requirements.inputs import rf_key

    if not records.is_dir():
        _refuse(f"there is no records folder at {records}")
    try:
        found = RecordFolder(records).history()
    except RecordError as error:
        _refuse(str(error))
    for path in found.unreadable:
        typer.echo(_printable(f"testworth: {path} is not a record that this release can read"), err=True)
    listed = [record for record in found.records if rf_id is None or rf_key(record.rf_id) == rf_key(rf_id)]
    if format == HistoryFormat.JSON:
        extra = {"evaluated_at", "title", "impact", "complexity"}
        rows = [record.risk_metadata() | record.model_dump(mode="json", include=extra) for record in listed]
        typer.echo(json.dumps(rows, indent=2))
        return
    width = max((len(record.rf_id) for record in listed), default=0)
    for record in listed:
        level = f"{record.raw_score:4.1f}  {record.severity_level:8}"
        when = f"{record.evaluated_at.astimezone(UTC):%Y-%m-%d %H:%M:%S}"
        typer.echo(f"{record.rf_id:{width}}  {when}  {level}  {_printable(record.title)}")
    if not listed:
        typer.echo("No evaluations.")


def _printable(text: str) -> str:
    return "".join(character if character.isprintable() else " " for character in text)


def _refuse(message: str) -> NoReturn:
    typer.echo(_printable(f"testworth: {message}"), err=True)
    raise typer.Exit(BAD_INPUT)
