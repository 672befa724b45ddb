import socket
import threading

import pytest
from msgspec.structs import replace

from scoring import InputError
from scoring.items import no_progress
from scoring.meaning import AnswerStore, Endpoint, NoAnswer, ask, example_query
from scoring.meaning.language_model.queries import locate
from tests.endpoints import completion, saying

QUERY = example_query()
KEY = "sk-not-a-real-key"
GOOD = '{"1": {"quote": "goes into the air", "verdict": "stated"}, "2": {"verdict": "absent"}}'


def answer(fake, **options):
    [found] = ask(Endpoint(fake.url, "small", KEY, **options), QUERY, QUERY.text).values()
    return found


def queries(count):
    return [replace(QUERY, text=f"It turns to gas {number}") for number in range(count)]


@pytest.mark.parametrize("content", [GOOD, f"```json\n{GOOD}\n```", f"<think>{{hm}}</think>{GOOD}"])
def test_an_answer_is_a_verdict_and_the_place_of_its_quote(fake, content):
    fake.reply = lambda asked: completion(content)
    found = answer(fake)
    assert (found.verdict, QUERY.text[found.spans[0].start : found.spans[0].end]) == (
        "stated",
        "goes into the air",
    )
    [call] = fake.calls
    assert (call["path"], call["model"], call["temperature"]) == ("/v1/chat/completions", "small", 0)
    assert call["response_format"]["json_schema"]["schema"]["required"] == ["1", "2"]
    assert fake.headers[0]["Authorization"] == f"Bearer {KEY}"


@pytest.mark.parametrize(
    ("reply", "reason"),
    [
        (b"<html>Welcome</html>", "not in the form"),
        (b'{"choices": []}', "not in the form"),
        (b'{"choices": [{"message": {"content": null}}]}', "not in the form"),
        (completion("Full marks!"), "not in the form"),
        (completion({"score": 2}), "not in the form"),
        (completion({"1": {"verdict": "maybe"}}), "not in the form"),
        (completion({"2": {"verdict": "absent"}}), "not in the form"),
        (completion('{"1":' * 50_000 + "}"), "not in the form"),
        (b" " * 2**21, "far too long"),
        ((401, {}, [f"Wrong key {KEY}".encode()]), "did not accept the key"),
        ((404, {}, []), "does not know"),
        ((307, {"Location": "/elsewhere"}, []), "status 307"),
        ((200, {"Content-Length": "500"}, [b"{"]), "could not be reached"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_reply_is_no_answer_and_is_not_repeated(fake, reply, reason):
    fake.reply = lambda asked: reply
    with pytest.raises(NoAnswer, match=reason) as caught:
        answer(fake)
    assert KEY not in str(caught.value)
    assert len(fake.calls) == 1


@pytest.mark.parametrize(
    "refusal", [(429, {"Retry-After": "0"}, []), (503, {}, []), (400, {}, [b"'temperature' is unsupported"])]
)
def test_a_passing_refusal_is_tried_again(fake, refusal):
    fake.reply = lambda asked: refusal if len(fake.calls) == 1 else completion(GOOD)
    assert answer(fake).verdict == "stated"


def test_a_silent_or_trickling_endpoint_times_out(fake):
    def trickle():
        while not fake.closing.wait(0.05):
            yield b" "

    for reply in (lambda asked: fake.closing.wait() and b"", lambda asked: (200, {}, trickle())):
        fake.reply = reply
        with pytest.raises(NoAnswer, match=r"more than 0\.3 seconds"):
            answer(fake, timeout=0.3)


def test_nothing_is_taken_from_another_programs_settings(fake, monkeypatch, tmp_path):
    (tmp_path / "netrc").write_text("default login someone password borrowed")
    monkeypatch.setenv("NETRC", str(tmp_path / "netrc"))
    monkeypatch.setenv("OPENAI_API_KEY", "borrowed")
    for name in ("OPENAI_BASE_URL", "http_proxy", "ALL_PROXY"):
        monkeypatch.setenv(name, f"{fake.url}/borrowed")
    monkeypatch.setenv("no_proxy", "")
    ask(Endpoint(fake.url, "small"), QUERY, QUERY.text)
    assert fake.calls[0]["path"] == "/v1/chat/completions"
    assert "Authorization" not in fake.headers[0]


@pytest.mark.parametrize(
    "url", ["localhost:11434/v1", "ftp://x.test/v1", "http:///v1", "http://a:secret@x.test/v1",
            "http://x.test/v1?key=secret", "http://x.test:port/v1", "http://[x/v1"]
)  # fmt: skip
def test_a_bad_address_is_refused_and_not_repeated(url):
    with pytest.raises(InputError, match="must look like") as caught:
        Endpoint(url, "small")
    assert "secret" not in str(caught.value)


def test_calls_run_side_by_side_within_the_budget_and_none_is_made_twice(fake):
    together = threading.Barrier(3, timeout=10)
    fake.reply = lambda asked: (together.wait(), saying("stated")(asked))[1]
    store = AnswerStore("small", Endpoint(fake.url, "small", parallel=3), max_calls=6)
    assert len(store.answers(queries(8) + queries(2), no_progress)) == 6
    assert sorted(fake.responses) == [query.text for query in queries(6)]
    assert "2 because the budget was spent" in store.shortfall


def test_an_endpoint_that_is_down_is_soon_left_alone():
    with socket.socket() as reserved:
        reserved.bind(("127.0.0.1", 0))
        store = AnswerStore("small", Endpoint(f"http://127.0.0.1:{reserved.getsockname()[1]}/v1", "small"))
        assert store.answers(queries(100), no_progress) == {}
    assert store.calls < 10
    assert store.unanswered == {"it could not be reached": 100}


@pytest.mark.parametrize(
    ("quote", "found"),
    [
        ("ice ISN'T as dense", ["Ice isn’t  as dense"]),
        ('"Ice ... floats."', ["Ice", "floats"]),
        ("[name] says ice", ["says: Ice"]),
        ("x=-2.5", ["x = -2.5"]),
        ("ice is as dense", []),
        ("floats ... ice", []),
        ("x = 2.5", []),
        ("x = -2", []),
        ("loats", []),
        ("[name]", []),
        ("", []),
    ],
)
def test_a_quote_must_be_the_responses_own_words(quote, found):
    text = "Q7 says: Ice isn’t  as dense, so it floats. x = -2.5"
    assert [text[span.start : span.end] for span in locate(quote, text)] == found
