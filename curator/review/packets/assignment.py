"""A packet as its auditor sees it in the terminal, with their work kept in the file beside it."""

from collections import defaultdict
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock, Timeout

from curator.errors import CuratorError
from curator.reporting import SILENT, Failure, Reporter
from curator.review.assignment import ClipInfo, Marks, ReviewClip, recalled
from curator.review.packets.reading import Packet, open_packet
from curator.review.packets.returned import Returned, is_json, read_returned, returned_path, write_returned
from curator.rules.languages import language_codes
from curator.rules.verdicts import Verdict
from curator.text import counted


@contextmanager
def packet_assignment(
    path: Path, auditor: str, languages: Collection[str] = (), reporter: Reporter = SILENT
) -> Iterator["PacketAssignment"]:
    """Open the packet for one session at a time. The languages are as the auditor typed them."""
    if is_json(path):
        hint = f"Verdicts that were sent back go to `curator verdicts import {path} --as NAME`."
        raise CuratorError(f"{path} is not a packet.", hint)
    with open_packet(path) as packet:
        if packet.contents.auditor != auditor:
            owner, hint = packet.contents.auditor[:100], "Use that name, or ask for your own."
            raise CuratorError(f"{path} was made for {owner}, not for {auditor}.", hint)
        lock = FileLock(path.with_name(f".{returned_path(path).name}.lock"))
        try:
            lock.acquire(blocking=False)
        except Timeout:
            raise CuratorError(f"{path} is open in another window.", "Go on there, or quit it first.") from None
        except OSError:
            hint = "Copy the packet to a folder of your own."
            raise CuratorError(f"Your verdicts can't be saved in {path.absolute().parent}.", hint) from None
        try:
            yield PacketAssignment(packet, languages, reporter)
        finally:
            lock.release()


class PacketAssignment:
    origin = "packet"

    def __init__(self, packet: Packet, languages: Collection[str], reporter: Reporter) -> None:
        self.auditor, self.guidelines = packet.contents.auditor, packet.contents.guidelines
        self.path = returned_path(packet.path)
        self.welcome = f"Your verdicts go to {self.path.name}, the file to send back."
        self.failures: list[Failure] = []
        self._packet = packet
        self._returned = Returned(project=packet.contents.project, auditor=self.auditor)
        self._histories: dict[str, list[Verdict]] = defaultdict(list)
        self._file_state: tuple[int, int] | None = None
        self._take_in_file()

        if disputes := sum(bool(info.dispute) for info in packet.clips.values()):
            reporter.note(f"It also holds {counted(disputes, 'dispute')}. To sign, unzip it and open index.html.")
        codes = language_codes(languages, self.guidelines.languages)
        wanted = [info for info in packet.clips.values() if not info.dispute and (not codes or info.language in codes)]
        self._intact = {}
        for info in reporter.track(wanted, "Checking the packet", len(wanted)):
            try:
                packet.check(info)
                self._intact[info.id] = info
            except CuratorError as error:
                self.failures.append(Failure(info.name, str(error)))
                reporter.failure(info.name, error)
        self.answers = {clip: given for clip, info in self._intact.items() if (given := self.recall(info)[0])}
        self.plan = [clip for clip in self._intact if clip not in self.answers or not self.answers[clip].decided]

    def waiting(self) -> dict[str, bool]:
        return dict.fromkeys(self._intact, False)

    def open_clip(self, clip_id: str) -> ReviewClip | None:
        return self._packet.open_clip(self._intact[clip_id])

    def titles(self) -> dict[str, tuple[str, str | None]]:
        return {clip: (info.name, info.title) for clip, info in self._intact.items()}

    def recall(self, info: ClipInfo) -> tuple[Verdict | None, Marks | None]:
        draft = self._returned.drafts.get(info.sha256)
        return recalled(self._histories[info.id], draft, info.sha256, self.guidelines.rubric)

    def save(self, info: ClipInfo, verdict: Verdict | None, draft: Marks | None) -> None:
        self._take_in_file()
        added = [verdict] if verdict else []
        drafts = {audio: marks for audio, marks in (self._returned.drafts | {info.sha256: draft}).items() if marks}
        returned = self._returned.model_copy(update={"verdicts": (*self._returned.verdicts, *added), "drafts": drafts})
        try:
            write_returned(self.path, returned)
        except OSError as error:
            hint = "Check that the disk is connected and not full."
            raise CuratorError(f"{self.path.name} can't be written ({error.strerror}).", hint) from None
        self._returned, self._file_state = returned, _state(self.path)
        self._histories[info.id] += added

    def _take_in_file(self) -> None:
        """A browser may save the page's file to the same place at any time, and no lock holds it back."""
        state = _state(self.path)
        if state is None or state == self._file_state:
            return
        found, known = read_returned(self.path), self._returned
        if (found.project, found.auditor) != (known.project, known.auditor):
            raise CuratorError(f"{self.path} holds verdicts of another project or auditor.", "Rename the packet.")
        verdicts = {each.uid: each for each in (*known.verdicts, *found.verdicts)}
        signatures = {each.uid: each for each in (*known.signatures, *found.signatures)}
        merged = {"verdicts": tuple(verdicts.values()), "signatures": tuple(signatures.values())}
        self._returned = known.model_copy(update=merged | {"drafts": known.drafts | found.drafts})
        self._file_state, self._histories = state, defaultdict(list)
        for verdict in verdicts.values():
            self._histories[verdict.clip_id].append(verdict)


def _state(path: Path) -> tuple[int, int] | None:
    try:
        status = path.stat()
    except FileNotFoundError:
        return None
    return status.st_size, status.st_mtime_ns
