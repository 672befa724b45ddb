import html

import pytest
from hypothesis import given
from hypothesis import strategies as st

from scoring.formats import PICTURE, plain_text
from scoring.formats.items import read_items
from scoring.formats.responses import read_responses
from tests.scoring.formats.samples import as_csv


@pytest.mark.parametrize(
    ("cell", "text"),
    [
        ("<p>CO<sub>2</sub> &amp; water</p><p dir='ltr'>10<sup>3</sup></p>", "CO2 & water\n10^3"),
        ("<div>one<br>two<br/></div>", "one\ntwo"),
        ("<ul>\n<li>one</li>\n<li><b>two</b></li>\n</ul>", "one\ntwo"),
        ("<table><tr><td>a</td><td>b</td></tr></table>", "a b"),
        ("<p>Use &lt;br&gt;</p>", "Use <br>"),
        ("<p>a < b, vector<int></p>", "a < b, vector<int>"),
        ("<p>hi<script>alert(1)</script><!-- note --></p>", "hi"),
        ("<p><br></p>", ""),
        ("<span>ice</span> <span>melts</span>", "ice melts"),
        ("<p>&nbsp;</p>", ""),
        ("x &lt; 4", "x < 4"),
        ("it&#39;s salt &amp; water", "it's salt & water"),
        ("<p>It <s>sinks</s> floats</p>", "It floats"),
        ("<del>mitosis</del> meiosis", "meiosis"),
        ('<p><span style="text-decoration: line-through;">7 <b>m</b></span>8</p>', "8"),
        ("2<sup>n+1</sup> and 10<sup>−3</sup>", "2^(n+1) and 10^-3"),
        ("x<sup>1/2</sup>, x<sup><i>n</i></sup>, 2<sup>3</sup>4", "x^(1/2), x^n, 2^3 4"),
        ("Na<sup>+</sup>, SO<sub>4</sub><sup>2-</sup>, Ca(OH)<sub>2</sub>", "Na+, SO4^2-, Ca(OH)2"),
        ("101<sub>2</sub>, log<sub>2</sub>8, a<sub>n-1</sub>", "101_2, log_2 8, a_(n-1)"),
        ("the 2<sup>nd</sup> is 5<sup>o</sup>C", "the 2nd is 5°C"),
        ('<p>10<span style="vertical-align: super">2</span></p>', "10^2"),
        ('<p>So <img class="equation_image" data-equation-content="x &lt; \\pi">.</p>', r"So \( x < \pi \)."),
        ('<img src="/equation_images/%255Cfrac%257B1%257D%257B2%257D?scale=1">', r"\( \frac{1}{2} \)"),
        ('<img alt="LaTeX: x>2" src="e.png" />', r"\( x>2 \)"),
        ('<p><img class="texrender" alt="a^2" src="/pix.php/1.png"></p>', r"\( a^2 \)"),
        ('<math><mi>y</mi><annotation encoding="application/x-tex">y^2</annotation></math>', r"\( y^2 \)"),
        ('<p>See <img src="cell.png" alt="a cell"></p>', f"See {PICTURE}"),
        ('<img src="https://example.org/files/1/preview">', PICTURE),
        ('<p><audio controls><source src="a.ogg">a.ogg</audio></p>', PICTURE),
    ],
)
def test_an_editors_html_becomes_what_it_showed(cell, text):
    assert plain_text(cell) == text


@pytest.mark.parametrize(
    "typed",
    [
        "Use the <br> tag", "Use the <hr> tag", "<p>", "<br>", "</p>", "<p></p>", "<p> and </p>",
        "<p>...</p>",
        "Wrap it in <b>bold</b>", "Write <p>Hi</p> there", "<h1>Title</h1>", "Use <span>x</span>",
        "between <sup> and </sup>",
        '<img src="cat.png">', "<ul><li>one<li>two</ul>", "<script>alert(1)</script>", "<!-- a comment -->",
        "a < b and c > d", "vector<int> and x<b>y", "R&D, a&copy", "&nbsp;", "Write &lt; for it",
        "<div>" * 60 + "x" + "</div>" * 60,
    ],
)  # fmt: skip
def test_typed_tags_stay(typed):
    assert plain_text(typed) == typed


@given(st.lists(st.sampled_from(["<p>", "</p>", "<br>", "<s>", "</s>", "&lt;", "a", "<", '"']), min_size=1))
def test_whatever_is_typed_into_an_editor_comes_back(pieces):
    typed = "".join(pieces)
    assert plain_text(f"<p>{html.escape(typed)}</p>") == typed


def test_where_the_question_is_about_html_a_whole_paragraph_is_the_answer(tmp_path):
    items, answers = tmp_path / "items.csv", tmp_path / "answers.csv"
    items.write_text("item,prompt,rubric,max_score\np,Write Hi as a paragraph in HTML.,<p>Hi</p>,1\n")
    answers.write_bytes(as_csv([["response"], ["<p>Hi</p>"], ["<div>Hi</div>"], ["<p>&lt;p&gt;Hi</p>"]]))
    (item,) = read_items(items)
    assert item.rubric == "<p>Hi</p>"
    assert [each.text for each in read_responses(answers, [item])] == ["<p>Hi</p>", "<div>Hi</div>", "<p>Hi"]
