import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse

from authoring.models import Import, Item
from scoring.formats.item_file import ItemFile, item_to_bytes
from scoring.items import Item as Value
from scoring.items import Scale
from scoring.patterns.edits import DecideAlternative
from tests.scoring.formats.test_rubrics import ASK, word_file


@pytest.fixture
def send(client_as, project):
    def post(name=None, data=b"", **fields):
        file = {"file": SimpleUploadedFile(name, data)} if name else {}
        return client_as("developer").post(reverse("item_new", args=[project.pk]), file | fields, follow=True)

    return post


def confirm(reply, **changes):
    form = reply.context["form"]
    values = {field.name: "" if field.value() is None else field.value() for field in form}
    return reply.client.post(reply.redirect_chain[-1][0], values | changes, follow=True)


def test_a_document_is_confirmed_and_its_picture_is_kept_and_shown(send):
    read = send("puddles.docx", word_file())
    assert ("data:image/png" in read.text, Item.objects.exists()) == (True, False)
    page = confirm(read, name="Mine")
    item = Item.objects.get()
    assert (item.name, item.prompt.split("\n")[0], item.scale) == ("Mine", ASK, Scale(0, 2))
    url = item.pictures.get().get_absolute_url()
    assert url in page.text
    assert b"".join(page.client.get(url)).startswith(b"\x89PNG")
    assert not Import.objects.exists()


def test_pasted_text_without_a_scale_asks_for_one(send):
    read = send(text=f"{ASK}\nModel answer: It evaporated.")
    assert "does not say what the highest score is" in read.text
    assert "max_score" in confirm(read).context["form"].errors
    confirm(read, max_score="1")
    assert Item.objects.get().rubric == "Model answer: It evaporated."


def test_a_paraphrase_item_needs_its_source(send):
    read = send(text="Question: Put this in your own words.")
    assert "stimulus" in confirm(read, kind="paraphrase", max_score="6").context["form"].errors
    confirm(read, kind="paraphrase", max_score="6", stimulus="Ice floats.")
    assert Item.objects.get().kind == "paraphrase"


def test_an_exported_item_arrives_with_its_edits(send):
    value = Value(id="ice", scale=Scale(0, 1), rubric="Ice is less dense than water.")
    edit = DecideAlternative(word="dense", alternative="packed", decision="accept")
    send("ice.json", item_to_bytes(ItemFile(item=value, edits=(edit,))))
    assert Item.objects.get(name="ice").edits.get().data["alternative"] == "packed"


def test_a_table_leads_to_its_preview(send):
    assert "Import 2 items" in send("items.csv", b"item,rubric,max_score\na,x,1\nb,y,2\n").text


def test_a_damaged_file_says_so(send):
    reply = send("rubric.docx", word_file()[:500])
    assert (reply.status_code, "rubric.docx could not be read" in reply.text) == (400, True)
