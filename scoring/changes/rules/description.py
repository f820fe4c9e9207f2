"""The finding on a weakened test: the checks before and after, the reason, and an outcome that now passes."""

from scoring.changes.demands.demand import Kind
from scoring.changes.demands.order import Knowledge
from scoring.changes.demands.outcomes import now_passing
from scoring.changes.demands.subjects import digest
from scoring.changes.rules.loss import RESTORE, Loss, edited_values, place, quote
from scoring.changes.rules.rewrite import Lost, Rewrite, written
from scoring.facts.events import Check, Flaw, Guard
from scoring.facts.site import Site
from scoring.facts.tests import TestFacts
from scoring.report.changes import WEAKENED, Side
from scoring.report.prose import Prose, join, say

_WHY_DEAD = {
    Flaw.SWALLOWED: "its failure is caught and dropped",
    Flaw.ONLY_IN_CATCH: "it runs only if something is thrown, and nothing requires that",
    Flaw.UNREACHABLE: "a return comes before it",
    Flaw.NOT_AWAITED: "nothing waits for it",
}


class Description:
    def __init__(self, rewrite: Rewrite) -> None:
        self._rewrite, self._old, self._new = rewrite, rewrite.old, rewrite.new

    def of(self, lost: Lost) -> Loss:
        old, rewritten = self._old.test, self._rewrite.rewritten
        shown = (_as_changed(term.check, old, self._new.test) for term in lost)
        before = list({site.node: site for site in shown}.values())
        in_helper = not any(old.site.holds(site) for site in before)
        asked = {guard.site.shape for check in old.checks for guard in check.guards}
        excuses = (term.excuse for term in self._new.own if term.excuse and term.check in rewritten)
        guard = next((one for one in excuses if one.site.shape not in asked), None)
        dead = next((check for check in rewritten if check.flaw or check.certainty), None)
        cause = guard.site if guard else dead.flaw_site if dead else None
        after = self._in_their_place(lost, cause)
        essence = (*sorted({site.shape for site in before}), "", *sorted({check.site.shape for check in rewritten}))
        if quote(before) == quote(after):  # what changed is a value that the check names
            was, now = edited_values(before, old, after, self._new.test)
            before, after = [*was, *before], [*now, *after]
        return Loss(
            WEAKENED,
            old,
            self._new.test,
            place(after[0], Side.HEAD) if after else place(before[0], Side.BASE),
            quote(before),
            quote(sorted(after, key=lambda site: (site.file, site.node.start))),
            join([_reason(guard, dead, bool(rewritten), len(before), " in a helper" * in_helper), RESTORE]),
            essence,
            None if guard else self._outcome(lost),
            f"{before[0].file} {digest(guard.site.shape) if guard else digest(*essence)}",
        )

    def _in_their_place(self, lost: Lost, cause: Site | None) -> list[Site]:
        """The new checks of the values that lost, or all that the cause spoils."""
        missed = Knowledge((one for demands in lost.values() for one in demands), self._rewrite.source_of)
        near = [term.check for term in self._new.own if any(missed.touches(one.subject) for one in term.demands)]
        quoted = [check for check in self._rewrite.rewritten if check in near or cause] or self._rewrite.rewritten
        return [*([cause] if cause else []), *(_as_changed(one, self._new.test, self._old.test) for one in quoted)]

    def _outcome(self, lost: Lost) -> Prose | None:
        missed = [(term, demand) for term, demands in lost.items() for demand in demands]
        missed.sort(key=lambda pair: pair[1].is_loose or pair[1].kind is Kind.KEYS)
        return next(filter(None, (now_passing(term, one, self._rewrite.remaining(one)) for term, one in missed)), None)


def _as_changed(check: Check, test: TestFacts, other: TestFacts) -> Site:
    """A check of one version, or its call of the check's helper if that is what the other version lacks."""
    theirs = (one.anchor.shape for one in other.checks if one.anchor)
    if check.anchor and test.signal != other.signal and check.anchor.shape not in theirs:
        return check.anchor
    return written(check)


def _reason(guard: Guard | None, dead: Check | None, is_rewritten: bool, count: int, where: str) -> Prose:
    if guard:
        return say(f"A check{where} now runs only if {{}} allows it; otherwise the test passes.", guard.site.text)
    if dead and dead.flaw:
        return say(f"A check{where} no longer counts: {_WHY_DEAD.get(dead.flaw, 'as it is written, it cannot fail')}.")
    if dead:
        return say(f"A check{where} gave way to one that is always true.")
    if is_rewritten:
        return say(f"A check{where} accepts more than it did, and nothing stricter was added.")
    checks = f"A check{where} is" if count == 1 else f"{count} checks{where} are"
    return say(f"{checks} gone, and nothing that the change adds makes up for that.")
