import io
import zipfile
from contextlib import suppress
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from scoring.errors import InputError
from scoring.formats.edits import read_edits
from scoring.formats.item_file import ItemFile, item_to_bytes
from scoring.formats.items import read_items
from scoring.formats.pairs import read_pairs
from scoring.formats.pasted import pasted_table
from scoring.formats.responses import read_responses
from scoring.formats.rubrics import read_rubric_document, split_rubric
from scoring.formats.table_files import read_table
from scoring.formats.tables import Table
from scoring.formats.writing import write_table
from scoring.items import Item, Scale
from tests.scoring.formats import samples
from tests.scoring.formats.test_rubrics import word_file

quick = settings(max_examples=60)

AWKWARD = [
    *"\"',;|\t\r\n =+-@<>&\\",
    "_x000D_",
    "NA",
    "1.10",
    "007",
    "<br>",
    "&amp;",
    "\ufeff",
    "\x0b",
    "é",
    '="1"',
]
# No database holds NUL.
any_text = st.lists(st.sampled_from(AWKWARD) | st.text(st.characters(codec="utf-8", min_codepoint=1))).map(
    "".join
)


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("files")


@quick
@given(st.lists(any_text, min_size=1, max_size=4), st.sampled_from(["csv", "tsv", "xlsx"]))
def test_any_text_survives_being_written_and_read(folder, texts, suffix):
    rows = [[f"r{number}", text] for number, text in enumerate(texts)]
    write_table(folder / f"out.{suffix}", Table("x", ["id", "response"], rows))
    assert read_table(folder / f"out.{suffix}").rows == rows


SOUND = [
    samples.CANVAS, samples.GOOGLE, samples.MICROSOFT, samples.MOODLE_RESPONSES, samples.WIDE, word_file(),
    samples.zipped({"a.csv": samples.MOODLE_RESPONSES, "b.csv": samples.MOODLE_GRADES}),
    b"item,source,response,rubric,min_score,max_score,step,word,alternative,decision\na,b,c,d,0,3,1,e,f,accept\n",
    item_to_bytes(ItemFile(item=Item(id="ice", scale=Scale(0, 2)))),
    *((Path(__file__).parent / name).read_bytes() for name in ("responses.xls", "puddles.pdf")),
]  # fmt: skip


@st.composite
def spoilt(draw, data):
    """A file with a few stretches replaced, perhaps inside a zip's member so that checksums hold."""
    if data.startswith(b"PK") and draw(st.booleans()):
        archive = zipfile.ZipFile(io.BytesIO(data))
        members = {name: archive.read(name) for name in archive.namelist()}
        name = draw(st.sampled_from(sorted(members)))
        return samples.zipped(members | {name: draw(spoilt(members[name]))})
    for _ in range(draw(st.integers(1, 4))):
        start = draw(st.integers(0, len(data)))
        patch = draw(
            st.binary(max_size=4)
            | st.sampled_from([b"\xff\xff\xff\x7f", b"9999999", b"-", b'"', b",", b"\n"])
        )
        data = data[:start] + patch + data[start + draw(st.sampled_from([0, len(patch), 40])) :]
    return data


@quick
@given(st.binary() | st.sampled_from(SOUND).flatmap(spoilt))
def test_any_bytes_give_a_result_or_a_clear_error(folder, data):
    (folder / "in").write_bytes(data)
    for read in (
        read_responses,
        read_items,
        read_pairs,
        read_edits,
        lambda _: read_rubric_document(data, "in"),
    ):
        try:
            read(folder / "in")
        except InputError as error:
            assert "\n" not in str(error)  # noqa: PT017  A result is as good as an error.


@quick
@given(
    st.lists(
        any_text | st.sampled_from(["Rubric", "Prompt: ", "Passage", "2 points", "Why?", "\n", "# "])
    ).map("".join)
)
def test_any_pasted_text_gives_a_result_or_a_clear_error(text):
    assert len(split_rubric(text).rubric) <= 3 * len(text)
    with suppress(InputError):
        assert pasted_table(text).rows
