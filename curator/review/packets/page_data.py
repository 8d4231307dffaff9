"""Work out everything that the page shows, so that it has only to play and to record."""

import base64
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass
from typing import Any

from curator.review import audition, cuts
from curator.review.adjudication import Dispute
from curator.review.language_choices import every_language
from curator.review.open_clip import OpenClip
from curator.review.packets import audio
from curator.review.packets.contents import PacketContents, stem_of
from curator.review.packets.json_files import MAX_JSON_MEGABYTES
from curator.review.packets.returned import Returned
from curator.review.session import LEAST_HEARD
from curator.rules.languages import language_name
from curator.rules.spans import RATE, Span

Json = dict[str, Any]


@dataclass(frozen=True)
class Task:
    """A clip to judge as it first opens, or a dispute to sign."""

    opened: OpenClip
    dispute: Dispute | None = None
    signer: str = ""


def index_data(contents: PacketContents, name: str, returned_name: str) -> Json:
    guidelines = contents.guidelines
    return contents.model_dump(mode="json") | {
        "clips": [clip.model_dump(mode="json") | {"stem": stem_of(clip)} for clip in contents.clips],
        "name": name,
        "returned_name": returned_name,
        "returned": Returned(project=contents.project, auditor=contents.auditor).model_dump(mode="json"),
        "rubric": guidelines.rubric,
        "criteria": [(name, criterion.text) for name, criterion in guidelines.criteria.items()],
        "language_names": {code: language_name(code) for code in (*guidelines.languages, *every_language())},
        "audition": {"excerpts": audition.EXCERPTS, "shortest": audition.SHORTEST},
        "least_heard": LEAST_HEARD,
        "least_kept": guidelines.min_seconds * RATE,
        "nudge": cuts.NUDGE,
        "bar_samples": audio.LEVEL_SAMPLES,
        "headroom_db": audio.HEADROOM_DB,
        "most_bytes": MAX_JSON_MEGABYTES * 10**6,
    }


def clip_data(task: Task, waveform: bytes, captions: Mapping[Span, str]) -> Json:
    opened, shown, screening = task.opened, task.opened.presentation, task.opened.clip.screening
    return {
        "screening": screening and screening.model_dump(mode="json"),
        "captions": [{"start": start, "end": end, "text": text} for (start, end), text in captions.items()],
        "marks": opened.marks.model_dump(mode="json"),
        "presentation": {
            "plan": _listed(shown.plan),
            "cuts": _listed(opened.cuts),
            "suspicions": _listed(shown.suspicions),
            "heard_language": opened.other_language_heard,
        },
        "places": {"flag": shown.flag_starts, "whisper": shown.whisper_starts},
        "dispute": task.dispute and _dispute_data(task.dispute, task.signer),
        "waveform": base64.b64encode(waveform).decode(),
    }


def _dispute_data(dispute: Dispute, signer: str) -> Json:
    return {
        "cause": dispute.cause,
        "locked": dispute.locked_cuts(signer),
        "too_short": dispute.too_short,
        "sides": [_some(side, "auditor", "decision", "language", "failed", "note") for side in dispute.sides],
        "signatures": [_some(each, "signer", "accept", "language", "reason") for each in dispute.signatures.values()],
    }


def _listed(records: Sequence[Any]) -> list[Json]:
    return [asdict(record) for record in records]


def _some(record: object, *names: str) -> Json:
    return {name: getattr(record, name) for name in names}
