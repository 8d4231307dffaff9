"""The screen on which a dispute is heard and signed."""

from collections.abc import Sequence

from rich.text import Text
from textual.app import ComposeResult

from curator.review.adjudication import Dispute
from curator.review.adjudication_session import AdjudicationSession
from curator.review.times import show_span
from curator.review.transport import Transport
from curator.rules import spans
from curator.rules.languages import language_name
from curator.rules.spans import RATE, Span
from curator.rules.verdicts import Verdict
from curator.text import clock, counted
from curator.tui import keys, palette, panels
from curator.tui.dialogs import Page, Prompt
from curator.tui.keys import Key
from curator.tui.lines import Lines, centred, joined, spread, words, wrapped
from curator.tui.listening import ListeningScreen


class AdjudicationScreen(ListeningScreen):
    JUDGE = (
        Key("v", {"v": "rule(True)"}, "Accept, with a reason", "accept"),
        Key("i", {"i": "rule(False)"}, "Reject, with a reason", "reject"),
        Key("n", {"n": "read"}, "Read both sides in full", "read all"),
        Key("s", {"s": "move(1)"}, "Skip to the next dispute", "skip"),
        Key("b", {"b": "move(-1)"}, "Back to the one before", "back"),
    )
    BINDINGS = keys.bindings(JUDGE)
    WITHOUT_A_CLIP = {"help", "leave", "move"}

    def __init__(self, session: AdjudicationSession) -> None:
        super().__init__(session.guidelines)
        self.session = session

    @property
    def transport(self) -> Transport | None:
        return self.session.transport

    @property
    def _dispute(self) -> Dispute:
        assert self.session.dispute
        return self.session.dispute

    @property
    def excluded(self) -> Sequence[Span]:
        return spans.union([*self._dispute.excluded, *self.session.excluded])

    def exclude(self, stretches: Sequence[Span]) -> None:
        self.session.excluded = spans.union([*self.session.excluded, *stretches])

    def correct_language(self, code: str) -> None:
        self.session.language = code

    def compose_side(self) -> ComposeResult:
        yield Lines(self.with_clip(self._paint_clip), "clip", "Clip", "panel")
        yield Lines(self.with_clip(self._paint_sides), "sides", "Verdicts", "panel")

    def paint_header(self, width: int, height: int) -> list[Text]:
        session = self.hearing
        left = words((f"Adjudicate as {session.signer}", "bold"))
        if session.dispute is None:
            return [left]
        role = ", one of its auditors" if session.signer in session.dispute.involved else ", a third person"
        return [spread(left + words(role), words(f"dispute {session.index + 1} of {len(session.clip_ids)}"), width)]

    def paint_ending(self, width: int, height: int) -> list[Text]:
        signed = f"You gave {counted(self.session.signed, 'signature')}."
        return centred([words(("That was the last dispute.", "bold")), Text(), words(signed)], width, height)

    def _paint_clip(self, transport: Transport, width: int, height: int) -> list[Text]:
        return panels.clip_lines(transport, self.guidelines, self.session.language, self.excluded, "", width, height)

    def _paint_sides(self, transport: Transport, width: int, height: int) -> list[Text]:
        for most in (8, 3, 2, 1):
            gap = [Text()] if most > 3 else []
            lines = [row for line in self._arguments() for row in [*wrapped(line, width, most), *gap]]
            if len(lines) <= height:
                break
        return lines

    def _arguments(self) -> list[Text]:
        lines = [words((f"Disputed: {self._dispute.cause}.", palette.WARNING)), *map(_side, self._dispute.sides)]
        for signature in self._dispute.signatures.values():
            ruling = (
                ("accept", palette.DECISIONS["valid"]) if signature.accept else ("reject", palette.DECISIONS["invalid"])
            )
            lines.append(words((signature.signer, "bold"), " signed ", ruling, f": {signature.reason}"))
        return lines

    def action_clear(self) -> None:
        self.session.excluded = []
        self.say("The auditors' own exclusions stay.")

    def action_move(self, step: int) -> None:
        self.session.move(step)

    def action_read(self) -> None:
        self.sheet.open(Page("Verdicts", [row for line in self._arguments() for row in (line, Text())]))

    def action_rule(self, accept: bool) -> None:
        if accept:
            self.session.check_acceptable()
        alone = self.session.signer not in self._dispute.involved
        advice = "Your signature alone settles it." if alone else "It is settled once every auditor signs the same."
        title = f"{'Accept' if accept else 'Reject'}: why?"
        self.sheet.open(Prompt(title, advice, lambda reason: self.say(self.session.sign(accept, reason))))


def _side(verdict: Verdict) -> Text:
    details = joined(
        [
            language_name(verdict.language),
            f"“{verdict.note}”" if verdict.note else None,
            f"excluded {', '.join(map(show_span, verdict.excluded))}" if verdict.excluded else None,
            f"heard {clock(spans.total_samples(verdict.heard) / RATE)}" if verdict.seconds_taken is not None else None,
            "revised" if verdict.revised else None,
        ]
    )
    return words((verdict.auditor, "bold"), " ", panels.verdict_words(verdict), f" · {details}")
