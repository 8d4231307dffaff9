"""The words of the playing excerpt, as a machine hears them."""

from dataclasses import dataclass

from curator.review.transport import Transport


@dataclass(frozen=True)
class Caption:
    text: str = ""
    remark: str = ""  # why there is no text


class Captions:
    def of(self, transport: Transport) -> Caption | None:
        excerpt = transport.excerpt
        text = transport.open.clip.captions.get(excerpt.span) if excerpt and transport.shown.assisted else None
        return None if text is None else Caption(text, "no words")
