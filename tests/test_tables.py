import csv
import unicodedata

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from curator import tables
from curator.errors import CuratorError
from curator.tables import read_table, write_csv

CLEAN = "file,license,person\na.webm,CC0,Hélène\nb c.webm,CC BY 4.0,Zoë\n"
CELLS = [["a.webm", "CC0", "Hélène"], ["b c.webm", "CC BY 4.0", "Zoë"]]
QUICK = settings(max_examples=150, deadline=None, derandomize=True, suppress_health_check=list(HealthCheck))


@pytest.fixture
def read(tmp_path):
    def read(content):
        path = tmp_path / "clips.csv"
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return read_table(path, [("file", "url"), "license"], ["person"])

    return read


SAME = {
    "semicolons": CLEAN.replace(",", ";"),
    "tabs": CLEAN.replace(",", "\t"),
    "spaces": CLEAN.replace(",", " , "),
    "byte-order mark": CLEAN.encode("utf-8-sig"),
    "UTF-16": CLEAN.replace(",", "\t").encode("utf-16"),
    "Windows": CLEAN.replace("\n", "\r\n").encode("cp1252"),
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
        (CLEAN.encode("utf-16-le"), "NUL"),
        pytest.param("file,license\n" + "," * 200_000, "a line of over", id="endless line"),
    ],
)
def test_a_bad_table_is_refused_with_its_cause(read, content, message):
    with pytest.raises(CuratorError, match=message):
        read(content)


@pytest.mark.parametrize(
    ("encoding", "name"),
    [("cp1251", "Оля"), ("cp932", "山田花子"), ("gbk", "王芳"), ("cp949", "민지"), ("mac_roman", "José")],
)
def test_a_name_in_another_code_page_is_refused_rather_than_garbled(read, encoding, name):
    with pytest.raises(CuratorError, match="CSV UTF-8"):
        read(f"file,license,person\na,CC0,{name}\n".encode(encoding))


def test_a_misspelt_optional_column_is_pointed_out(read, capsys):
    read("file,license,persn\na,CC0,Ana\n")
    assert "Did you mean `person`?" in capsys.readouterr().err


def test_a_table_past_the_limits_is_refused(read, tmp_path):
    with pytest.raises(CuratorError, match="over the limit"):
        read("file,license\n" + "\n" * tables.MAX_ROWS)
    with (tmp_path / "huge.csv").open("wb") as sparse:
        sparse.truncate(10**10)
    with pytest.raises(CuratorError, match="over the limit"):
        read_table(tmp_path / "huge.csv", ["file"])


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
    assert [row["title"] for row in read_table(tmp_path / "t.csv", ["clip", "title"])] == titles


@QUICK
@given(st.lists(st.binary(max_size=4) | st.sampled_from([b"file", b"license", b",", b";", b'"', b"\n", b"\r"])))
def test_any_bytes_give_rows_or_a_message(read, pieces):
    for start in (b"", b"file,license\n"):
        try:
            assert all(row.line > 1 for row in read(start + b"".join(pieces)))
        except CuratorError as error:
            assert error.hint
