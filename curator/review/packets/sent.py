"""Remember which clips each packet took, so that an auditor's next packet holds others."""

from pathlib import Path

from curator.files import replacing
from curator.project import ProjectFolder
from curator.review.assignment import FrozenModel
from curator.review.packets.envelope import Envelope, open_envelope
from curator.rules.names import digest


class Parcel(FrozenModel):
    rubric: dict[str, int]
    clips: frozenset[str]  # hashes of the ids, so that a withdrawal leaves nothing here


class Sent(Envelope):
    kind: str = "asmr-curator packets sent"
    packets: dict[str, Parcel] = {}  # by file name, which also names the verdicts that come back


class SentLog:
    """One auditor's packets. It lies in the cache, since losing it costs only a repeated clip."""

    def __init__(self, project: ProjectFolder, auditor: str) -> None:
        self._rubric = project.settings.rubric
        self._path = project.cache / "packets" / f"{digest(auditor)[:16]}.json"
        try:
            packets = open_envelope(self._path, self._path.read_bytes(), Sent).packets
        except FileNotFoundError:
            packets = {}
        # Under other criteria, a packet's verdicts may not count.
        self._packets = {name: parcel for name, parcel in packets.items() if parcel.rubric == self._rubric}

    def holder_of(self, clip_id: str) -> str | None:
        """Return the name of the packet that has the clip."""
        hashed = digest(clip_id)
        return next((name for name, parcel in self._packets.items() if hashed in parcel.clips), None)

    def record(self, packet: Path, clip_ids: list[str]) -> None:
        self._packets[name_of(packet)] = Parcel(rubric=self._rubric, clips=frozenset(map(digest, clip_ids)))
        self._path.parent.mkdir(parents=True, exist_ok=True)
        with replacing(self._path) as scratch:
            scratch.write_text(Sent(packets=self._packets).model_dump_json(), "utf-8")


def name_of(packet: Path) -> str:
    return packet.name.encode(errors="replace").decode()
