"""Changing a clip's cuts and its language, as both the review and adjudication screens do."""

from functools import partial

from rich.text import Text

from curator.errors import CuratorError
from curator.review import cuts
from curator.review.cuts import Cuts
from curator.review.language_choices import language_choices
from curator.review.times import parse_spans, show_span
from curator.rules.languages import language_name
from curator.rules.spans import RATE, Span
from curator.text import clock, counted
from curator.tui import palette, panels
from curator.tui.dialogs import Choice, LetterMenu, Picker, Prompt
from curator.tui.lines import words
from curator.tui.listening import ListeningScreen


class MarkingScreen(ListeningScreen):
    def advice(self) -> Text:
        if self.mark is None:
            return Text()
        advice = "At the other end, x cuts and k keeps only this; m cancels."
        return words((f"Marked {clock(self.mark / RATE)}.", palette.WARNING), f" {advice}")

    def action_step_cut(self, step: int) -> None:
        self.clip.step_cut(step)

    async def action_jump(self) -> None:
        rows = [panels.cut_line(index, cut) for index, cut in enumerate(self.clip.cuts)]
        await self.ask(LetterMenu("Jump to a cut", rows, self.clip.choose_cut))

    async def action_toggle_cut(self) -> None:
        index = self._selected
        cut = self.clip.cuts[index]
        done = "Restored" if cut.applied else "Cut"
        await self._recut("the restoring" if cut.applied else "the cut", cuts.toggle(self.clip.cuts, index))
        self._report(f"{done} {show_span(cut.span)}, {cut.reason}.")

    def action_other_edge(self) -> None:
        self.clip.play_edge(self._selected, "end" if self.clip.edge == "start" else "start")

    async def action_nudge(self, step: int) -> None:
        await self._move_edge(getattr(self.clip.cuts[self._selected], self.clip.edge) + step * cuts.NUDGE)

    async def action_edge_here(self) -> None:
        await self._move_edge(self.clip.position)

    async def _move_edge(self, position: int) -> None:
        clip, index, edge = self.clip, self._selected, self.clip.edge
        inside = clip.cuts[index].end - 1 if edge == "start" else clip.cuts[index].start  # the edge that stays
        await self._recut("the move of an edge", cuts.move_edge(clip.cuts, index, edge, position, clip.samples))
        index = cuts.index_at(clip.cuts, inside) or 0
        clip.play_edge(index, edge)
        self._report(f"The cut {edge}s at {panels.tenths(getattr(clip.cuts[index], edge))}.")

    def action_mark(self) -> None:
        self.mark = self.clip.position if self.mark is None else None
        if self.mark is not None:
            self.clip.seek(self.mark)  # the audition would jump away from the stretch

    async def action_stretch(self, keep: bool) -> None:
        clip = self.clip
        if self.mark == clip.position:
            raise CuratorError("The stretch is empty.", "Move the playhead to its other end first.")
        if self.mark is not None:
            await self._apply(keep, [(min(self.mark, clip.position), max(self.mark, clip.position))])
            return
        name, offered = ("", None) if keep else clip.suggested_cut
        shown = f"{panels.tenths(offered[0])}-{panels.tenths(offered[1])}" if offered else ""

        async def use(typed: str) -> None:
            await self._apply(keep, [offered] if offered and typed == shown else parse_spans(typed, clip.samples))

        advice = f"Stretches such as 1:30-2:00, 45:00-end. The playhead is at {clock(clip.position / RATE)}."
        advice += f" Enter alone cuts {name}." if offered else ""
        await self.ask(Prompt("Keep only" if keep else "Cut", advice, use, shown, replaced_by_typing=True))

    async def _apply(self, keep: bool, stretches: list[Span]) -> None:
        listed = self.clip.open.cuts
        changed = cuts.keep_only(listed, stretches, self.clip.samples) if keep else cuts.add(listed, stretches)
        await self._recut("the choice of what to keep" if keep else "the cut", changed)
        self.mark = None
        what = show_span(stretches[0]) if len(stretches) == 1 else counted(len(stretches), "stretch", "stretches")
        self._report(f"{'Keeping' if keep else 'Cut'} {what}.")

    async def action_clear(self) -> None:
        await self.work(self.session.reset_cuts)
        self._report("Your changes to the cuts are cleared.")

    async def action_language(self) -> None:
        async def use(code: str) -> None:
            await self.work(partial(self.session.set_language, code))
            self.say(f"The language is {language_name(code)}.")

        def search(typed: str) -> list[Choice]:
            codes = language_choices(typed, present, self.guidelines.languages)
            return [Choice(code, words(f"{code:4}{language_name(code)}")) for code in codes]

        present = self.clip.open
        await self.ask(Picker("Language: any name or code", search, use))

    @property
    def _selected(self) -> int:
        if self.clip.selected is None:
            raise CuratorError("No cut is chosen.", "] steps to one, and x makes one.")
        return self.clip.selected

    async def _recut(self, what: str, changed: Cuts) -> None:
        await self.work(partial(self.session.set_cuts, what, changed))

    def _report(self, done: str) -> None:
        self.say(f"{done} You keep {clock(self.clip.open.kept_seconds)} of {clock(self.clip.samples / RATE)}.")
