import csv
import json
import shutil

import pytest
from hypothesis import given
from hypothesis import strategies as st

from baseline.chunks import chunk_count
from curator.release.documents import markdown
from curator.text import sanitize
from tests.release.corpora import accept, cells_of, files_holding, manifest, rows_of
from tests.support import judge, put_clip

TITLE = '=HYPERLINK("x") <script>alert(1)</script> | [ASMR](y) *a* \\| &amp; 耳语\n\x1b[31m'


@pytest.fixture(scope="module")
def eventful(screened_template, curator, tmp_path_factory):
    root = shutil.copytree(screened_template, tmp_path_factory.mktemp("documents") / "project")
    url = "https://user:hunter2@example.org/a b|c>"
    accept(root, "-odd.wav", "en", "Odd", title=TITLE, creator="@everyone", url=url, license="CC-BY-3.0")
    rejected = put_clip(root, "rejected.wav", person="Rejected Speaker")
    for auditor in ("Quentin Auditor", "bea"):
        judge(root, rejected, auditor, "invalid", failed=("clean",), note="a private remark")
    heard = put_clip(root, "heard.wav", person="Odd")
    for auditor in ("ana", "bea"):
        judge(root, heard, auditor, heard=((0, 32_000),), seconds_taken=5.0)
    pending = put_clip(root, "pending.wav")
    curator("-C", root, "export", "before")
    judge(root, pending, "Newcomer", "invalid", failed=("single",))
    curator("-C", root, "export", "1.0")
    return root / "releases/1.0"


def test_the_datasheet_has_the_papers_tables_and_the_way_from_search_to_release(eventful):
    text = (eventful / "DATASHEET.md").read_text("utf-8")
    table = {row[0]: row[1:] for row in reversed(cells_of(text))}
    assert table["French (fr)"][:4] == ["4", f"{21.5**2 / (4**2 + 5**2 + 5.5**2 + 7**2):.1f}", "4", "0:21"]
    lengths = [round(row["seconds"] * 16_000) for row in manifest(eventful) if row["split"] == "train"]
    assert table["train"][-3:] == [str(sum(chunk_count(n, size) for n in lengths)) for size in (8000, 16_000, 32_000)]
    assert (table["Found"], table["Not accepted"], table["Released"]) == (["12"], ["2"], ["10"])
    assert table["rejected on the criteria: clean"] == table["awaiting two verdicts"] == ["1"]
    assert table["the verdict"][:2] == ["11", "100%"]
    assert "2 of the 20 verdicts" in text
    assert "They cover 0:02 of the clips' 0:50" in text
    assert "Version before had 0:49" in text
    assert "French (fr)" in (eventful / "datasheet.svg").read_text("utf-8")


def test_a_release_holds_no_auditor_note_path_password_or_first_verdict(eventful):
    for secret in ("Quentin", "Newcomer", "private remark", "Rejected Speaker", "hunter2", str(eventful.parents[2])):
        assert not files_holding(eventful, secret.encode())
    before, after = (json.loads((eventful.with_name(name) / "release.json").read_text()) for name in ("before", "1.0"))
    assert before["history"] | {"changes": None} == after["history"] | {"changes": None}


def test_attribution_is_complete_and_other_peoples_text_stays_text(eventful):
    row = rows_of(eventful, "-odd.wav")[0]
    assert row["title"] == TITLE
    credit = next(cells for cells in cells_of((eventful / "ATTRIBUTION.md").read_text("utf-8")) if row["clip"] in cells)
    assert credit[1:4] == [sanitize(TITLE), "@everyone", "https://example.org/a b|c>"]
    assert credit[4:6] == ["CC-BY-3.0", "https://creativecommons.org/licenses/by/3.0/"]
    assert credit[6].endswith("16 kHz mono 16-bit WAV; kept 0.0 to 3.0 s")
    with (eventful / "attribution.csv").open(encoding="utf-8-sig", newline="") as stream:
        line = next(line for line in csv.DictReader(stream) if line["clip"] == row["clip"])
    assert (line["title"], line["creator"]) == (f"'{sanitize(TITLE)}", "'@everyone")


@given(st.text("\\`*_[]()<>&|~$#+-!:/;\n aé1", max_size=20))
def test_any_text_reads_as_typed_in_a_markdown_table(text):
    assert cells_of(markdown.table([[text, "end"]], "a", "b")) == [[sanitize(text).strip(), "end"]]
