"""Moments as they are stored: ISO 8601 text in UTC, which sorts in order of time."""

from datetime import UTC, datetime, timedelta


def now() -> str:
    return days_ago(0)


def days_ago(days: float) -> str:
    return (datetime.now(UTC) - timedelta(days=days)).isoformat(timespec="microseconds")


def of_epoch(seconds: float) -> str:
    return datetime.fromtimestamp(max(seconds, 0), UTC).isoformat(timespec="microseconds")
