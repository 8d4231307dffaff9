"""What the tests of search and refresh share."""

import random
import sqlite3
from contextlib import closing

from curator.demo.standin import Upload


def upload(number, title="ASMR whisper", **fields):
    return Upload(f"v{number:010}", title, **{"channel": f"Channel {number}"} | fields)


def rows(root, sql):
    with closing(sqlite3.connect(root / "catalog.db")) as db:
        return db.execute(sql).fetchall()


def reasons(root):
    return dict(rows(root, "SELECT name, filtered_reason FROM sources"))


def states(root):
    return dict(rows(root, "SELECT name, state FROM sources JOIN clips ON source_id = sources.id"))


def overlapping_world(languages, videos_a_language):
    """Videos that each match two of their language's keywords, on fewer channels, some of them near a city."""
    chance = random.Random(0)
    for order, (code, language) in enumerate(languages.items()):
        for index in range(videos_a_language):
            city = chance.choice(language.cities)
            yield upload(
                order * 1_000_000 + index,
                " ".join(chance.sample(language.keywords, 2)),
                channel=f"{code} {chance.randrange(videos_a_language // (order + 1))}",
                seconds=chance.choice([1, 600, 600, 900]),
                location=(city.latitude, city.longitude) if chance.random() < 0.1 else None,
            )


def snapshot(root):
    """All that a search writes, less the times and the quota that a lost call used up."""
    untimed = {
        "sources": "id, key, url, title, creator, channel_id, published_at, declared_seconds, filtered_reason",
        "license_evidence": "id, source_id, method, available, license, basis",
    }
    tables = ("people", "clips", "searches", "search_hits", *untimed)
    return {table: rows(root, f"SELECT {untimed.get(table, '*')} FROM {table} ORDER BY id") for table in tables}
