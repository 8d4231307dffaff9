"""Count each API call against the project's ledgers before it is made."""

from datetime import UTC, datetime

from curator.catalog import quota
from curator.catalog.quota import Bucket
from curator.project import ProjectFolder
from curator.youtube.errors import QuotaSpent

_NAMES = {"search": "search quota", "units": "quota for looking up videos"}


class Meter:
    def __init__(self, project: ProjectFolder) -> None:
        self._project = project
        settings = project.settings.youtube
        self.limits = {"search": settings.search_calls_a_day, "units": settings.units_a_day}

    def left(self, bucket: Bucket) -> int:
        with self._project.reading() as db:
            return max(0, self.limits[bucket] - quota.spent_today(db, bucket))

    def charge(self, bucket: Bucket) -> None:
        with self._project.writing() as db:
            spent = quota.spent_today(db, bucket)
            if spent >= self.limits[bucket]:
                raise _spent(bucket)
            quota.set_spent(db, bucket, spent + 1)

    def refund(self, bucket: Bucket) -> None:
        with self._project.writing() as db:
            quota.set_spent(db, bucket, max(0, quota.spent_today(db, bucket) - 1))

    def exhausted(self, bucket: Bucket) -> QuotaSpent:
        """Believe YouTube over the ledger, since another project may share the key."""
        with self._project.writing() as db:
            quota.set_spent(db, bucket, max(self.limits[bucket], quota.spent_today(db, bucket)))
        return _spent(bucket)


def _spent(bucket: Bucket) -> QuotaSpent:
    reset = quota.next_reset()
    hours, minutes = divmod(int((reset - datetime.now(UTC)).total_seconds()) // 60, 60)
    when = f"{reset.astimezone():%Y-%m-%d %H:%M %Z}, in {hours} h {minutes} min"
    message = f"Today's {_NAMES[bucket]} is spent. It resets at midnight Pacific time ({when})."
    return QuotaSpent(message, "Everything so far is kept; run this again then.")
