"""One evaluation as it is stored. Later releases must read every format that was ever written."""

import json
from typing import Any, Literal, Self

from pydantic import AwareDatetime, BaseModel, ConfigDict, Field, field_validator

from scoring.report.scores import Severity
from scoring.risk.requirements.inputs import is_rf_id


class _Stored(BaseModel):
    model_config = ConfigDict(frozen=True, extra="allow")  # a field from a later release survives an export


class Justification(_Stored):
    business_impact: str
    technical_debt_risk: str
    standard_reference: tuple[str, ...]
    technical_justification: str


class Quote(_Stored):
    """Words of the requirement file that the evaluation rests on."""

    subject: str
    line: int
    text: str


class Record(_Stored):
    format: Literal[1] = 1
    rf_id: str
    evaluated_at: AwareDatetime
    input_digest: str  # of the file, the context and the standard
    title: str
    user_story: str
    path: str
    criteria: tuple[str, ...]
    impact: int = Field(ge=1, le=5)
    complexity: int = Field(ge=1, le=5)
    raw_score: float
    severity_level: Severity
    probability_of_failure: str
    standard: str
    priorities: tuple[str, ...]
    stack: tuple[str, ...]
    unstable: tuple[str, ...]
    red_flags: tuple[str, ...]
    evidence: tuple[Quote, ...]
    justification: Justification
    handoff: dict[str, Any]

    @field_validator("rf_id")
    @classmethod
    def _fits_a_file_name(cls, rf_id: str) -> str:
        if not is_rf_id(rf_id):
            raise ValueError("not an RF-ID")
        return rf_id

    @classmethod
    def from_json(cls, text: str | bytes) -> Self:
        return cls.model_validate(json.loads(text))

    def to_json(self) -> str:
        return json.dumps(self.model_dump(mode="json"), indent=2, ensure_ascii=False) + "\n"

    def risk_metadata(self) -> dict[str, Any]:
        return self.model_dump(mode="json", include={"rf_id", "raw_score", "severity_level", "probability_of_failure"})

    def backup(self) -> dict[str, Any]:
        return {**self.handoff, "artifact_status": "BACKED_UP"}
