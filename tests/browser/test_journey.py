"""From a fresh start to a kappa and the misscored responses, through a real worker."""

import re

import docx
from playwright.sync_api import expect

from authoring.services.demo import FOLDER, demo_items
from benchmarks.harness.site import Site


def create_the_admin(page, server):
    page.goto(server.printed(r"(http://\S+/join/\S+)"))
    page.get_by_label("Username").fill("admin")
    page.get_by_label("Password", exact=True).fill("puddles dry slowly")
    page.get_by_label("Password confirmation").fill("puddles dry slowly")
    page.get_by_role("button", name="Create account").click()


def write_rubric_document(path):
    item, document = demo_items()["condensation"], docx.Document()
    for heading, text in (("Prompt", item.prompt), ("Rubric", item.rubric)):
        document.add_heading(heading, 2)
        for line in text.splitlines():
            document.add_paragraph(line)
    document.save(path)
    return path


def test_from_a_rubric_to_a_kappa(open_page, tmp_path):
    with Site(tmp_path) as site:
        server = site.serve("start", "--demo")
        page = open_page(site.url)
        create_the_admin(page, server)
        expect(page.get_by_text("model-written and model-labelled")).to_be_visible()

        page.get_by_role("link", name="New project").click()
        page.get_by_label("Name").fill("Year 8")
        page.get_by_role("button", name="Create project").click()
        page.get_by_role("link", name="New item").click()
        page.get_by_label("Upload it").set_input_files(write_rubric_document(tmp_path / "cold can.docx"))
        page.get_by_role("button", name="Read it").click()
        expect(page.get_by_label("Highest score")).to_have_value("3")
        page.get_by_role("button", name="Create the item").click()

        page.get_by_role("link", name="Upload responses").click()
        page.get_by_label("A file of responses").set_input_files(FOLDER / "responses.csv")
        page.get_by_role("button", name="Preview").click()
        page.get_by_role("radio", name="condensation").check()
        page.get_by_role("button", name="Import 150 responses").click()
        page.get_by_role("link", name="Go to").click()

        page.get_by_role("link", name="Scheme", exact=True).click()
        expect(page.locator("svg.graph").first).to_be_visible()
        expect(page.locator(".chip", has_text="vapor").first).to_be_visible()

        page.get_by_role("link", name="Overview").click()
        page.get_by_role("button", name="Train", exact=True).click()
        expect(page.get_by_role("region", name="Training")).to_be_visible()
        misscored = page.get_by_role("link", name="Open the misscored responses")
        expect(misscored).to_be_visible()
        assert float(re.search(r"QWK\D*?(0\.\d\d)", page.locator("dl.stats").first.inner_text())[1]) > 0.5

        misscored.click()
        expect(
            page.get_by_text(re.compile("Scored too (high|low)")).locator("visible=true").first
        ).to_be_visible()
        expect(page.locator("mark.found").first).to_be_visible()


def test_with_no_worker_the_page_says_so_and_the_run_can_be_cancelled(open_page, tmp_path):
    with Site(tmp_path) as site:
        server = site.serve("web", "--demo")
        page = open_page(site.url)
        create_the_admin(page, server)
        page.goto("/items/1/")
        page.get_by_role("button", name="Train", exact=True).click()
        expect(page.get_by_role("alert")).to_contain_text("No worker is running")

        page.get_by_role("button", name="Cancel").click()
        expect(page.get_by_text("Cancelled")).to_be_visible()
        page.get_by_role("button", name="Train again").click()
        expect(page.get_by_role("alert")).to_contain_text("No worker is running")
        site.launch("worker", RUBRICATE_ENCODER="off")
        expect(page.get_by_text("No worker is running")).to_have_count(0)
