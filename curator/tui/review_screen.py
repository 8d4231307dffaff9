"""The screen on which an auditor judges clips."""

from collections import Counter
from collections.abc import Sequence

from rich.text import Text
from textual.app import ComposeResult

from curator.errors import CuratorError
from curator.review.session import OpenClip, ReviewSession
from curator.review.transport import Transport
from curator.rules.languages import language_name
from curator.rules.spans import RATE, Span
from curator.rules.verdicts import Decision, Verdict
from curator.text import counted
from curator.tui import keys, palette, panels
from curator.tui.dialogs import Choice, Picker, Prompt
from curator.tui.keys import Key
from curator.tui.lines import Lines, centred, cut, joined, spread, words
from curator.tui.listening import ListeningScreen


class ReviewScreen(ListeningScreen):
    JUDGE = (
        Key("v", {"v": "valid"}, "Valid: it meets every criterion", "valid"),
        Key("1-9", {str(number): f"tick({number})" for number in range(1, 10)}, "Tick a criterion that fails"),
        Key("i", {"i": "invalid", "enter": "confirm", "escape": "cancel"}, "Invalid, for the ticked ones", "invalid"),
        Key("u", {"u": "unsure"}, "Unsure: ask me again later", "unsure"),
        Key("z", {"z,ctrl+z": "undo"}, "Undo a verdict or a mark", "undo"),
        Key("s", {"s": "skip"}, "Skip for this session", "skip", 2),
        Key("r", {"r": "revisit"}, "Revisit your verdicts", "revisit", 2),
        Key("n", {"n": "note"}, "Write a note", "note"),
    )
    BINDINGS = keys.bindings(JUDGE)
    WITHOUT_A_CLIP = {"help", "leave", "undo", "revisit", "skip"}

    def __init__(self, session: ReviewSession) -> None:
        super().__init__(session.assignment.guidelines)
        self.session = session
        self._asked_why: OpenClip | None = None
        self.say((session.assignment.welcome, palette.WARNING))

    @property
    def transport(self) -> Transport | None:
        return self.session.open.transport if self.session.open else None

    @property
    def _open(self) -> OpenClip:
        assert self.session.open
        return self.session.open

    @property
    def excluded(self) -> Sequence[Span]:
        return self._open.marks.excluded

    def exclude(self, stretches: Sequence[Span]) -> None:
        self.session.exclude(stretches)

    def correct_language(self, code: str) -> None:
        self.session.amend("the language", language=code)
        self.say(f"The language is {language_name(code)}.")

    def compose_side(self) -> ComposeResult:
        yield Lines(self.with_clip(self._paint_clip), "clip", "Clip", "panel")
        yield Lines(self.with_clip(self._paint_criteria), "criteria", "Criteria: tick those that FAIL", "panel")
        yield Lines(self._paint_recent, "recent", "Your last verdicts", "panel")

    def on_resize(self) -> None:
        narrow = self.app.size.width < 120
        self.query_one("#side").styles.height = max(len(self.guidelines.criteria) + 3, 7) if narrow else "100%"
        self.query_one("#criteria").styles.min_height = len(self.guidelines.criteria) + 2

    def paint_header(self, width: int, height: int) -> list[Text]:
        session, present = self.session, self.session.open
        left = words((f"Review as {session.assignment.auditor}", "bold"), "" if session.assisted else ", unassisted")
        if present and present.verdict:
            left += words("  You said ", panels.verdict_words(present.verdict))
        answered, left_over = len(session.assignment.answers), len(session.queue)
        progress = joined([f"{answered:,} answered", f"{session.answered_now:,} this session", f"{left_over:,} left"])
        return [spread(left, words(progress), width)]

    def _paint_clip(self, transport: Transport, width: int, height: int) -> list[Text]:
        marks = self._open.marks
        return panels.clip_lines(transport, self.guidelines, marks.language, marks.excluded, marks.note, width, height)

    def _paint_criteria(self, transport: Transport, width: int, height: int) -> list[Text]:
        return panels.criteria_lines(self.guidelines, self._open.marks.failed, width, height)

    def _paint_recent(self, width: int, height: int) -> list[Text]:
        answers = self.session.assignment.answers
        rows: list[Text] = []
        for clip_id, info in reversed(self.session.opened.items()):
            if clip_id in answers and len(rows) < height:
                rows.append(cut(_answer_line(answers[clip_id], info.title or info.name), width))
        return rows or [words(("None yet in this session.", palette.MUTED))]

    def paint_ending(self, width: int, height: int) -> list[Text]:
        tally = Counter(verdict.decision for verdict in self.session.assignment.answers.values())
        counts = (words((f"{tally[Decision(name)]:,} {name}", style)) for name, style in palette.DECISIONS.items())
        lines = [words(("Nothing more waits for you.", "bold")), Text(), Text("   ").join(counts), Text()]
        if self.session.skipped:
            lines[0] = words((f"You skipped {counted(self.session.skipped, 'clip')}; s goes back.", "bold"))
        again = " The unsure ones come back in your next session." if tally[Decision.UNSURE] else ""
        lines.append(words((f"Every verdict is saved.{again}", palette.MUTED)))
        return centred(lines, width, height)

    def advice(self) -> Text:
        present = self.session.open
        if present is None or self.mark is not None:
            return super().advice()
        if self._asked_why is present:
            advice = f" Press 1-{len(self.guidelines.criteria)}, then enter. Enter alone: another reason."
            return words(("Which criteria fail?", f"bold {palette.WARNING}"), advice)
        if present.marks.failed and not (present.verdict and present.verdict.failed == present.marks.failed):
            return words("Press i or enter to save it as ", ("invalid", palette.DECISIONS["invalid"]), ".")
        return Text()

    def caution(self) -> str:
        present = self.session.open
        if present is None or present.verdict:
            return ""
        if present.info.samples < self.guidelines.min_seconds * RATE:
            return "This clip is too short to be accepted."
        return "" if present.info.may_ship else "This clip can't ship without another licence; s skips it."

    def _decide(self, decision: Decision) -> None:
        info = self._open.info
        self.session.decide(decision)
        saved = words("Saved ", panels.verdict_words(self.session.assignment.answers[info.id]), ": ")
        room = self.app.size.width - saved.cell_len - 2
        self.say(saved, cut(words((info.title or info.name, palette.MUTED)), room))

    def action_valid(self) -> None:
        verdict, ticked = self._open.verdict, self._open.marks.failed
        if ticked and not (verdict and verdict.failed == ticked):
            raise CuratorError("A criterion is ticked as failed.", "Press i for invalid, or its number to clear it.")
        self._decide(Decision.VALID)

    def action_invalid(self) -> None:
        if self._open.marks.failed:
            self._decide(Decision.INVALID)
        else:
            self._asked_why = self._open

    def action_confirm(self) -> None:
        if self._asked_why is self._open or self._open.marks.failed:
            self._decide(Decision.INVALID)

    def action_cancel(self) -> None:
        self._asked_why = self._mark = None

    def action_unsure(self) -> None:
        self._decide(Decision.UNSURE)

    def action_tick(self, number: int) -> None:
        if number <= len(self.guidelines.criteria):
            self.session.tick(list(self.guidelines.criteria)[number - 1])
            self._asked_why = None

    def action_clear(self) -> None:
        self.session.amend("the clearing", excluded=())
        self.say("Nothing is excluded.")

    def action_undo(self) -> None:
        self.say(f"Took back {self.session.undo()}.")

    def action_skip(self) -> None:
        if self.session.open:
            self.session.skip()
        else:
            self.session.return_to_skipped()

    def action_note(self) -> None:
        def keep(note: str) -> None:
            self.session.amend("the note", note=note)
            self.say("The note is saved.")

        advice = "The other auditor sees it only in a dispute."
        self.sheet.open(Prompt("Note", advice, keep, self._open.marks.note))

    def action_revisit(self) -> None:
        def revisit(clip_id: str) -> None:
            self.session.revisit(clip_id)
            self.say("A change is saved at once; s leaves it as it is.")

        def draw(clip_id: str) -> Text:
            name, title = titles[clip_id]
            return _answer_line(answers[clip_id], title or name)

        titles, answers = self.session.assignment.titles(), self.session.assignment.answers
        newest_first = sorted(answers.keys() & titles, key=lambda clip: answers[clip].given_at, reverse=True)
        if not newest_first:
            raise CuratorError("You have given no verdict yet.")
        choices = [Choice(clip, joined([answers[clip].decision, *titles[clip], clip])) for clip in newest_first]
        self.sheet.open(Picker("Your verdicts, newest first", choices, draw, revisit))


def _answer_line(verdict: Verdict, title: str) -> Text:
    decision = (f"{verdict.decision:8}", palette.DECISIONS[verdict.decision])
    return words(decision, (f"{verdict.language:3}", palette.MUTED), title)
