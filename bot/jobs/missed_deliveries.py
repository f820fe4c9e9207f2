"""GitHub never retries a delivery, so we ask again for those that failed."""

import time
from datetime import datetime

from bot.github.app import App
from bot.jobs.events import concerns_us
from bot.logs import log
from bot.storage.clocks import Clocks
from handlers.ports import Refused

_HOPELESS = (400, 413)  # we would answer the same again
_OVERLAP_SECONDS = 3_600  # a delivery can be listed late, and clocks differ


def ask_again(app: App, clocks: Clocks, pause: float = 0) -> int:
    """Each delivery is asked for once, and again only if that attempt fails as well."""
    latest: dict[str, int | None] = {}  # each delivery's newest attempt, or None if one of its attempts arrived
    started, since = time.time(), clocks.read("swept") - _OVERLAP_SECONDS
    # Newest first. The filter `status=failure` would hide those that timed out or could not connect.
    for delivery in app.items("/app/hook/deliveries"):
        if datetime.fromisoformat(delivery["delivered_at"]).timestamp() < since:
            break  # a failure stays in the list for days, and an earlier sweep has dealt with these
        status = delivery["status_code"]
        if 200 <= status < 300:
            latest[delivery["guid"]] = None
        elif concerns_us(delivery["event"], delivery["action"]) and status not in _HOPELESS:
            latest.setdefault(delivery["guid"], delivery["id"])
    asked = 0
    for delivery_id in reversed(latest.values()):
        if delivery_id is not None and not clocks.read(f"redelivered {delivery_id}"):
            try:
                app.redeliver(delivery_id)
                asked += 1
            except Refused as refusal:
                log("a delivery cannot be repeated", delivery=delivery_id, reason=str(refusal))
            clocks.advance(f"redelivered {delivery_id}", time.time())
            time.sleep(pause)
    clocks.advance("swept", started)
    if asked:
        log("asked for missed deliveries", count=asked)
    return asked
