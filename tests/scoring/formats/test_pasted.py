import pytest

from scoring.formats import Identity, pasted_roster, pasted_table, read_roster


@pytest.mark.parametrize(
    ("text", "header", "rows"),
    [
        ("It melts, slowly.\nNone\n", ["response"], [["It melts, slowly."], ["None"]]),
        ("One.\nStill one.\n\nTwo.", ["response"], [["One.\nStill one."], ["Two."]]),
        (
            "s1\tIt is less dense\t2\ns2\tIt is cold\t",
            ["student", "response", "score"],
            [["s1", "It is less dense", "2"], ["s2", "It is cold", ""]],
        ),
        ("Name,Answer\ns1,It floats", ["Name", "Answer"], [["s1", "It floats"]]),
        ("Sex, age, and class matter\nmass", ["response"], [["Sex, age, and class matter"], ["mass"]]),
        (
            "Pupil One: Heat.\ns2 - Sun: hot\nPupil 3:",
            ["student", "response"],
            [["Pupil One", "Heat."], ["s2", "Sun: hot"], ["Pupil 3", ""]],
        ),
        ("It is hot: it melts\nHeat: sun", ["response"], [["It is hot: it melts"], ["Heat: sun"]]),
        (
            "Mark\tIt melts\nMax\tIt is cold",
            ["student", "response"],
            [["Mark", "It melts"], ["Max", "It is cold"]],
        ),
        ("Name\tWhy?\ns1\tIt melts", ["Name", "Why?"], [["s1", "It melts"]]),
        ("s1: a\ns2: b\n\ns3: c", ["student", "response"], [["s1", "a"], ["s2", "b"], ["s3", "c"]]),
        ("s1: a\nand b\n\ns2: c", ["student", "response"], [["s1", "a\nand b"], ["s2", "c"]]),
        ("a\nb\nc\nd\ne\nf\n\ng\nh\ni\nj", ["response"], [[letter] for letter in "abcdefghij"]),
        ("group\nperiod", ["response"], [["group"], ["period"]]),
        ("s1\tmetal\ns2\tgroup", ["student", "response"], [["s1", "metal"], ["s2", "group"]]),
    ],
)
def test_pasted_text(text, header, rows):
    table = pasted_table(text)
    assert (table.header, table.rows) == (header, rows)


@pytest.mark.parametrize(
    ("odd", "rows"),
    [
        ("Pupil two: b", [["Pupil One", "a"], ["Pupil two", "b"]]),
        ("de la Pupil: b", [["Pupil One", "a"], ["de la Pupil", "b"]]),
        ("Pupile\u0301\xa0Two: b", [["Pupil One", "a"], ["Pupilé Two", "b"]]),
        ("Pupil One: b", [["Pupil One", "a"], ["Pupil One", "b"]]),
        ("Pupil Two:b", [["Pupil One", "a"], ["Pupil Two", "b"]]),
        ("Pupil Two : 3:4", [["Pupil One", "a"], ["Pupil Two", "3:4"]]),
        ("2. Two, Pupil — b", [["Pupil One", "a"], ["Two, Pupil", "b"]]),
        ("Pupil Two:\nb", [["Pupil One", "a"], ["Pupil Two", "b"]]),
        ("and so\non\nand on", [["Pupil One", "a\nand so\non\nand on"]]),
        ("Reason: it is hot", [["Pupil One", "a\nReason: it is hot"]]),
        ("at 10:30", [["Pupil One", "a\nat 10:30"]]),
    ],
)
def test_one_odd_line_loses_no_name(odd, rows):
    table = pasted_table(f"Pupil One: a\n{odd}\nPupil Three: c")
    assert (table.header, table.rows) == (["student", "response"], [*rows, ["Pupil Three", "c"]])


@pytest.mark.parametrize(
    "lines",
    [
        ["10:30", "11:45 am"],
        ["3 : 4", "1:2"],
        ["12 - 4", "9 - 1 = 8"],
        ["1,000", "2,500", "3.5"],
        ["Yes - it melts", "No - it stays"],
        ["A: heat", "B: wind"],
        ["Heat: the sun", "It dries.", "Wind: it blows", "It sinks.", "No idea."],
        ["https://example.org/a", "http://example.org/b"],
    ],
)
def test_answers_with_colons_and_dashes_name_nobody(lines):
    assert pasted_table("\n".join(lines)).rows == [[line] for line in lines]


@pytest.mark.parametrize(
    ("rows", "header"),
    [
        ("Pupil One|42;Pupil Two|7", "student|response"),
        ("pupil one|42;pupil two|7", "student|response"),
        ("s1|42|0;s2|17|1", "student|response|score"),
        ("4410|12;4977|7", "student|response"),
        ("1|It melts;2|It dries", "id|response"),
        ("Pupil One|10:30;Pupil Two|9:15", "student|response"),
        ("Pupil One|Oxygen|1;Pupil Two|Air|0", "student|response|score"),
        ("Child|One|It melts;Kid|Two|It dries", "first name|last name|response"),
        ("Child|One|42;Kid|Two|17", "first name|last name|response"),
        ("3/2/2026 9:10:11|Pupil One|ice;3/2/2026 9:12:00|Pupil Two|air", "timestamp|student|response"),
        ("3|Pupil One|ice;3|Pupil Two|air", "period|student|response"),
        ("Pupil One|Period 3|ice;Pupil Two|Period 4|air", "student|period|response"),
        ("Pupil One|It melts|3;Pupil Two|It dries|4", "student|response|column 3"),
        ("4410|Pupil One|ice;4977|Pupil Two|air", "student id|name|response"),
        ("Pupil One|s1@example.org|7;Pupil Two|s2@example.org|8", "name|email|response"),
        ("It melts in the sun|Pupil One;It dries|Pupil Two", "response|student"),
        ("It melts in the sun|2;It dries|0", "response|score"),
    ],
)
def test_cells_without_a_header_are_known_by_what_they_hold(rows, header):
    table = pasted_table(rows.replace("|", "\t").replace(";", "\n"))
    assert ("|".join(table.header), len(table.rows)) == (header, 2)


@pytest.mark.parametrize(
    ("text", "student"),
    [
        ("One, Child", Identity(name="One, Child")),
        ("1. Pupil One <S1@example.org>", Identity(name="Pupil One", email="s1@example.org")),
        ("004410\tChild\tOne", Identity(name="Child One", school_id="004410")),
        ("Name,Username\nPupil One,pone", Identity(name="Pupil One", username="pone")),
    ],
)
def test_a_pasted_class_list(text, student):
    assert read_roster(pasted_roster(text)) == [student]
