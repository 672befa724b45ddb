import tracemalloc

from authoring.models import Import, Response
from authoring.services.imports.comparison import compare
from authoring.services.imports.plan import make_plan
from authoring.services.imports.values import Choices
from scoring.formats.table_files import read_tables


def file_of(item, ids, text="The ice melts"):
    return ("id,item,response\n" + "".join(f"r{at},{item.name},{text} {at}\n" for at in ids)).encode()


def test_comparing_a_file_does_not_hold_the_responses_that_it_lacks(item):
    Response.objects.bulk_create(Response(item=item, key=f"r{at}", text="ice " * 500) for at in range(12_000))
    [table] = read_tables(file_of(item, range(600)), "quiz.csv")
    plan = make_plan(Import(project=item.project), table, Choices(), None)
    tracemalloc.start()
    known = len(compare(plan, Choices(other_text="replace")).known)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert known == 600
    assert peak < 15_000_000  # The stored texts alone are 24 MB.


def test_a_large_second_class_with_the_same_ids_is_added_once(item, bring):
    before = item.responses.count()
    for text in ("The ice melts", "It gets warm", "It gets warm", "The ice melts"):
        bring(file_of(item, range(600), text))
    assert item.responses.count() == before + 1200
