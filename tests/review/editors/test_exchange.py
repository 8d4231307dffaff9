"""The TextGrids beside this file were saved by Praat 6.3."""

from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from curator.errors import CuratorError
from curator.review.editors.labels import Interval, LabelFile, read_labels, write_audacity, write_textgrid
from curator.rules.spans import RATE, in_samples, in_seconds
from tests.review.fakes import clip_row, screened_clip, stored_verdicts
from tests.support import judge, noise

HERE = Path(__file__).parent
COUGH = ((40_000, 64_001),)


@pytest.fixture
def clip(root):
    return screened_clip(root, "a.wav", samples=noise(10, "a"), cuts=[(0, 1, "music"), (1, 2, "voiced")])


@pytest.fixture
def bring_back(cli, clip, tmp_path):
    def bring_back(data, name="ana", status=0):
        (tmp_path / "labels").write_bytes(data.encode() if isinstance(data, str) else data)
        return cli("cuts", "import", "a.wav", tmp_path / "labels", "--as", name, status=status).err

    return bring_back


@pytest.mark.parametrize("suffix", [".TextGrid", ".txt"])
def test_cuts_go_out_and_come_back_and_show_no_first_verdict(root, cli, clip, bring_back, tmp_path, suffix):
    def export(name, *options):
        cli("cuts", "export", "a.wav", tmp_path / f"{name}{suffix}", *options)
        return (tmp_path / f"{name}{suffix}").read_text()

    proposed = export("proposed")
    assert "cut: voiced speech" in proposed
    judge(root, clip, "ben", excluded=((5 * RATE, 6 * RATE),))
    assert export("pending") == export("anas", "--as", "ana") == proposed != export("bens", "--as", "ben")
    assert "keep 0:08 of 0:10" in bring_back(proposed)
    assert clip_row(root, clip).approved == ((2 * RATE, 5 * RATE), (6 * RATE, 10 * RATE))
    assert "cut: by an auditor" in export("accepted")
    assert "Recorded 0" in bring_back(proposed)
    assert "your edits" in cli("cuts", "export", "a.wav", tmp_path / f"proposed{suffix}", status=1).err


def test_files_as_the_editors_save_them_give_the_same_cut(root, bring_back):
    long = (HERE / "long.TextGrid").read_bytes()
    for data in (
        long,
        (HERE / "short.TextGrid").read_bytes(),
        long.decode("utf-16").replace("\n", "\r\n").encode("utf-8-sig"),
        long.decode("utf-16").replace("咳", "é").encode("latin-1"),
        "2.500000\t4.000063\tCut 咳\r\n\\\t100.000000\t-1.000000\r\n7.000000\t7.000000\ta point\r\n",
        "2,500000\t3,500000\tcut\n3,000000\t4,000063\tcut, overlapping\n",
        "0.000000\t2.500000\tkeep\n4.000063\t10.400000\tkeep\n",
    ):
        bring_back(data)
        assert [verdict.excluded for verdict in stored_verdicts(root)] == [COUGH]


def test_a_file_that_is_unclear_or_for_another_clip_changes_nothing(root, bring_back):
    long, short = ((HERE / name).read_text("utf-16") for name in ("long.TextGrid", "short.TextGrid"))
    for data, cause in (
        ((HERE / "binary.TextGrid").read_bytes(), "Save as text file"),
        (short[: short.index('"cut:')], "cut short"),
        (long.replace('"cuts"', '"phones"'), "no one tier"),
        (long.replace("= 10 ", "= 12 "), "for 12.00 s"),
        ("0\t0\tcuts of c0123456789ab\n1\t2\tcut\n", "cuts of c0123456789ab"),
        ("1\t2\tbonsoir\n", "says `bonsoir`"),
        ("1\t2\t\n", "no text"),
        ("1\t2\tcut\n3\t4\tkeep\n", "both kinds"),
        ("11\t12\tcut\n", "no part of this clip"),
        ("1\tnan\tcut\n", "no part of this clip"),
        ("0\t10\tcut\n", "keeps nothing"),
        ("WEBVTT\n\n00:01.000 --> 00:02.000\ncut\n", "Line 1"),
        ("", "empty"),
        (" " * 10_000_001, "over 10 MB"),
    ):
        assert cause in bring_back(data, status=1)
    assert not stored_verdicts(root)


@given(st.sampled_from([write_textgrid, write_audacity]), st.sets(st.integers(0, 10**8), min_size=2, max_size=8))
def test_every_edge_comes_back_to_the_sample(tmp_path_factory, write, edges):
    cuts = list(zip(sorted(edges)[::2], sorted(edges)[1::2], strict=False))
    path = tmp_path_factory.getbasetemp() / "round-trip"
    write(path, LabelFile([Interval(*in_seconds(cut), "cut") for cut in cuts], "cuts", 10**8 / RATE))
    assert [in_samples(label[:2]) for label in read_labels(path).labels] == cuts


@given(st.sampled_from(["long.TextGrid", "short.TextGrid"]), st.data())
def test_a_damaged_textgrid_is_read_or_refused(tmp_path_factory, name, data):
    lines = (HERE / name).read_text("utf-16").splitlines()
    lines[data.draw(st.integers(2, len(lines) - 1))] = data.draw(st.sampled_from(["", '"', "x = y", "-1", "{}"]))
    (path := tmp_path_factory.getbasetemp() / "damaged").write_text("\n".join(lines), "utf-8")
    try:
        assert read_labels(path).seconds is not None
    except CuratorError as error:
        assert error.hint
