"""The screen on which an auditor judges clips."""

from collections import Counter
from collections.abc import Callable, Iterator
from functools import partial

from rich.text import Text
from textual.app import ComposeResult

from curator.audio.playback import Player
from curator.errors import CuratorError
from curator.review.captions import Captions
from curator.review.session import NothingHeard, ReviewSession
from curator.review.transport import Transport
from curator.rules.languages import language_name
from curator.rules.names import folded
from curator.rules.spans import RATE
from curator.rules.verdicts import Decision, Verdict
from curator.text import clock, counted
from curator.tui import keys, palette, panels
from curator.tui.dialogs import Choice, Picker, Prompt, Question
from curator.tui.keys import Key
from curator.tui.lines import Lines, centred, joined, shortened, spread, words
from curator.tui.marking import MarkingScreen
from curator.tui.sound_screen import Result

SCREENING_POLL_SECONDS = 0.25


class ReviewScreen(MarkingScreen):
    JUDGE = (
        Key("v", {"v": "valid"}, "Valid: approve what is kept", "valid"),
        Key("1-9", {str(number): f"tick({number})" for number in range(1, 10)}, "Tick a criterion that fails"),
        Key("i", {"i": "invalid", "enter": "confirm", "escape": "cancel"}, "Invalid, for the ticked ones", "invalid"),
        Key("u", {"u": "unsure"}, "Unsure: ask me again later", "unsure"),
        Key("z", {"z,ctrl+z": "undo"}, "Undo a verdict or a change", "undo"),
        Key("s", {"s": "skip"}, "Skip for this session", "skip"),
        Key("r", {"r": "revisit"}, "Revisit your verdicts"),
        Key("n", {"n": "note"}, "Write a note"),
        keys.LANGUAGE,
    )
    BINDINGS = keys.bindings(JUDGE, keys.CUT, keys.LISTEN, keys.LEAVE)
    WITHOUT_SOUND = {"help", "leave", "undo", "revisit", "skip"}

    session: ReviewSession

    def __init__(self, session: ReviewSession, player: Player, captions: Captions | None = None) -> None:
        super().__init__(session, player, captions)
        self._asked_why: Transport | None = None
        self.say((session.assignment.welcome, palette.WARNING))

    async def work(self, job: Callable[[], Result]) -> Result:
        self._report_heard()
        return await super().work(job)

    def on_unmount(self) -> None:
        self._report_heard()

    def _report_heard(self) -> None:
        if self.transport:
            self.session.listened(self.transport.open.info.id, self.transport.heard)

    def on_mount(self) -> None:
        self.set_interval(SCREENING_POLL_SECONDS, self.open_when_screened)

    async def open_when_screened(self) -> None:
        if self.transport is None and self.is_active and self.session.has_newly_ready():
            try:
                await self.work(self.session.open_if_idle)
            except CuratorError as error:
                self.refuse(error)
            self.repaint()

    # Drawing.

    def compose_side(self) -> ComposeResult:
        yield Lines(self.with_clip(self._paint_criteria), "criteria", "Criteria: tick those that FAIL", "panel")
        yield Lines(self._paint_recent, "recent", "Your last verdicts", "panel")

    def on_resize(self) -> None:
        rows = len(self.guidelines.criteria) + 2
        self.query_one("#side").styles.height = max(rows, 7) if self.app.size.width < 120 else "100%"
        self.query_one("#criteria").styles.min_height = rows

    def paint_header(self, width: int, height: int) -> list[Text]:
        session, verdict = self.session, self.transport and self.transport.open.verdict
        left = words((f"Review as {session.assignment.auditor}", "bold"), "" if session.assisted else ", unassisted")
        if verdict:
            left += words("  You said ", panels.verdict_words(verdict))
        answered, left_over = len(session.assignment.answers), len(session.queue)
        progress = joined([f"{answered:,} answered", f"{session.answered_now:,} this session", f"{left_over:,} left"])
        return [spread(left, words(progress), width)]

    def _paint_criteria(self, transport: Transport, width: int, height: int) -> list[Text]:
        return panels.criteria_lines(self.guidelines, transport.open.marks.failed, width, height)

    def _paint_recent(self, width: int, height: int) -> list[Text]:
        rows: list[Text] = []
        for info in reversed(list(self.session.opened.values())):
            if len(rows) < height and (answer := self.session.assignment.answers.get(info.id)):
                rows.append(shortened(_answer_line(answer, info.title or info.name), width))
        return rows or [words(("None yet in this session.", palette.MUTED))]

    def paint_ending(self, width: int, height: int) -> list[Text]:
        session, heading = self.session, "Nothing more waits for you."
        if session.held_back:
            heading = f"Screening {counted(len(session.held_back), 'clip')}. The first opens when it is ready."
        elif session.queue:
            heading = "The next clip could not be opened; s tries again."
        elif session.skipped:
            heading = f"You skipped {counted(session.skipped, 'clip')}; s goes back."
        tally = Counter(verdict.decision for verdict in list(session.assignment.answers.values()))
        counts = (words((f"{tally[Decision(name)]:,} {name}", style)) for name, style in palette.DECISIONS.items())
        again = " The unsure ones come back in your next session." if tally[Decision.UNSURE] else ""
        saved = words((f"Every verdict is saved.{again} r revisits one.", palette.MUTED))
        lines = [Text(), Text("   ").join(counts), Text(), saved] if tally else []
        return centred([words((heading, "bold")), *lines], width, height)

    def advice(self) -> Text:
        transport = self.transport
        if transport is None or self.mark is not None:
            return super().advice()
        if self._asked_why is transport:
            advice = f" Press 1-{len(self.guidelines.criteria)}, then enter. Enter alone: another reason."
            return words(("Which criteria fail?", f"bold {palette.WARNING}"), advice)
        if transport.open.has_unsaved_ticks:
            return words("Press i or enter to save it as ", ("invalid", palette.DECISIONS["invalid"]), ".")
        if transport.excerpt and transport.excerpt.gap and not transport.audition_is_over:
            return words("You are hearing what is cut. If it is good speech, t restores it.")
        if transport.open.cuts and not transport.open.verdict and not self.caution():
            return words((f"v approves the {clock(transport.open.kept_seconds)} that is kept.", palette.MUTED))
        return Text()

    def caution(self) -> str:
        if self.transport is None:
            return ""
        present, floor, cautions = self.transport.open, self.guidelines.min_seconds, []
        if present.info.samples < floor * RATE:
            cautions.append("This clip is too short to be accepted.")
        elif present.kept_seconds < floor:
            cautions.append(f"This clip can't be accepted with under {clock(floor)} kept: restore a cut, or press i.")
        if not present.info.may_ship and not present.verdict:
            cautions.append("This clip can't ship without another licence; s skips it.")
        if (heard := present.other_language_heard) and present.marks.language == present.info.language:
            cautions.append(f"The machine hears {language_name(heard)}; l corrects the language.")
        return " ".join(cautions)

    # Deciding.

    async def _decide(self, decision: Decision, even_unheard: bool = False) -> None:
        info = self.clip.open.info
        verdict = await self.work(partial(self.session.decide, decision, even_unheard))
        saved = words("Saved ", panels.verdict_words(verdict), ": ")
        self.say(
            saved, shortened(words((info.title or info.name, palette.MUTED)), self.size.width - saved.cell_len - 2)
        )

    async def action_valid(self) -> None:
        try:
            await self._decide(Decision.VALID)
        except NothingHeard as unheard:
            await self.ask(
                Question("Approve it unheard?", unheard.message, partial(self._decide, Decision.VALID, True))
            )

    async def action_invalid(self) -> None:
        if self.clip.open.marks.failed:
            await self._decide(Decision.INVALID)
        else:
            self._asked_why = self.clip

    async def action_confirm(self) -> None:
        if not (self._asked_why is self.clip or self.clip.open.marks.failed):
            raise CuratorError("There is nothing to confirm.", "v is valid, and i invalid.")
        await self._decide(Decision.INVALID)

    def action_cancel(self) -> None:
        self._asked_why = self.mark = None

    async def action_unsure(self) -> None:
        await self._decide(Decision.UNSURE)

    async def action_tick(self, number: int) -> None:
        if number > len(self.guidelines.criteria):
            raise CuratorError(f"There is no criterion {number}.")
        await self.work(partial(self.session.tick, list(self.guidelines.criteria)[number - 1]))
        self._asked_why = None

    async def action_undo(self) -> None:
        self.say(f"Took back {await self.work(self.session.undo)}.")

    async def action_skip(self) -> None:
        await self.work(self.session.skip)

    async def action_note(self) -> None:
        async def keep(note: str) -> None:
            await self.work(partial(self.session.set_note, note))
            self.say("The note is saved.")

        advice = "The other auditor sees it only in a dispute."
        await self.ask(Prompt("Note", advice, keep, self.clip.open.marks.note))

    async def action_revisit(self) -> None:
        async def revisit(clip_id: str) -> None:
            await self.work(partial(self.session.revisit, clip_id))
            self.say("A change is saved at once; s goes on. What ships is what every auditor keeps.")

        def search(typed: str) -> Iterator[Choice]:
            sought = folded(typed)
            for clip_id in newest_first:
                name, title = titles[clip_id]
                if sought in folded(joined([answers[clip_id].decision, name, title, clip_id])):
                    yield Choice(clip_id, _answer_line(answers[clip_id], title or name))

        titles, answers = await self.work(self.session.assignment.titles), self.session.assignment.answers
        newest_first = sorted(answers.keys() & titles, key=lambda clip: answers[clip].given_at, reverse=True)
        if not newest_first:
            raise CuratorError("You have given no verdict yet.")
        await self.ask(Picker("Your verdicts, newest first", search, revisit))


def _answer_line(verdict: Verdict, title: str) -> Text:
    decision = (f"{verdict.decision:8}", palette.DECISIONS[verdict.decision])
    return words(decision, (f"{verdict.language:4}", palette.MUTED), title)
