import io
from pathlib import Path

import docx
import pytest
from PIL import Image
from pypdf import PdfWriter
from pypdf.generic import DecodedStreamObject, DictionaryObject, NameObject

from scoring.errors import InputError
from scoring.formats.rubrics import read_rubric_document, split_rubric
from scoring.items import Scale

ASK = "Explain why the puddle is gone by noon."
IDEAS = "- The sun heats the water.\n- The water evaporates."
STORY = "It rained all night. By morning a puddle lay in the yard."


@pytest.mark.parametrize(
    ("text", "title", "stimulus", "rubric"),
    [
        (f"Question: {ASK}\nKey ideas:\n{IDEAS}", "", "", f"Key ideas:\n{IDEAS}"),
        (
            f"# Puddles\n## Passage\n{STORY}\n## Prompt\n**{ASK}**\n## Rubric\n"
            "* The sun heats the water.\n• The water evaporates.",
            "Puddles",
            STORY,
            f"Rubric\n{IDEAS}",
        ),
        (f"{ASK}\n\n{IDEAS}", "", "", IDEAS),
        (f"Puddles\n{ASK}\nModel answer: It evaporated.", "Puddles", "", "Model answer: It evaporated."),
        (f"MARK SCHEME\n{IDEAS}\nQUESTION\n{ASK}", "", "", f"MARK SCHEME\n{IDEAS}"),
        (
            f"Subject: Science\nScoring: two raters\nPrompt—Puddles\n{ASK}\nRubric for Puddles\n{IDEAS}",
            "Puddles",
            "",
            f"Rubric for Puddles\n{IDEAS}",
        ),
        (f"Passage:\n{STORY}\n{ASK}\nAnswer key\n{IDEAS}", "", STORY, f"Answer key\n{IDEAS}"),
        (
            f"Q1. {ASK}\n2 points: both ideas\n1 point: one idea",
            "",
            "",
            "2 points: both ideas\n1 point: one idea",
        ),
        (
            f"{ASK}\nRubric\n| Score | Response |\n|---|---|\n| 2 | Both |",
            "",
            "",
            "Rubric\nScore | Response\n2 | Both",
        ),
    ],
)
def test_parts_are_found_by_their_labels_or_their_order(text, title, stimulus, rubric):
    read = split_rubric(text)
    assert (read.title, read.prompt.removeprefix("Q1. "), read.stimulus, read.rubric) == (
        title,
        ASK,
        stimulus,
        rubric,
    )


@pytest.mark.parametrize(
    ("rubric", "scale"),
    [
        ("Score 3\nAll\nScore 2\nMost\nScore 0\nNone", Scale(0, 3)),
        ("2 points: both\n1 point: one", Scale(0, 2)),
        ("4 | Full\n3 | Most\n2 | Some\n1 | Little", Scale(1, 4)),
        ("Full credit (2): both\nPartial credit (1): one\nNo credit (0): none", Scale(0, 2)),
        ("Criteria | 3 points | 2 points | 0 points\nContent | all | some | none", Scale(0, 3)),
        ("Scored on a scale of 1 to 6.", Scale(1, 6)),
        ("- heat (1 mark)\n- evaporation (1.5 marks)", Scale(0, 2.5, 0.5)),
        ("1 point for each idea, up to 3 points.", Scale(0, 3)),
        ("- heat (1)\n- air (1)\n- vapour (1)\nMax 2", Scale(0, 2)),
        ("- It boils at 100 degrees.\n- The range is 20-30 degrees.", None),
        ("1 point for each idea.\n- heat\n- evaporation", None),
    ],
)
def test_the_scale_is_read_only_where_it_is_said(rubric, scale):
    assert split_rubric(f"{ASK}\nRubric\n{rubric}").scale == scale


def test_a_passage_and_a_rubric_need_no_labels():
    read = split_rubric(f"Read the story.\n{STORY}\n{ASK}\nAward 1 mark for each. Did she say why?\n{IDEAS}")
    assert (read.prompt, read.stimulus) == (f"Read the story.\n{ASK}", STORY)
    assert read.rubric.startswith("Award")


def test_a_short_prompt_is_not_taken_for_a_title():
    read = split_rubric("Question 1. Boiling point of water\nAnswer: 100 degrees")
    assert (read.title, read.prompt, read.rubric) == ("", "Boiling point of water", "Answer: 100 degrees")


def word_file():
    document = docx.Document()
    document.add_heading("Prompt: Puddles", 2)
    document.add_paragraph(ASK).add_run(" Draw it.").font.strike = True
    table = document.add_table(2, 2)
    for cell, text in zip(table._cells, ("Time", "Depth", "9:00", "4 cm"), strict=True):
        cell.text = text
    tiff = io.BytesIO()
    Image.new("CMYK", (40, 20)).save(tiff, "TIFF")
    document.add_picture(tiff)
    document.add_heading("How it is scored: rubric (2 points)", 2)
    for idea in IDEAS.split("\n"):
        document.add_paragraph(idea[2:], "List Bullet")
    file = io.BytesIO()
    document.save(file)
    return file.getvalue()


@pytest.mark.parametrize("name", ["puddles.docx", "puddles.pdf"])
def test_a_document_keeps_its_lists_tables_and_pictures(name):
    data = word_file() if name.endswith("docx") else (Path(__file__).parent / name).read_bytes()
    read = read_rubric_document(data, name)
    assert (read.title, read.scale) == ("Puddles", Scale(0, 2))
    assert read.prompt.replace("\n\n", "\n") == f"{ASK}\nTime | Depth\n9:00 | 4 cm"
    assert read.rubric.replace("\n\n", "\n").endswith(IDEAS)
    assert [(Image.open(io.BytesIO(each.data)).format, each.width) for each in read.pictures] == [("PNG", 40)]


def test_a_scan_is_refused_with_advice():
    pdf, file = PdfWriter(), io.BytesIO()
    pdf.add_blank_page(200, 200)
    pdf.write(file)
    with pytest.raises(InputError, match="has no text"):
        read_rubric_document(file.getvalue(), "scan.pdf")


def test_a_raised_number_in_a_word_file_is_a_power():
    document, file = docx.Document(), io.BytesIO()
    paragraph = document.add_paragraph()
    for at, text in enumerate(["Answer: 10", "-1", "2", " on the 1", "st"]):
        paragraph.add_run(text).font.superscript = at in (1, 2, 4)
    document.save(file)
    assert read_rubric_document(file.getvalue(), "a.docx").rubric == "Answer: 10^-12 on the 1st"


def locked(pdf):
    pdf.encrypt("", "against editing", algorithm="AES-256")


def turned(pdf):
    for page in pdf.pages:
        page.rotate(270).transfer_rotation_to_content()
        page.rotate(90)


def placed(pdf):
    """As programs do that stamp, merge or resize pages."""
    for page in pdf.pages:
        form, content = DecodedStreamObject(), DecodedStreamObject()
        form.set_data(page.get_contents().get_data())
        parts = {"/Subtype": NameObject("/Form"), "/BBox": page.mediabox, "/Resources": page["/Resources"]}
        form.update({NameObject(key): part for key, part in parts.items()})
        forms = DictionaryObject({NameObject("/Page"): pdf._add_object(form)})
        page[NameObject("/Resources")] = DictionaryObject({NameObject("/XObject"): forms})
        content.set_data(b"/Page Do")
        page[NameObject("/Contents")] = pdf._add_object(content)


@pytest.mark.parametrize("change", [locked, turned, placed])
def test_a_pdf_that_opens_in_a_viewer_is_read(change):
    pdf, file = PdfWriter(clone_from=Path(__file__).parent / "puddles.pdf"), io.BytesIO()
    change(pdf)
    pdf.write(file)
    read = read_rubric_document(file.getvalue(), "a.pdf")
    assert (read.prompt.startswith(ASK), read.rubric.replace("\n\n", "\n").endswith(IDEAS)) == (True, True)


LONG_STORY = "\n".join([*[STORY] * 15, "“Where did it go?” she asked.", *[STORY] * 15])


@pytest.mark.parametrize(
    "heading",
    [
        "Reading for Detail Scoring Rubric",
        "Reading for Detail Scoring and Rubric—Mud",
        "Question 3: Mark scheme",
    ],
)
def test_a_heading_that_names_a_rubric_starts_it_whatever_its_first_word(heading):
    read = split_rubric(f"Prompt\n{ASK}\n{heading}\n{IDEAS}")
    assert (read.prompt, read.stimulus, read.rubric) == (ASK, "", f"{heading}\n{IDEAS}")


@pytest.mark.parametrize(
    "text",
    [
        f"Prompt\n{LONG_STORY}\n{ASK}\nRubric\n{IDEAS}",
        f"Prompt\n{ASK}\n{LONG_STORY}\nRubric\n{IDEAS}",
        f"Reading for Detail Scoring Rubric\n{LONG_STORY}\n{ASK}\nRubric\n{IDEAS}",
    ],
    ids=["before", "after", "under a title"],
)
def test_a_long_story_is_the_passage(text):
    read = split_rubric(text)
    assert (read.prompt, read.stimulus, read.rubric) == (ASK, LONG_STORY, f"Rubric\n{IDEAS}")
