"""The two daily ledgers of API quota. Google starts both again at midnight Pacific time."""

from datetime import datetime, time, timedelta
from typing import Literal
from zoneinfo import ZoneInfo

from sqlalchemy import Connection, select
from sqlalchemy.dialects.sqlite import insert

from curator.catalog.schema.search import quota_ledger

Bucket = Literal["search", "units"]
PACIFIC = ZoneInfo("America/Los_Angeles")


def next_reset() -> datetime:
    return datetime.combine(datetime.now(PACIFIC).date() + timedelta(days=1), time(), PACIFIC)


def spent_today(db: Connection, bucket: Bucket) -> int:
    return db.scalar(select(quota_ledger.c.spent).filter_by(pacific_day=_today(), bucket=bucket)) or 0


def set_spent(db: Connection, bucket: Bucket, spent: int) -> None:
    db.execute(
        insert(quota_ledger).prefix_with("OR REPLACE"), {"pacific_day": _today(), "bucket": bucket, "spent": spent}
    )


def _today() -> str:
    return datetime.now(PACIFIC).date().isoformat()
