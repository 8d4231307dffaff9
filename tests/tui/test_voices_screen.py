import numpy as np

from curator.people.listening import VoicePairSession
from curator.project import ProjectFolder
from curator.tui.app import ListeningApp
from curator.tui.voices_screen import VoicesScreen
from tests.review.fakes import clip_row, connected_player, screened_clip
from tests.support import noise, put_clip, put_voice
from tests.tui.driver import in_event_loop, using


@in_event_loop
async def test_pairs_are_heard_in_turn_and_settled_as_one_person_or_two(root, cli):
    clips = {name: screened_clip(root, name) for name in ("[b]a1", "a2", "b1", "b2")}
    for name, clip in clips.items():
        put_voice(root, clip, name[-2])
    session, (player, device) = VoicePairSession(ProjectFolder(root)), connected_player()
    async with using(ListeningApp(VoicesScreen(session, player)), device) as user:
        merged = [voice.clip for voice in session.open]
        for clip in merged:
            sound = await user.listen(3.1)
            assert clip.name in user.text
            assert np.corrcoef(sound[:48_000], noise(3, clip.name))[0, 1] > 0.95
        await user.press("v", "i")
        assert "Two people, unheard?" in user.text
        await user.press("y")
        assert "No more voices sound alike" in user.text
        assert cli("people", "similar", "--json").out == ""
        assert len({clip_row(root, clip).person for clip in clips.values()}) == 3
        assert len({clip_row(root, clip.id).person for clip in merged}) == 1

        await user.press("z", "z", "s", "s")
        assert "You skipped 2 pairs" in user.text
    assert len(cli("people", "similar", "--json").json_lines()) == 2


def test_with_no_pair_there_is_no_screen(cli):
    assert "No two people sound alike" in cli("people", "listen").err


def test_it_does_not_say_that_nobody_sounds_alike_before_the_voice_check(root, cli):
    put_clip(root, "a.wav")
    said = cli("people", "listen").err
    assert "has not run on 1 clip" in said and "No two people" not in said
