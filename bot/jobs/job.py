"""A job as the queue stores it. One release queues it and the next may run it, so a new field needs a default."""

from typing import Literal

from pydantic import BaseModel, ConfigDict

from bot.targets import Target
from handlers.ports import Remark

# An installation runs this many jobs at once, so a busy one leaves room for the others. A pull request always
# takes the same lane, which keeps its jobs from overlapping. Queued jobs keep theirs through an upgrade.
LANES = 4

Kind = Literal["audit", "refresh", "acknowledge", "command", "merge_group", "access", "proof"]


class Job(BaseModel):
    model_config = ConfigDict(frozen=True)

    id: str  # made from the delivery's id, so a redelivery is the same job
    kind: Kind
    target: Target
    head: str | None = None
    asked: bool = False
    remark: Remark | None = None
    run: int | None = None  # the workflow run that may hold a proof
    attempt: int = 0
    failures: int = 0  # attempts that went wrong, as against those that were told to wait

    def again(self, *, failed: bool = False) -> "Job":
        return self.model_copy(update={"attempt": self.attempt + 1, "failures": self.failures + failed})

    @property
    def lane(self) -> str:
        target = self.target
        # A 👀 touches no state, so it need not wait behind an audit.
        lane = "eyes" if self.kind == "acknowledge" else (target.repository_id + target.number) % LANES
        return f"{target.installation}:{lane}"
