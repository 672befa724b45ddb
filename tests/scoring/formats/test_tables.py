import io
import zipfile
from datetime import date
from pathlib import Path

import openpyxl
import pytest

from scoring.errors import InputError
from scoring.formats import table_files
from scoring.formats.cells import parse_score
from scoring.formats.edits import read_edits
from scoring.formats.item_file import ItemFile, item_from_bytes, item_to_bytes
from scoring.formats.items import read_items
from scoring.formats.pairs import read_pairs
from scoring.formats.responses import read_response_file, read_responses
from scoring.formats.table_files import read_tables
from scoring.formats.tables import Table
from scoring.formats.writing import write_table
from scoring.items import Item, Response, Scale
from scoring.patterns.edits import DecideAlternative
from tests.scoring.formats.samples import as_csv, as_xlsx, zipped

ITEM = Item(id="ice", scale=Scale(0, 3, 0.5), rubric="It is less dense.")
ROWS = [
    ["id", "item", "response", "score"],
    ["007", "ice", "It’s 6º C, so\n“cold”; a < b", "1.5"],
    ["008", "ice", "NA", ""],
]
CLEAN = [
    Response(id="007", item="ice", text=ROWS[1][2], score=1.5),
    Response(id="008", item="ice", text="NA"),
]


def workbook(sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    file = io.BytesIO()
    book.save(file)
    return file.getvalue()


def ods(rows):
    def cell(text):
        lines = "".join(f"<text:p>{line.replace('<', '&lt;')}</text:p>" for line in text.split("\n"))
        return f'<table:table-cell office:value-type="string">{lines}</table:table-cell>'

    spaces = " ".join(
        f'xmlns:{name}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"'
        for name in ("office", "table", "text")
    )
    body = "".join(f"<table:table-row>{''.join(map(cell, row))}</table:table-row>" for row in rows)
    return zipped({
        "mimetype": "application/vnd.oasis.opendocument.spreadsheet",
        "META-INF/manifest.xml": "<manifest/>",
        "content.xml": f"<office:document-content {spaces}><office:body><office:spreadsheet>"
        f'<table:table table:name="One">{body}</table:table></office:spreadsheet></office:body>'
        "</office:document-content>",
    })  # fmt: skip


@pytest.fixture
def saved(tmp_path):
    def save(data, name="file.csv"):
        (tmp_path / name).write_bytes(data)
        return tmp_path / name

    return save


SAVED_WAYS = {
    "commas": as_csv(ROWS),
    "semicolons and a decimal comma": as_csv(ROWS, ";").replace(b"1.5", b"1,5"),
    "tabs in UTF-16": as_csv(ROWS, "\t", "utf-16"),
    "Windows-1252": as_csv(ROWS, encoding="cp1252"),
    "a byte-order mark and a sep line": b"\xef\xbb\xbfsep=|\r\n" + as_csv(ROWS, "|"),
    "other headings": as_csv([[" Response ID", "ITEM ", "Student_Answer", "Points"], *ROWS[1:]]),
    "a title, empty rows and a margin": as_csv(
        [["Year 8", "March"], [], *([["", *row, ""] for row in ROWS]), ["", ""]]
    ),
    "a repeated header and a total": as_csv([*ROWS[:2], ROWS[0], ROWS[2], ["Total", "", "", "1.5"]]),
    "a score out of the maximum": as_csv(ROWS).replace(b"1.5", b"1.5 / 3"),
    "another case of the item": as_csv(ROWS).replace(b",ice,", b",Ice ,"),
    "no item column": as_csv([[row[0], *row[2:]] for row in ROWS]),
    "xlsx": as_xlsx(ROWS),
    "ods": ods(ROWS),
    "xls": (Path(__file__).parent / "responses.xls").read_bytes(),
    "a zip": zipped({"folder/file.csv": as_csv(ROWS)}),
    "notes on the first sheet": workbook({"Notes": [["Marked in March"]], "Empty": [], "Data": ROWS}),
    "a sheet for each class": workbook({"8A": ROWS[:2], "8B": [ROWS[0], ROWS[2]]}),
}


@pytest.mark.parametrize("way", SAVED_WAYS)
def test_a_file_as_people_save_it_gives_the_clean_result(saved, way):
    assert read_responses(saved(SAVED_WAYS[way]), [ITEM]) == CLEAN


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (b"", "is empty"),
        (
            b"Title\n\nid,item,response,score\n1,ice,x,4\n",
            "row 4, column 'score': The score is 4, but item 'ice' is scored 0-3",
        ),
        (b"id,item,response,score\n1,ice,x,1/2\n", "1 out of 2, but"),
        (b"id,item,response,score\n1,ice,x,good\n2,ice,x,50%\n", "'good' is not a score.*1 more problem"),
        (b"id,item,response,score\n1,ice,it melts, slowly,1\n", "row 2: It has 5 cells under 4 headings"),
        (b'id,item,response\n1,ice,"it melts\n2,ice,no\n', "row 2: a quotation mark is not closed"),
        (b"id,item,response\n1,salt,x\n", "There is no item 'salt'"),
        (b"id,item,score\n1,ice,1\n", "no column headed 'response'"),
        (workbook({"A": [ROWS[0], ["1", "ice", "x", date(2026, 2, 3)]]}), "is a date"),
        (workbook({"A": ROWS, "B": [["answer", "mark"], ["x", 1]]}), "could both be meant"),
        (workbook({"A": [["response"], ["#NAME?"]]}), "took this response for a formula"),
        (b"%PDF-1.7", "is not a table"),
        (b"PK\x03\x04 cut short", "damaged"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_file_is_refused_with_its_cause(saved, data, message):
    with pytest.raises(InputError, match=message):
        read_responses(saved(data), [ITEM])


def test_a_packed_file_past_the_limit_is_refused_unread():
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w") as archive:
        archive.writestr("xl/workbook.xml", "")
        archive.infolist()[0].file_size = 10**9
    with pytest.raises(InputError, match="Unpacked, big holds more than 400 MB"):
        read_tables(file.getvalue(), "big")


def test_a_stray_cell_far_away_is_refused_with_advice():
    cells = '<c r="A1"><v>1</v></c><c r="CA1000000"><v>1</v></c>'
    sheet = f"<worksheet><sheetData><row>{cells}</row></sheetData></worksheet>"
    archive = zipfile.ZipFile(io.BytesIO(as_xlsx([])))
    data = zipped(
        {name: archive.read(name) for name in archive.namelist()} | {"xl/worksheets/sheet1.xml": sheet}
    )
    with pytest.raises(InputError, match="stray cell"):
        read_tables(data, "stray")


def test_too_many_rows_are_refused(monkeypatch):
    monkeypatch.setattr(table_files, "MAX_ROWS", 2)
    assert len(read_tables(b"response\na\nb\n", "x")[0].rows) == 2
    with pytest.raises(InputError, match="more than 2 rows"):
        read_tables(b"response\na\nb\nc\n", "x")


def test_an_overlong_response_does_not_sink_its_file(saved):
    data = as_csv([["response"], ["long " * 100_000], ["short"]])
    assert [len(response.text) for response in read_responses(saved(data), [ITEM])] == [499_999, 5]


def test_scores_can_be_read_without_their_texts(saved):
    file = read_response_file(saved(b"item,score,machine_score\nice,1,2\nice,0,0\n"), texts=False)
    assert ([response.score for response in file.responses], file.results("machine_score")) == (
        [1, 0],
        [2, 0],
    )


def test_repeated_ids_are_told_apart(saved):
    data = b"id,response\na,x\na,y\na (2),z\n"
    assert [response.id for response in read_responses(saved(data))] == ["a", "a (2)", "a (2) (2)"]


@pytest.mark.parametrize(
    ("cell", "score"),
    [
        ("2/3", 2),
        ("1,5", 1.5),
        (" 2 pts", 2),
        ("1½", 1.5),
        ("−1", -1),
        ("0", 0),
        ("-- / 2", None),
        ("-", None),
        ("N/A", None),
    ],
)
def test_scores(cell, score):
    assert parse_score(cell) == score


def test_items_take_defaults_and_name_their_faults(saved):
    assert read_items(saved(b"Item;Model answer;Max score\nice;It is less dense.;3\n")) == [
        Item(id="ice", scale=Scale(0, 3), rubric="It is less dense.")
    ]
    with pytest.raises(InputError, match="row 3, column 'item': An earlier row is also named 'ICE'"):
        read_items(saved(b"item,rubric,max_score\nice,a,3\nICE,b,3\n"))


def test_pairs_under_the_papers_headings(saved):
    data = b"Clean_Target_Sentence,Clean_Utterance,Paraphrase_Quality\nIce floats.,It stays up.,4.5\n"
    (pair,) = read_pairs(saved(data)).pairs
    assert (pair.id, pair.source, pair.response, pair.score) == ("1", "Ice floats.", "It stays up.", 4.5)


def test_edits_come_from_a_table_or_an_exported_item(saved):
    edits = (DecideAlternative(word="dense", alternative="packed", decision="accept"),)
    assert read_edits(saved(b"item,word,alternative,decision\nice,dense,packed,Accept\n")) == {"ice": edits}
    assert read_edits(saved(item_to_bytes(ItemFile(item=ITEM, edits=edits)))) == {"ice": edits}


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (b'{"format": "rubricate-item", "version": 2}', "newer Rubricate"),
        (b'{"item": {}}', "not an item that Rubricate exported"),
        (b'{"format": "rubricate-item"}', "damaged"),
    ],
)
def test_an_item_file_says_why_it_does_not_open(data, message):
    with pytest.raises(InputError, match=message):
        item_from_bytes(data)


def test_a_spreadsheet_gets_text_as_text_and_scores_as_numbers(tmp_path):
    table = Table("x", ["id", "response"], [["007", "=1+1"]]).with_columns({"machine_score": [-1.5]})
    write_table(tmp_path / "out.xlsx", table)
    write_table(tmp_path / "out.csv", table)
    cells = openpyxl.load_workbook(tmp_path / "out.xlsx").active[2]
    assert [(cell.value, cell.data_type) for cell in cells] == [("007", "s"), ("=1+1", "s"), (-1.5, "n")]
    assert (tmp_path / "out.csv").read_text().splitlines()[1] == "007,'=1+1,-1.5"


def test_an_earlier_exports_columns_are_replaced_and_the_users_own_are_kept():
    once = Table("x", ["confidence"], [["sure"]]).with_columns({"confidence": [0.5], "flags": [""]})
    twice = once.with_columns({"confidence": [0.9], "flags": ["blank"]})
    assert twice.header == ["confidence (original)", "confidence", "flags"]
    assert twice.rows == [["sure", "0.9", "blank"]]


@pytest.mark.parametrize(
    ("data", "texts"),
    [
        (b"What starts a reflex?\npain\nstimulus\na nerve\n", ["pain", "stimulus", "a nerve"]),
        (b"Who,Why does it float?\ns1,It is light\nMax,\ns3,It is cold\n", ["It is light", "", "It is cold"]),
        (b"item,response,score\nmean,4,1\nmean,4.5,0\n", ["4", "4.5"]),
    ],
)
def test_a_cell_that_reads_like_a_heading_or_a_total_loses_no_row(saved, data, texts):
    assert [response.text for response in read_responses(saved(data))] == texts


@pytest.mark.parametrize(
    ("value", "style", "cell"),
    [
        (7, "000", "007"),
        (1234, "000", "1234"),
        (7, "General", "7"),
        (2, "0.00", "2"),
        (7.5, "000", "7.5"),
        (70012, "000\\-000", "070-012"),
        (7, '"S"0000', "S0007"),
        (0.5, "0%", "50%"),
        (0.125, "0%", "12.5%"),
        ("seven", "000", "seven"),
    ],
)
def test_a_workbooks_number_keeps_the_zeros_and_the_percent_sign_that_it_shows(value, style, cell):
    book, file = openpyxl.Workbook(), io.BytesIO()
    book.active.append(["Notes"])
    sheet = book.create_sheet("R&D")
    sheet["AB3"], sheet["AC3"], sheet["AB4"], sheet["AC4"] = "id", "score", value, 1
    sheet["AB4"].number_format = style
    book.save(file)
    assert read_tables(file.getvalue(), "x")[1].rows == [[cell, "1"]]


@pytest.mark.parametrize(
    ("filler", "count", "message"),
    [
        (b"\n", 3_000_001, "3,000,000 lines"),
        (b",", 20_000_001, "20,000,000 cells"),
        (b",", 20_000, "columns"),
    ],
)
def test_a_file_of_little_but_empty_lines_or_cells_is_refused(filler, count, message):
    with pytest.raises(InputError, match=message):
        read_tables(b"id,response\n1,a" + filler * count + b"2,b\n", "in.csv")


def test_empty_rows_at_the_end_count_against_no_limit():
    assert read_tables(b"id,response\n1,\n" + b",\n" * 3_000_001, "in.csv")[0].rows == [["1", ""]]
