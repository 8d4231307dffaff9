import sqlite3
from contextlib import closing

import numpy as np
import pytest

from curator import Project
from curator.models.whisper import WINDOW, Decoded
from curator.models.whisper_files import BASE, TINY, prepare_whisper
from curator.project import ProjectFolder
from curator.reporting import Reporter
from curator.rules.spans import RATE
from curator.screening.transcripts.captions import find_captioner
from curator.screening.transcripts.stage import transcribe
from curator.screening.transcripts.transcriber import BLANK, Transcriber, Words
from tests.screening.sounds import hiss, pcm, saved, tune
from tests.screening.speech import ENGLISH, MORE_ENGLISH, whispered
from tests.support import edit_settings, judge, put_clip

GAP = np.zeros(5 * RATE, np.float32)


@pytest.fixture(autouse=True)
def small_models(monkeypatch):
    monkeypatch.setattr("curator.screening.transcripts.models.DEFAULT_MODEL", BASE)


def accepted(root, name, sound, filed="en", person="ana", **verdict):
    clip_id = put_clip(root, name, filed, person, pcm(sound))
    for auditor in ("a", "b"):
        judge(root, clip_id, auditor, **verdict)
    return clip_id


def two_utterances():
    return np.concatenate([whispered(ENGLISH), GAP, whispered(MORE_ENGLISH)])


def test_only_approved_speech_is_transcribed_in_the_auditors_language(cli, root):
    first = len(whispered(ENGLISH)) + RATE
    clip_id = accepted(root, "misfiled", two_utterances(), "fr", language="en", excluded=((0, first),))
    judge(root, put_clip(root, "one verdict", samples=pcm(whispered(ENGLISH))), "a")
    (row,) = cli("transcribe", "--json").json_lines()
    assert (row["clip"], row["language"], row["model"], row["machine_made"]) == (clip_id, "en", BASE, True)
    assert row["start"] > first / RATE and 0.5 < row["confidence"] <= 1
    assert "deep breath" in row["text"]
    assert Project(root).transcribe()[clip_id][0].text == row["text"]


def test_a_stopped_run_goes_on_and_a_named_model_takes_over(cli, root):
    class Stopping(Reporter):
        def track(self, items, description, total):
            yield next(iter(items))
            if description == "Transcribing":
                raise KeyboardInterrupt
            yield from items

    accepted(root, "one", whispered(ENGLISH))
    accepted(root, "two", whispered(MORE_ENGLISH)[: 4 * RATE])
    with pytest.raises(KeyboardInterrupt):
        transcribe(ProjectFolder(root), reporter=Stopping())
    assert "Transcribed 1 utterance " in cli("transcribe").err
    assert "Transcribed 0 utterances" in cli("transcribe", "--model", "base").err
    assert "Transcribed 2 utterances" in cli("transcribe", "--model", "tiny").err
    accepted(root, "three", whispered(MORE_ENGLISH)[RATE:])
    assert [row["model"] for row in cli("transcribe", "--json").json_lines()] == [TINY] * 3


def test_transcripts_go_at_a_withdrawal(cli, root):
    accepted(root, "one", whispered(MORE_ENGLISH))
    cli("transcribe")
    cli("backup")
    assert b"deep breath" in (root / "catalog.db").read_bytes()
    cli("withdraw", "ana", "--yes")
    assert not [path for path in root.rglob("*") if path.is_file() and b"deep breath" in path.read_bytes()]


def test_an_unknown_language_and_a_changed_file_get_no_text(cli, root):
    edit_settings(root, "[languages.en]", "[languages.kab]\n[languages.en]")
    accepted(root, "kabyle", whispered(ENGLISH), "kab")
    changed = accepted(root, "changed", whispered(MORE_ENGLISH))
    cli("screen")
    saved(ProjectFolder(root).store.path(changed), whispered(ENGLISH))
    run = cli("transcribe", "--json", status=1)
    assert "does not know Kabyle" in run.err and "has changed since it was added" in run.err
    with closing(sqlite3.connect(root / "catalog.db")) as db:
        assert (run.out, db.execute("SELECT * FROM transcripts").fetchall()) == ("", [])


def test_with_no_model_it_says_how_to_get_one(cli, root, tmp_path, monkeypatch):
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_CACHE", str(tmp_path))
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_OFFLINE", True)
    assert "no clip is accepted yet" in cli("transcribe").err
    accepted(root, "one", whispered(ENGLISH))
    assert "CURATOR_TRANSCRIPT_MODEL" in cli("transcribe", status=1).err


def test_inspect_gives_utterances_and_no_words_for_sounds(curator, tmp_path):
    speech = saved(tmp_path / "speech.wav", np.concatenate([tune(9), GAP, whispered(MORE_ENGLISH), GAP, hiss(5)]))
    sounds = saved(tmp_path / "sounds.wav", np.concatenate([hiss(5), tune(9)]))
    spoken, silent = curator("inspect", "--transcribe", "--json", speech, sounds).json_lines()
    (utterance,) = spoken["utterances"]
    assert "deep breath" in utterance["text"]
    assert (utterance["start"], utterance["end"]) == pytest.approx((14, 20.5), abs=1)
    assert silent["utterances"] == []
    assert f"Machine-made transcript, by {BASE}" in curator("inspect", "--transcribe", speech).out


def test_captions_are_of_speech_alone_and_need_the_language_check(allow_models):
    assert find_captioner() is None
    allow_models("language")
    prepare_whisper(BASE, "")
    sound = pcm(np.concatenate([hiss(4), tune(9), whispered(MORE_ENGLISH)]))
    spans = [(0, 4 * RATE), (4 * RATE, 9 * RATE), (13 * RATE, len(sound))]
    captions = dict(find_captioner().captions(lambda start, end: sound[start:end], spans, "en"))
    assert list(captions) == spans[2:] and "deep breath" in captions[spans[2]]
    assert not list(find_captioner().captions(lambda start, end: sound[start:end], spans, "kab"))


class Scripted:
    """Stands in for a model, and gives these answers in turn."""

    def __init__(self, *answers):
        self.model, self.answers, self.lengths = prepare_whisper("tiny", ""), list(answers), []

    def encode(self, sounds, length):
        self.lengths.append(length)

    def decode(self, *_, **__):
        return [self.answers.pop(0)]


def said(text, confidence=0.8, no_speech=0.1, finished=True):
    return Decoded(text, confidence, no_speech, finished)


LOOP = said("and so " * 40, finished=False)


@pytest.mark.parametrize(
    ("seconds", "answers", "expected"),
    [
        (4, [LOOP, said("and so on")], Words("and so on", 0.8)),
        (4, [LOOP, LOOP], BLANK),
        (4, [said("tap " * 8), said("tap " * 7)], Words("tap " * 7, 0.8)),
        (4, [said("Welcome back, my dear. Welcome back, my dear."), said("Welcome")], Words("Welcome", 0.8)),
        (1, [said("far more words than anyone could whisper in a second")] * 2, BLANK),
        (4, [said("Sous-titres réalisés par la communauté d'Amara.org")] * 2, BLANK),
        (4, [said("Thank you for watching.")], Words("Thank you for watching.", 0.8)),
        (4, [said("I'm going to put it on the table.", 0.3, no_speech=0.7)], BLANK),
        (4, [said("you", 0.05)], BLANK),
        (4, [said("Salud el pueblo, bastante el route.", 0.3)], BLANK),
        (4, [said("...")], BLANK),
        (12, [LOOP, LOOP, said("one half"), said("the other", 0.6)], Words("one half the other", 0.6)),
        (12, [LOOP, LOOP, said("one half"), said("you", 0.05)], BLANK),
    ],
)
def test_loops_and_invented_text_are_tried_again_or_left_blank(seconds, answers, expected):
    model = Scripted(*answers)
    assert Transcriber(model, model).transcribe(hiss(seconds), "en") == expected
    assert not model.answers
    assert model.lengths[0] < WINDOW and model.lengths[1:2] in ([], [WINDOW])


def test_the_writer_is_not_asked_about_a_sound():
    writer, listener = Scripted(said("Gracias.")), Scripted(said("y", 0.02, no_speech=0.7))
    assert Transcriber(writer, listener).transcribe(hiss(3), "es") == BLANK
    assert writer.answers


def test_a_text_that_leaves_out_what_the_listener_heard_is_tried_again():
    whole = "Close your eyes. I hope that you have had a very good day at work."
    writer, listener = Scripted(said("Close your eyes."), said(whole)), Scripted(said(whole.replace("good", "wood")))
    assert Transcriber(writer, listener).transcribe(hiss(7), "en") == Words(whole, 0.8)
