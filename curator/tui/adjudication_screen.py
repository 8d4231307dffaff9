"""The screen on which a dispute is heard and signed."""

from functools import partial

from rich.text import Text
from textual.app import ComposeResult

from curator.review.adjudication import WHEN_TOO_SHORT, Dispute, describe_cuts
from curator.review.adjudication_session import AdjudicationSession
from curator.review.transport import Transport
from curator.rules import spans
from curator.rules.languages import language_name
from curator.rules.spans import RATE
from curator.rules.verdicts import Verdict
from curator.text import clock, counted
from curator.tui import keys, palette, panels
from curator.tui.dialogs import Page, Prompt
from curator.tui.keys import Key
from curator.tui.lines import Lines, centred, joined, spread, words, wrapped
from curator.tui.marking import MarkingScreen


class AdjudicationScreen(MarkingScreen):
    JUDGE = (
        Key("v", {"v": "rule(True)"}, "Accept, with a reason", "accept"),
        Key("i", {"i": "rule(False)"}, "Reject, with a reason", "reject"),
        Key("n", {"n": "read"}, "Read both sides in full", "read all"),
        Key("s", {"s": "move(1)"}, "Skip to the next dispute", "skip"),
        Key("b", {"b": "move(-1)"}, "Back to the one before", "back"),
        keys.LANGUAGE,
    )
    BINDINGS = keys.bindings(JUDGE, keys.CUT, keys.LISTEN, keys.LEAVE)
    WITHOUT_SOUND = {"help", "leave", "move"}

    session: AdjudicationSession

    @property
    def _dispute(self) -> Dispute:
        assert self.session.dispute
        return self.session.dispute

    def compose_side(self) -> ComposeResult:
        yield Lines(self.with_clip(self._paint_sides), "sides", "Verdicts", "panel")

    def paint_header(self, width: int, height: int) -> list[Text]:
        session = self.session
        left = words((f"Adjudicate as {session.signer}", "bold"))
        if session.dispute is None:
            return [left]
        role = ", one of its auditors" if session.signer in session.dispute.involved else ", a third person"
        return [spread(left + words(role), words(f"dispute {session.index + 1} of {len(session.clip_ids)}"), width)]

    def paint_ending(self, width: int, height: int) -> list[Text]:
        signed = f"You gave {counted(self.session.signed, 'signature')}."
        return centred([words(("That was the last dispute.", "bold")), Text(), words(signed)], width, height)

    def caution(self) -> str:
        dispute = self.session.dispute
        return f"Too little is left to accept. {WHEN_TOO_SHORT}" if dispute and dispute.too_short else ""

    def _paint_sides(self, transport: Transport, width: int, height: int) -> list[Text]:
        dispute = self.session.dispute
        arguments = _dispute_lines(dispute) if dispute else []
        for most in (8, 3, 2, 1):
            gap = [Text()] if most > 3 else []
            lines = [row for line in arguments for row in [*wrapped(line, width, most), *gap]]
            if len(lines) <= height:
                break
        return lines

    async def action_move(self, step: int) -> None:
        await self.work(partial(self.session.move, step))

    async def action_read(self) -> None:
        lines = [row for line in _dispute_lines(self._dispute) for row in (line, Text())]
        await self.ask(Page("Verdicts", lines))

    async def action_rule(self, accept: bool) -> None:
        async def sign(reason: str) -> None:
            self.say(str(await self.work(partial(self.session.sign, accept, reason))))

        if accept:
            self.session.check_acceptable()
        alone = self.session.signer not in self._dispute.involved
        advice = "Your signature alone settles it." if alone else "It is settled once every auditor signs the same."
        await self.ask(Prompt(f"{'Accept' if accept else 'Reject'}: why?", advice, sign))


def _dispute_lines(dispute: Dispute) -> list[Text]:
    lines = [words((f"Disputed: {dispute.cause}.", palette.WARNING))]
    lines += (_side(side, dispute.clip.info.samples) for side in dispute.sides)
    for signature in dispute.signatures.values():
        ruling = ("accept", "valid") if signature.accept else ("reject", "invalid")
        signed = (ruling[0], palette.DECISIONS[ruling[1]])
        lines.append(words((signature.signer, "bold"), " signed ", signed, f": {signature.reason}"))
    return lines


def _side(verdict: Verdict, samples: int) -> Text:
    details = joined(
        [
            language_name(verdict.language),
            f"“{verdict.note}”" if verdict.note else None,
            *describe_cuts(verdict, samples),
            f"heard {clock(spans.total_samples(verdict.heard) / RATE)}" if verdict.seconds_taken is not None else None,
            "revised" if verdict.revised else None,
        ]
    )
    return words((verdict.auditor, "bold"), " ", panels.verdict_words(verdict), f" · {details}")
