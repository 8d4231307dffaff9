"""What a packet holds, and under which names. docs/packets.md describes the format."""

from pydantic import Field

from curator.review.assignment import ClipInfo, FrozenModel, Guidelines
from curator.review.packets.json_files import FileHeader
from curator.screening.results import Screening

MAX_CLIPS = 5000
INDEX = "files/packet.js"
# A page that is opened from a folder may load scripts but may read no file, so its JSON comes wrapped in a call.
CALL, END_OF_CALL = b"receive(", b");\n"


class PackedClip(ClipInfo):
    mp3_sha256: str | None = None  # the first format holds the working copy itself
    dispute: str | None = None  # its id, where the packet asks for a signature and not for a verdict


class PacketContents(FileHeader):
    kind: str = "asmr-curator packet"
    guidelines: Guidelines = Field(alias="brief")
    clips: tuple[PackedClip, ...] = Field(max_length=MAX_CLIPS)  # in the order of the queue


class PackedCaption(FrozenModel):
    start: int
    end: int
    text: str


class ClipData(FrozenModel):
    """The part of a clip's data file that the terminal reads. The rest is for the page."""

    screening: Screening | None
    captions: tuple[PackedCaption, ...] = ()


def stem_of(info: ClipInfo) -> str:
    """Name a clip's files after its audio too, so that a packet unzipped over an open one can't change what plays."""
    return f"files/clips/{info.id}-{info.sha256[:12]}"
