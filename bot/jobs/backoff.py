"""A pull request whose jobs fail is left alone for a while, so that it cannot spend its installation's requests."""

from bot.storage.clocks import Clocks
from bot.targets import Target

LONGEST_DELAY = 900


class Backoff:
    """It belongs to the pull request, since every poll and comment starts a job that has not failed yet."""

    def __init__(self, clocks: Clocks, target: Target) -> None:
        self._clocks = clocks
        name = f"{target.repository_id}:{target.number}"
        self._since, self._until = f"failing {name}", f"resting {name}"

    def remaining(self, now: float) -> float:
        return max(self._clocks.read(self._until) - now, 0)

    def failed(self, now: float, at_least: float = 0) -> None:
        """It rests for as long as it has been failing, which doubles the gap each time."""
        if self._clocks.read(self._until) < now - LONGEST_DELAY:
            self._clocks.advance(self._since, now)  # any earlier trouble is long over
        # Up to the end of its last rest, so that one slow attempt does not count as a long outage.
        failing_for = min(self._clocks.read(self._until), now) - (self._clocks.read(self._since) or now)
        rest = min(max(failing_for, at_least, 1), LONGEST_DELAY)
        self._clocks.advance(self._until, now + rest)

    def succeeded(self) -> None:
        if self._clocks.read(self._until):
            self._clocks.forget(self._since, self._until)
