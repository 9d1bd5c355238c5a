"""Noticing that a Dask cluster has stopped working. Dask itself would wait for ever."""

import inspect
import time
from typing import Any

from hashlife.errors import HashlifeError
from hashlife.messages import warn

SECONDS_TO_TELL, SECONDS_TO_GIVE_UP = 3.0, 30.0
SILENT_SECONDS = 20.0  # A worker reports twice a second, unless it is frozen.


class ClusterWatch:
    """Warns of a cluster that can do no work, and gives up on one that stays so."""

    def __init__(self, client: Any) -> None:
        self.client = client
        self.heard: dict[
            str, tuple[float, float]
        ] = {}  # Each worker's last report, and when it came.
        self.has_had_workers = bool(self.workers())
        self.trouble_seconds, self.has_told = 0.0, False
        self.last_check = time.monotonic()

    def check(self, waited_seconds: float) -> None:
        """Look at the cluster, during a wait for a result that has lasted so long."""
        trouble, advice = self.trouble()
        elapsed, self.last_check = time.monotonic() - self.last_check, time.monotonic()
        if not trouble:
            self.trouble_seconds, self.has_told = 0.0, False
            return
        self.trouble_seconds = min(self.trouble_seconds + elapsed, waited_seconds)
        if self.trouble_seconds >= SECONDS_TO_GIVE_UP and self.has_had_workers:
            raise HashlifeError(f"the cluster has stalled, since {trouble}: {advice}")
        if self.trouble_seconds >= SECONDS_TO_TELL and not self.has_told:
            self.has_told = True
            warn(f"waiting for the cluster, since {trouble}", stacklevel=2)

    def trouble(self) -> tuple[str, str]:
        """Return why no work is being done, and what to do about it. Both are empty if some is."""
        workers = self.workers()
        self.has_had_workers |= bool(workers)
        if not self.has_had_workers:
            return "it has no workers yet", ""
        if not workers:
            return "all of its workers have gone", "start some, and see why those ended"
        busy = [each for each in workers if each["metrics"].get("task_counts", {}).get("executing")]
        if any(not each["is_silent"] for each in busy):
            return "", ""
        if any(each["is_silent"] for each in workers):
            return "its workers have stopped answering", "restart them"
        # A paused worker finishes the jobs that it has begun, but keeps the rest waiting.
        if any(each["status"] == "paused" for each in workers):
            advice = "restart them with a higher memory limit, or lower --memory"
            return "its workers are paused for lack of memory", advice
        return "", ""

    def workers(self) -> list[dict[str, Any]]:
        client = self.client
        if client.status != "running":
            raise HashlifeError("the cluster's scheduler has gone")
        try:
            # Newer versions of Dask describe only five workers, unless they are asked for all.
            asked = {"n_workers": -1} if _describes_few(client) else {}
            found = client.sync(
                client.scheduler.identity, callback_timeout=SECONDS_TO_GIVE_UP, **asked
            )
        except (TimeoutError, OSError):
            raise HashlifeError("the cluster's scheduler has gone, or stopped answering") from None
        now, workers = time.monotonic(), found["workers"]
        for address, worker in workers.items():
            if self.heard.get(address, (None,))[0] != worker["last_seen"]:
                self.heard[address] = worker["last_seen"], now
            worker["is_silent"] = now - self.heard[address][1] > SILENT_SECONDS
        return list(workers.values())


def _describes_few(client: Any) -> bool:
    return "n_workers" in inspect.signature(client.scheduler_info).parameters
