"""Second voices and voice prints. Only the last test runs the speaker model; the others make up its vectors."""

import os
import subprocess
import zlib
from dataclasses import replace

import numpy as np
import pytest

from curator.audio.decode import decode_blocks
from curator.catalog import voices
from curator.catalog.voices import PrintedClip
from curator.models.hub import ModelUnavailable
from curator.project import ProjectFolder
from curator.reporting import SILENT
from curator.rules.spans import RATE, in_samples, intersect, total_samples
from curator.screening import speaker_model
from curator.screening.analyses import voice
from curator.screening.analyses.whisper import Timeline
from curator.screening.likeness import alike
from curator.screening.passages import Passage, passages
from curator.screening.results import LabelledSpan
from curator.screening.second_voice import hear_voices
from curator.screening.similar import similar_pairs, voice_sample
from tests.screening.sounds import pcm, tune, whisper
from tests.support import CURATOR, SHARED, put_clip


def vector(name):
    return np.random.default_rng(zlib.crc32(str(name).encode())).standard_normal(192).astype(np.float32)


class MadeUpListener:
    """A passage every 5 s. Each window is its speaker's vector and noise, about as much as CAM++ shows on whisper."""

    def __init__(self, speakers):
        self.speakers = [vector(each) if isinstance(each, str) else each for each in speakers]
        self.passages = [Passage((in_samples((5 * at, 5 * at + 4)),)) for at in range(len(speakers))]
        self.studied, self.rng = 0, np.random.default_rng(0)

    def embed_middle(self, index, windows=1):
        return self.speakers[index] + self.rng.normal(0, 0.8, (windows, 192)).astype(np.float32)

    def embed_ends(self, index):
        self.studied += 1
        return self.embed_middle(index, 2)


def cut_passages(speakers):
    found = hear_voices(MadeUpListener(speakers))
    return [at for flag in found.flags for at in range(round(flag.start / 5), round(flag.end / 5))]


@pytest.mark.parametrize("turns", ["a" * 9 + "bbbb" + "a" * 9 + "b", "bbbbbb" + "a" * 8, "aababbaacaaacc"])
def test_all_but_the_voice_that_speaks_longest_is_cut(turns):
    assert cut_passages(turns) == [at for at, speaker in enumerate(turns) if speaker != "a"]


def test_one_voice_is_heard_once_and_loses_nothing_in_a_long_clip():
    listener = MadeUpListener("a" * 2000)
    found = hear_voices(listener)
    assert (found.flags, found.doubts, found.seconds) == ((), (), 8000)
    assert listener.studied < 50


def test_a_voice_that_drifts_far_away_and_back_is_not_a_second_voice():
    angles = np.r_[np.zeros(60), np.linspace(0, 1.3, 12), np.linspace(1.3, 0, 12), np.zeros(60)]
    moving = [np.cos(angle) * vector("a") + np.sin(angle) * vector("far ear") for angle in angles]
    assert cut_passages(moving) == []


def test_a_speaker_who_varies_a_lot_gets_the_benefit_of_the_doubt():
    styled = vector("a") + 1.2 * vector("mouth sounds")
    speakers = [*[vector("a")] * 20, *[styled] * 6, *[vector("a")] * 20]
    assert cut_passages(speakers) == list(range(20, 26))
    assert cut_passages([each + 1.7 * vector(at) for at, each in enumerate(speakers)]) == []


def test_two_turns_in_one_similar_voice_confirm_each_other():
    def with_turns(first, second):
        host = [vector("a")] * 10
        turns = [[(vector("a") + 0.95 * vector(name)) / 1.4] * 3 for name in (first, second)]
        return cut_passages([*host, *turns[0], *host, *turns[1], *host])

    assert with_turns("sister", "sister") == [10, 11, 12, 23, 24, 25]
    assert with_turns("tapping", "brushing") == []


def test_a_short_clip_is_heard_whole_for_its_print():
    listener = MadeUpListener("a" * 13)
    hear_voices(listener)
    assert listener.studied == 13


def test_where_no_voice_has_half_the_whisper_nothing_is_cut_and_the_auditors_are_told():
    found = hear_voices(MadeUpListener("a" * 8 + "b" * 6 + "c" * 6))
    assert (found.flags, [doubt.reason for doubt in found.doubts]) == ((), ["second_voice"])


def test_a_guest_leaves_no_mark_on_the_print():
    found = hear_voices(MadeUpListener("bbbbbbbb" + "a" * 12))
    stored = speaker_model.unit(np.frombuffer(found.vector, "<f4"))
    assert stored @ speaker_model.unit(vector("a")) > 0.95
    assert (found.seconds, found.typical_at >= 40) == (48, True)


def test_passages_hold_the_whisper_and_part_at_the_long_pauses():
    spans = [LabelledSpan(start=0, end=9, label="whisper"), LabelledSpan(start=9, end=20, label="voiced")]
    found = passages(Timeline(seconds=20, spans=spans, pauses=[(1, 1.2), (3, 4), (6, 6.2)]))
    assert [(each.start, each.end) for each in found] == [in_samples((0, 3.04)), in_samples((3.96, 9))]


def printed(person, sound, name=None):
    return PrintedClip(name or person, person, False, 60, 0, sound.astype("<f4").tobytes())


def pairs(clips):
    return {(one.person, other.person) for one, other, _ in alike(clips)}


def test_two_or_three_people_are_compared_as_they_are():
    one, again, other = (
        printed("a", vector("a")),
        printed("a2", vector("a") + 0.7 * vector(1)),
        printed("b", vector("b")),
    )
    assert pairs([one, again]) == pairs([one, again, other]) == {("a", "a2")}
    assert pairs([one, other]) == set()


def test_short_clips_are_forgiven_their_noise_and_long_ones_are_not():
    def two_channels(seconds):
        space = np.load(speaker_model.SPACE)
        one, other = np.eye(192)[:2]
        offsets = 0.28 * np.array([one, 0.57 * one + 0.82 * other])
        sounds = space["mean"] + offsets @ np.linalg.inv(space["projection"].astype(float))
        return [printed(name, sound)._replace(seconds=seconds) for name, sound in zip("ab", sounds, strict=True)]

    assert pairs(two_channels(30)) == {("a", "b")}
    assert pairs(two_channels(600)) == set()


def test_a_few_strangers_of_one_kind_of_voice_are_not_paired():
    kind = [printed(f"k{n}", 1.4 * vector("young and soft") + vector(n)) for n in range(6)]
    assert pairs([*kind, *(printed(f"p{n}", vector(f"p{n}")) for n in range(30))]) == set()


def test_a_crowd_that_all_sounds_somewhat_alike_is_not_chained_together():
    crowd = [printed(f"p{n}", 1.2 * vector("whisper") + vector(n)) for n in range(600)]
    again = printed("p7 again", 1.2 * vector("whisper") + vector(7) + 0.4 * vector("room"))
    assert pairs([*crowd, again]) == {("p7", "p7 again")}


def test_someone_with_many_channels_is_found_on_all():
    channels = [printed(f"c{n}", vector("a") + 0.3 * vector(n)) for n in range(20)]
    assert len({person for pair in pairs([*channels, printed("b", vector("b"))]) for person in pair}) == 20


def test_a_voice_on_a_shared_channel_is_found_and_its_own_clip_is_offered():
    shared = [printed("shared", vector("a"), f"host {n}") for n in range(5)] + [printed("shared", vector("b"), "visit")]
    ((one, other, _),) = alike([*shared, printed("own", vector("b"))])
    assert (one.id, other.id) == ("own", "visit")


def test_prints_are_stored_once_and_lead_to_whisper_to_hear(cli, root, add_analysis, allow_models, monkeypatch):
    allow_models("voice")
    add_analysis(replace(voice.ANALYSIS, model=lambda reporter: root))
    monkeypatch.setattr(speaker_model, "embed", lambda model, sounds: np.stack([np.round(vector("a"))] * len(sounds)))
    for seed, person in enumerate(["Ana", "Anouk"]):
        put_clip(root, f"{person}.wav", person=person, samples=pcm(np.r_[tune(10), whisper(25, seed)]))
    put_clip(root, "no speech.wav", person="Cy")
    cli("screen")
    with ProjectFolder(root).reading() as db:
        (pair,) = similar_pairs(db)
        sample = voice_sample(db, pair.clips[0])
        assert len(voices.printed_clips(db)) == 2
    assert total_samples(intersect(sample, [(10 * RATE, 35 * RATE)])) == 10 * RATE
    assert (root / "catalog.db").read_bytes().count(pair.clips[0].vector) == 2
    assert "has not run" not in cli("people", "similar").err


def test_with_no_network_and_no_models_the_rest_is_screened_and_each_check_is_named_once(root, tmp_path):
    for name in ("a.wav", "b.wav"):
        put_clip(root, name)
    unset = ("CURATOR_", "HF_")
    offline = {name: value for name, value in os.environ.items() if not name.startswith(unset)}
    offline |= {"HF_HUB_OFFLINE": "1", "HF_HOME": str(tmp_path / "empty"), "XDG_CACHE_HOME": str(tmp_path / "empty")}
    run = subprocess.run([*CURATOR, "-C", root, "screen", "--json"], env=offline, capture_output=True, text=True)
    assert (run.returncode, len(run.stdout.splitlines())) == (0, 2)
    assert run.stderr.count("Skipped the voice check") == 1
    assert voice.MODEL_VARIABLE in run.stderr


@pytest.mark.parametrize("named", ["absent.onnx", ".", "curator.toml", "detector"])
def test_a_file_that_is_not_the_speaker_model_is_refused(cli, root, allow_models, monkeypatch, named):
    from curator.screening.detector import WEIGHTS

    put_clip(root, "a.wav")
    allow_models("voice")
    path = str(WEIGHTS if named == "detector" else root / named)
    monkeypatch.setenv(voice.MODEL_VARIABLE, path)
    assert path in cli("screen", status=1).err


def test_the_speaker_model_finds_a_guest_and_a_second_channel(cli, root, allow_models):
    if not SHARED.is_dir():
        pytest.skip("it needs recordings of real whisper")
    try:
        voice.find_model(SILENT)
    except ModelUnavailable:
        pytest.skip(f"CAM++ can't be downloaded, and {voice.MODEL_VARIABLE} is not set")
    allow_models("voice")
    host, guest = (
        np.concatenate([*decode_blocks(SHARED / f"audio/whisper/{name}.opus")]) for name in ("s09-zh", "s06-en")
    )
    host, guest, gap = host / host.std(), guest / guest.std(), np.zeros(RATE)
    visited = np.r_[host[: 20 * RATE], gap, guest[: 10 * RATE], gap, host[20 * RATE : 35 * RATE]]
    for person, samples in {"host": visited, "again": host[35 * RATE :], "guest": guest[10 * RATE :]}.items():
        put_clip(root, person, person=person, samples=pcm(samples))
    found = {clip["name"]: clip for clip in cli("screen", "--json").json_lines()}
    (cut,) = [cut for clip in found.values() for cut in clip["cuts"] if cut["reason"] == "second_voice"]
    assert (cut["start"], cut["end"]) == pytest.approx((20.5, 31.5), abs=1.5)
    (pair,) = cli("people", "similar", "--json").json_lines()
    assert {each["clip"] for each in pair["listen"]} == {found["host"]["id"], found["again"]["id"]}
