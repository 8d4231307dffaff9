"""The screen on which two similar voices are heard in turn, and found to be one person or two."""

from functools import partial

from rich.text import Text
from textual.app import ComposeResult
from textual.containers import Horizontal

from curator.audio.playback import Player, Run
from curator.errors import CuratorError
from curator.people.listening import Voice, VoicePairSession
from curator.rules import spans
from curator.rules.languages import language_name
from curator.rules.spans import RATE, Span
from curator.text import clock, counted
from curator.tui import keys, palette, panels
from curator.tui.dialogs import Page, Question
from curator.tui.footer import KeyFooter
from curator.tui.keys import Key
from curator.tui.lines import Lines, centred, spread, words, wrapped
from curator.tui.sound_screen import SoundScreen

DECIDE = (
    Key("v", {"v": "decide(True)"}, "One person: merge them", "one person"),
    Key("i", {"i": "decide(False)"}, "Two people: splits may part them", "two people"),
    Key("s", {"s,u": "skip"}, "Unsure: they stay in one split", "skip"),
    Key("z", {"z,ctrl+z": "undo"}, "Undo", "undo"),
)
LISTEN = (
    Key("space", {"space": "play"}, "Play or pause", "play"),
    Key(", .", {"comma,left": "voice(0)", "full_stop,right": "voice(1)"}, "The first or the second voice"),
    Key("a", {"a": "both"}, "Both again"),
    Key("o", {"o": "more"}, "A minute of this voice"),
    keys.VOLUME,
)


class VoicesScreen(SoundScreen):
    BINDINGS = keys.bindings(DECIDE, LISTEN, keys.LEAVE)
    WITHOUT_SOUND = {"help", "leave", "undo", "skip"}

    def __init__(self, session: VoicePairSession, player: Player) -> None:
        super().__init__(player)
        self.session = session
        self._pair: tuple[Voice, Voice] | None = None
        self._heard: tuple[list[Span], list[Span]] = [], []
        self._side, self._then_the_other = 0, False
        self._ahead: list[Span] = []  # what the present run was given to play

    def compose(self) -> ComposeResult:
        sides = [Lines(partial(self._paint_voice, side), f"voice{side}", classes="moving panel") for side in (0, 1)]
        for lines, (title, key) in zip(sides, [("First voice", ","), ("Second voice", ".")], strict=True):
            lines.border_title, lines.border_subtitle = title, keys.hints((key, "play"), ("o", "more"))
        yield Lines(self._paint_header, "header")
        yield Horizontal(*sides, id="body")
        yield Lines(self._paint_ending, "ending")
        yield self.notice
        yield KeyFooter(compact=True)

    def follow_session(self) -> None:
        if self.session.open is not self._pair:
            self.player.run, self._pair, self._heard = None, self.session.open, ([], [])
            if self._pair:
                self.action_both()

    def has_sound(self) -> bool:
        return self._pair is not None

    # Drawing.

    def playhead(self) -> object:
        run = self.player.run
        if run and run.ended and self._then_the_other:
            self.action_voice(1)
        return run and (run.place, run.ended)

    def sound_fault(self) -> CuratorError | None:
        return (self.player.run and self.player.run.fault) or self.player.fault

    def advice(self) -> Text:
        return words(
            ("Is this one person, or two? Until you say, they stay in one split.", palette.MUTED) if self._pair else ""
        )

    def _paint_header(self, width: int, height: int) -> list[Text]:
        progress = f"{self.session.settled:,} settled · {self.session.left:,} left"
        return [spread(words(("Similar voices", "bold")), words(progress), width)]

    def _paint_ending(self, width: int, height: int) -> list[Text]:
        skipped = f"You skipped {counted(self.session.left, 'pair')}; s goes back."
        return centred(
            [words((skipped if self.session.left else "No more voices sound alike.", "bold"))], width, height
        )

    def _paint_voice(self, side: int, width: int, height: int) -> list[Text]:
        if not self._pair:
            return []
        voice, run = self._pair[side], self.player.run if side == self._side else None
        details = {
            "Person": voice.person,
            "Language": language_name(voice.clip.language),
            "Clip": voice.clip.title or voice.clip.name,
            "Link": voice.clip.url,
            "Audio": "freed by `curator clean`" if voice.clip.cleaned else None,
        }
        playing = run is not None and not run.ended and not self.player.fault
        state = (
            words(panels.playing_words(True, False), f"  {clock(run.place[1] / RATE)}") if run and playing else Text()
        )
        heard = words((f"heard {clock(spans.total_samples(self._heard_of(side)) / RATE)}", palette.MUTED))
        rows = [wrapped(words(text), width, 3, panels.label(name)) for name, text in details.items() if text]
        name = wrapped(words((voice.name, "bold")), width, 2)
        return [spread(state, heard, width), Text(), *name, Text(), *(line for row in rows for line in row)]

    # Listening.

    def _heard_of(self, side: int) -> list[Span]:
        run = self.player.run if side == self._side else None
        return spans.union([*self._heard[side], *(run.heard if run else ())])

    def _pause(self) -> None:
        if run := self.player.run:
            self._heard[self._side].extend(run.heard)
            self.player.run, self._ahead = None, spans.subtract(self._ahead, run.heard)

    def _play(self, side: int, stretches: list[Span], then_the_other: bool = False) -> None:
        assert self._pair
        self._pause()
        self._side, self._ahead, self._then_the_other = side, stretches, then_the_other
        self.player.run = Run(self._pair[side].recording, stretches, self.player.volume_db)

    def action_voice(self, side: int, then_the_other: bool = False) -> None:
        assert self._pair
        self._play(side, self._pair[side].sample, then_the_other)

    def action_both(self) -> None:
        self.action_voice(0, then_the_other=True)

    def action_more(self) -> None:
        assert self._pair
        self._play(self._side, self._pair[self._side].long_sample)

    def action_play(self) -> None:
        playing = self.player.run and not self.player.run.ended and not self.player.fault
        self._pause()
        if self.player.fault:
            self.player.connect()
        if not playing and self._ahead:
            self._play(self._side, self._ahead, self._then_the_other)
        elif not playing:
            self.action_both()

    def action_volume(self, step_db: int) -> None:
        self.player.change_volume(step_db)
        self.say(f"The volume is {self.player.volume_db:+} dB.")
        if self.player.run and not self.player.run.ended:
            self._pause()
            self.action_play()

    # Deciding.

    async def action_decide(self, same: bool) -> None:
        if all(spans.total_samples(self._heard_of(side)) for side in (0, 1)):
            await self._decide(same)
        else:
            heading = f"{'One person' if same else 'Two people'}, unheard?"
            await self.ask(Question(heading, "You have not heard both voices.", partial(self._decide, same)))

    async def _decide(self, same: bool) -> None:
        settled = await self.work(partial(self.session.decide, same))
        leak = (
            f"Releases have them in {' and '.join(settled.splits)}, so the next export will stop until that is settled."
        )
        self.say(
            f"Saved: {'one person' if same else 'two people'}. ", (leak * (len(settled.splits) > 1), palette.WARNING)
        )

    async def action_skip(self) -> None:
        await self.work(self.session.skip)

    async def action_undo(self) -> None:
        await self.work(self.session.undo)
        self.say("Took it back.")

    async def action_help(self) -> None:
        await self.ask(Page("Keys", keys.help_lines({"Decide": DECIDE}, {"Listen": LISTEN, "": keys.LEAVE})))
