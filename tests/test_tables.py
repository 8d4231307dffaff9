import csv
import io
import unicodedata
from datetime import date

import openpyxl
import pandas as pd
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from curator.errors import CuratorError
from curator.tables import limits, read_table, write_csv

CLEAN = "file,license,person\na.webm,CC0,Hélène\nb c.webm,CC BY 4.0,Zoë\n"
CELLS = [["a.webm", "CC0", "Hélène"], ["b c.webm", "CC BY 4.0", "Zoë"]]
QUICK = settings(max_examples=150, deadline=None, derandomize=True, suppress_health_check=list(HealthCheck))


@pytest.fixture
def notes():
    return []


@pytest.fixture
def read(tmp_path, notes):
    def read(content, name="clips.csv", encoding=None):
        path = tmp_path / name
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return read_table(path, [("file", "url"), "license"], ["person"], encoding=encoding, note=notes.append)

    return read


SAME = {
    "semicolons": CLEAN.replace(",", ";"),
    "tabs": CLEAN.replace(",", "\t"),
    "spaces": CLEAN.replace(",", " , "),
    "byte-order mark": CLEAN.encode("utf-8-sig"),
    "UTF-16": CLEAN.replace(",", "\t").encode("utf-16"),
    "Windows": CLEAN.replace("\n", "\r\n"),
    "UTF-32": CLEAN.encode("utf-32"),
    "quoted TSV": "".join('"' + line.replace(",", '"\t"') + '"\n' for line in CLEAN.splitlines()),
    "old Mac line ends": CLEAN.replace("\n", "\r"),
    "decomposed accents": unicodedata.normalize("NFD", CLEAN),
    "title": f'"Best" clips; spring, 2026\n\n# exported today\n{CLEAN}',
    "separator line": "sep=;\n" + CLEAN.replace(",", ";"),
    "empty rows": CLEAN.replace("\nb", "\n\n,,\n  \nb") + ",,\n",
    "trailing separator": CLEAN.replace("\n", ",\n"),
    "other headings": CLEAN.replace("file,license,person", "File Name,LICENCE ,Speaker"),
    "heading on two lines": CLEAN.replace("file,", '"File\nname",'),
    "two tables joined": CLEAN.replace("\nb", "\nfile,license,person\nb"),
    "code fence": f"```csv\n{CLEAN}```\n",
    "own name beats synonym": "speaker,file,license,person\nx,a.webm,CC0,Hélène\ny,b c.webm,CC BY 4.0,Zoë\n",
}


@pytest.mark.parametrize("variant", SAME)
def test_a_table_as_people_save_it_reads_like_a_clean_one(read, variant):
    assert [[row["file"], row["license"], row["person"]] for row in read(SAME[variant])] == CELLS


def test_rows_know_the_line_they_start_on(read):
    rows = read('My clips\n\nfile,license,person\na,CC0,"two\nlines"\n\nb,CC0\n')
    assert [(row.line, row["person"]) for row in rows] == [(4, "two\nlines"), (7, "")]
    assert "clips.csv, line 7: no good" in str(rows[1].error("no good"))


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "is empty"),
        ("file,license\n", "no rows"),
        ("file,lisense\na,b\n", "no `license` column; line 1 has `file`, `lisense`"),
        ("a.webm,CC0\n", "no `file` or `url` column"),
        ("file,license,License\na,b,c\n", "could each be the `license` column"),
        ("file,license\na,CC0\nsleep, tapping.webm,CC0\n", "line 3: it has more cells"),
        ('file,license\na,"CC0\nb,CC0\n', "line 2: its cells cannot be told apart"),
        (CLEAN + "\0", "NUL"),
        pytest.param("file,license\n" + "," * 200_000, "a line of over", id="endless line"),
    ],
)
def test_a_bad_table_is_refused_with_its_cause(read, content, message):
    with pytest.raises(CuratorError, match=message):
        read(content)


@pytest.mark.parametrize(
    ("encoding", "name"),
    [("cp1252", "Hélène"), ("cp1250", "Dvořák"), ("cp1251", "Оля"), ("cp932", "山田"), ("cp949", "민지")],
)
def test_a_code_page_is_read_when_it_is_named_and_never_guessed(read, encoding, name):
    content = f"file,license,person\na,CC0,{name}\n".encode(encoding)
    with pytest.raises(CuratorError, match=r"line 2: it is not Unicode.*CSV UTF-8.*--encoding"):
        read(content)
    assert read(content, encoding=encoding)[0]["person"] == name


@pytest.mark.parametrize(("encoding", "cause"), [("klingon", "no text encoding"), ("ascii", "not ascii text")])
def test_a_wrong_encoding_is_named(read, encoding, cause):
    with pytest.raises(CuratorError, match=cause):
        read(CLEAN, encoding=encoding)


@pytest.mark.parametrize(
    "people", [['"Lie still', "the lamp is low", 'and rest."', "good night"], ['"Rain" for sleep', '"Ana"'], ['"', '"']]
)
def test_quotation_marks_in_a_plain_tsv_are_letters(read, people):
    rows = read("file\tlicense\tperson\n" + "".join(f"{n}.wav\tCC0\t{name}\n" for n, name in enumerate(people)))
    assert [row["person"] for row in rows] == people


def test_quotation_marks_in_neighbouring_cells_of_a_plain_tsv_do_not_join_them(read):
    (row,) = read('file\tlicense\tperson\n"a.wav\tCC0\t12"\n')
    assert list(row.cells.values()) == ['"a.wav', "CC0", '12"']


def test_a_spreadsheets_tsv_keeps_its_quoting(read):
    people = ['The "Rain" Lady', "two\nlines", "Lee, Ana", "a\ttab"]
    table = pd.DataFrame({"file": "a.wav", "license": "CC0", "person": people})
    assert [row["person"] for row in read(table.to_csv(sep="\t", index=False))] == people


def test_columns_that_hold_something_and_are_not_read_are_named(read, notes):
    read(",file,license,persn,mood,spare\n0,a,CC0,Ana,calm,\n")
    assert "passing over column 1 (no heading), `persn` (Did you mean `person`?), `mood`." in notes.pop()
    read(CLEAN)
    assert not notes


def workbook(suffix, **sheets):
    stream = io.BytesIO()
    with pd.ExcelWriter(stream, engine={"xlsx": "openpyxl", "ods": "odf"}[suffix]) as book:
        for name, rows in sheets.items():
            pd.DataFrame(rows, dtype=object).to_excel(book, sheet_name=name, header=False, index=False, startrow=1)
    return stream.getvalue(), f"clips.{suffix}"


@pytest.mark.parametrize("suffix", ["xlsx", "ods"])
def test_a_workbook_reads_like_a_text_table(read, notes, suffix):
    header = ["File name", "Licence", "Speaker"]
    clips = [["My clips", "", ""], header, *CELLS, [""] * 3, ["c.webm", date(2027, 1, 5), 12]]
    rows = read(*workbook(suffix, About=[["Made in spring"]], Clips=clips))
    assert [list(row.cells.values()) for row in rows] == [*CELLS, ["c.webm", "2027-01-05", "12"]]
    assert [row.line for row in rows] == [4, 5, 7]
    assert "reading the sheet `Clips`, and passing over `About`" in notes[0]
    with pytest.raises(CuratorError, match=r"several sheets .* `Ana`, `Ben`"):
        read(*workbook(suffix, Ana=clips, Ben=clips))
    with pytest.raises(CuratorError, match="cannot be read as a workbook"):
        read(workbook(suffix, Clips=clips)[0][:-200], f"cut.{suffix}")


def test_a_sheet_with_only_a_header_is_no_rival_and_long_numbers_keep_their_digits(read):
    header = ["file", "license", "person"]
    (row,) = read(*workbook("xlsx", Template=[header], Clips=[header, ["a.wav", "CC0", 1234567890123456]]))
    assert row["person"] == "1234567890123456"


def test_a_cell_merged_across_rows_is_never_read_as_empty(read):
    book = openpyxl.Workbook()
    for row in ["My clips"], ["file", "license", "person"], ["a", "CC0", "Ana"], ["b", "CC0"], ["c", "CC0"]:
        book.active.append(row)
    for cells in "A1:C1", "C3:C4", "F5:G9":
        book.active.merge_cells(cells)
    book.save(stream := io.BytesIO())
    assert [row["person"] for row in read(stream.getvalue(), "clips.xlsx")] == ["Ana", "Ana", ""]

    index = pd.MultiIndex.from_product([["Ana"], ["a", "b"]], names=["person", "file"])
    pd.DataFrame({"license": "CC0"}, index).to_excel(stream := io.BytesIO(), engine="odf")
    with pytest.raises(CuratorError, match="merged across rows"):
        read(stream.getvalue(), "clips.ods")


def test_what_r_writes_for_an_empty_cell_is_empty(read):
    rows = read('"file","license","person"\n"a","CC0",NA\n"b","CC0",NaN\n"c","CC0","Na"\n')
    assert [row["person"] for row in rows] == ["", "", "Na"]


def test_a_table_past_the_limits_is_refused(read, tmp_path):
    with pytest.raises(CuratorError, match="over the limit"):
        read("file,license\n" + "\n" * limits.MAX_ROWS)
    with (tmp_path / "huge.csv").open("wb") as sparse:
        sparse.truncate(10**10)
    with pytest.raises(CuratorError, match="over the limit"):
        read_table(tmp_path / "huge.csv", ["file"], note=print)


def test_formulas_are_written_as_text_and_numbers_as_numbers(tmp_path):
    write_csv(tmp_path / "t.csv", ["a"], [["=1+1"], ["-o9xKq3LmZ0"], ["\t@x"], ["+1"], [-1.5], ["it's"]])
    with (tmp_path / "t.csv").open(newline="") as stream:
        assert [cell for (cell,) in csv.reader(stream)] == [
            "a",
            "'=1+1",
            "'-o9xKq3LmZ0",
            "'\t@x",
            "'+1",
            "-1.5",
            "it's",
        ]


@QUICK
@given(st.lists(st.text("=+-@'\",;|\t\n aé耳😴", min_size=1).map(str.strip).filter(bool), min_size=1), st.booleans())
def test_what_is_written_reads_back_unchanged(tmp_path, titles, bom):
    write_csv(tmp_path / "t.csv", ["clip", "title"], enumerate(titles), bom)
    assert [row["title"] for row in read_table(tmp_path / "t.csv", ["clip", "title"], note=print)] == titles


@QUICK
@given(st.lists(st.binary(max_size=4) | st.sampled_from([b"file", b"license", b",", b";", b'"', b"\n", b"\r"])))
def test_any_bytes_give_rows_or_a_message(read, pieces):
    for start in (b"", b"file,license\n"):
        try:
            assert all(row.line > 1 for row in read(start + b"".join(pieces)))
        except CuratorError as error:
            assert error.hint
