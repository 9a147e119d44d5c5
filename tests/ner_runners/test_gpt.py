import json
import re
import threading

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ner_runners.base import Access, Failure, Passage, Settings
from ner_runners.gpt import GPT, estimate
from ner_runners.llm import chat, problems
from ner_runners.llm.chunks import CHUNK, chunks
from ner_runners.llm.endpoint import checked
from tagwise.corpus.model import Mention
from tagwise.errors import TagwiseError
from tests.support.openai_server import Response, completion, error, openai_server

KEY = "sk-0123456789abcdefghij"


@pytest.fixture(autouse=True)
def no_pauses(monkeypatch):
    monkeypatch.setattr(problems, "FIRST_PAUSE", 0)


def entities(*names, label="PERSON"):
    return {"entities": [{"text": name, "label": label} for name in names]}


def honest(request):
    return entities(*re.findall("Anna|Piet", request.prompt))


def runner(service, access=None, **options):
    settings = Settings("gpt", "small", options={"base_url": service.url, **options})
    return GPT.load(settings, access or Access())


def tag(text, answer, **options):
    with openai_server(answer if callable(answer) else lambda _: answer) as service:
        [result] = runner(service, **options).tag([Passage(text)])
    return result, service.requests


def spans(result):
    return [(mention.start, mention.end) for mention in result.mentions]


def test_structured_output_is_asked_for_and_the_usage_is_kept():
    result, [request] = tag("Hij stierf.\n\n   Anna bleef.", honest)
    assert result.mentions == (Mention(16, 20, "PERSON"),)
    assert result.extra["usage"] == {"input_tokens": 100, "output_tokens": 20}
    assert result.extra["answered_by"] == ["loopback-1"]
    assert request.body["response_format"]["json_schema"]["strict"]
    assert request.prompt.endswith("Hij stierf.\n\n   Anna bleef.")


@pytest.mark.parametrize(
    "before", ["\ufeff", "\u200b", "\u2028", "\u02bc ", "𝔄 ", "{labels}{text} "]
)
def test_odd_characters_before_a_name_move_nothing(before):
    result, [request] = tag(f"Zie {before}Anna.", honest)
    assert spans(result) == [(4 + len(before), 8 + len(before))]
    assert request.prompt.endswith(f"Zie {before}Anna.")


def test_an_invented_name_is_counted_and_is_no_mention():
    result, _ = tag("Anna bleef.", entities("Rembrandt", "Anna", "Ann", "Anna", "Rembrandt"))
    assert (spans(result), result.extra["invented"]) == ([(0, 4)], ["Rembrandt", "Ann"])


@pytest.mark.parametrize(
    "table",
    [
        "Entity\tLabel\tSpan Start\tSpan End\nDelft\tLOCATION\t70\t99\nDelft\tLOCATION\t3\t1",
        "So:\n```\n| Entity | Label |\n|---|---|\n| Delft | LOCATION |\n| Delft | LOCATION |\n```",
        "Delft   LOCATION   70   99\nDelft\\tLOCATION\\t3\\t1",
    ],
)
def test_the_papers_prompt_places_a_repeated_name_whatever_offsets_come_with_it(table):
    result, [request] = tag("Delft, dan Delft", table, preset="paper")
    assert result.mentions == (Mention(0, 5, "LOCATION"), Mention(11, 16, "LOCATION"))
    assert request.prompt.startswith("Identify and Label (PERSON, ORGANIZATION")
    assert "response_format" not in request.body


def test_finding_nothing_differs_from_a_reply_that_is_no_table():
    assert tag("Het regent.", entities())[0].mentions == ()
    assert tag("Het regent.", "Entity\tLabel\tStart\tEnd", preset="paper")[0].mentions == ()
    assert isinstance(tag("Het regent.", "As an AI, I cannot.", preset="paper")[0], Failure)
    blank, requests = tag(" \n", honest)
    assert (blank.mentions, requests) == ((), [])


@pytest.mark.parametrize(
    ("reply", "no_names"),
    [
        ("There are no named entities in the given text.", True),
        ("The text doesn't contain any identifiable entities.", True),
        ("This sentence does not contain named entities.", True),
        ("None.", True),
        ("Entity\tLabel\nN/A\tN/A\tN/A\tN/A", True),
        ("Anna is a person. There are no other entities.", False),
        ("I cannot label named entities.", False),
    ],
)
def test_the_papers_prompt_may_be_told_in_words_that_there_are_no_names(reply, no_names):
    result, _ = tag("Het regent.", reply, preset="paper")
    assert isinstance(result, Failure) != no_names
    assert not no_names or (result.mentions, result.extra["invented"]) == ((), [])


@pytest.mark.parametrize(
    "reply",
    [
        '```json\n{"entities": [{"text": "Anna", "label": "PERSON"}]}\n```',
        '<think>{maybe}</think>Here: [{"Entity": "Anna", "Type": "PERSON"}]',
    ],
)
def test_json_is_read_as_models_write_it(reply):
    assert tag("Anna bleef.", reply)[0].mentions == (Mention(0, 4, "PERSON"),)


def test_an_edited_prompt_is_sent_and_may_have_labels_of_its_own():
    result, [request] = tag("De Batavia zonk.", entities("Batavia", label="SHIP"), prompt="Ships?")
    assert request.prompt == "Ships?\n\nDe Batavia zonk."
    assert "enum" not in json.dumps(request.body)
    assert result.mentions == (Mention(3, 10, "SHIP"),)


def test_on_given_tokens_a_name_is_whole_tokens():
    with openai_server(honest) as service:
        [result] = runner(service).tag([Passage("Anna's huis", (((0, 6), (7, 11)),))])
    assert spans(result) == [(0, 6)]


def test_a_long_text_goes_in_pieces_and_the_estimate_is_near():
    text = "".join(f"Het regende dag {day:03}. " for day in range(400)) + "Anna bleef."
    result, requests = tag(text, honest)
    assert spans(result) == [(8400, 8404)]
    expected = estimate(Settings("gpt", "small"), [len(text)])
    assert len(requests) == expected.requests == 3
    assert expected.tokens == pytest.approx(sum(len(r.prompt) for r in requests) / 3.5, rel=0.05)


@given(st.text(st.sampled_from("aB .,\n!"), max_size=200), st.integers(2, 40))
def test_chunks_are_short_in_order_and_lose_only_white_space(text, size):
    pieces = [text[start:end] for start, end in chunks(text, size)]
    assert all(0 < len(piece) <= size for piece in pieces)
    assert "".join("".join(pieces).split()) == "".join(text.split())


@pytest.mark.parametrize(
    "too_much",
    [
        completion('{"entities": [{"te', "length"),
        error(400, "The request exceeds the available context size"),
    ],
)
def test_a_piece_that_is_too_much_for_the_model_is_halved(too_much):
    text = "Anna zag Piet. " * 150
    result, _ = tag(text, lambda r: too_much if r.prompt.count("Anna") > 50 else honest(r))
    assert len(text) < CHUNK
    assert spans(result) == [match.span() for match in re.finditer("Anna|Piet", text)]


@pytest.mark.parametrize(
    ("reply", "reason"),
    [
        (completion('{"entities": [', "length"), "reply was cut off"),
        (completion(""), "empty"),
        (completion(None, refusal="No."), "refused"),
        (completion("", "content_filter"), "refused"),
        (completion('{"entities": [{"text": "Anna"'), "not the JSON"),
        (completion('{"entities": "Anna"}'), "not the list"),
        (completion('{"entities": ["Anna"]}'), "without its text or its label"),
    ],
)
def test_a_bad_reply_fails_its_text_alone_and_only_that_text_is_asked_again(reply, reason):
    with openai_server(lambda r: reply if "Anna" in r.prompt else honest(r)) as service:
        access, passages = Access(), [Passage("Anna bleef."), Passage("Piet ging.")]
        results = [runner(service, access).tag(passages) for _ in range(2)]
        service.answer = honest
        results += [runner(service, access).tag(passages) for _ in range(2)]
    assert reason in results[0][0].reason
    assert spans(results[0][1]) == [(0, 4)]
    assert results[0] == results[1]
    assert spans(results[2][0]) == spans(results[3][0]) == [(0, 4)]
    assert ["Anna" in request.prompt for request in service.requests] == [True, False, True, True]


def test_a_model_that_always_loops_costs_few_requests():
    result, requests = tag("Anna zag Piet. " * 2000, completion("{", "length"))
    assert "cut off" in result.reason
    assert len(requests) <= 6


def test_rate_limits_and_passing_faults_are_waited_out():
    replies = [error(429, "Slow down", retry_after=0.01), error(503, "Busy"), entities("Anna")]
    result, requests = tag("Anna bleef.", lambda _: replies.pop(0))
    assert (spans(result), len(requests)) == ([(0, 4)], 3)


@pytest.mark.parametrize(
    ("response", "message", "tries"),
    [
        (error(401, f"Incorrect API key provided: {KEY}"), "did not accept the key", 1),
        (error(429, "You exceeded your quota", "insufficient_quota"), "no credit left", 1),
        (error(429, "Slow down"), "rate limit", 9),
        (error(404, "The model does not exist"), "no model called small", 1),
        (Response("<html>Welcome</html>"), "did not answer as a language-model service", 1),
    ],
)
def test_a_fault_that_every_text_would_meet_ends_the_run(response, message, tries):
    raises = pytest.raises(TagwiseError, match=message)
    with openai_server(lambda _: response) as service, raises as raised:
        runner(service, Access(KEY)).tag([Passage("Anna bleef.")])
    assert KEY not in str(raised.value)
    assert len(service.requests) == tries


def test_a_services_own_words_are_passed_on_without_the_key():
    with openai_server(lambda _: error(400, f"Odd request by {KEY}")) as service:
        [result] = runner(service, Access(KEY)).tag([Passage("Anna bleef.")])
    assert result == Failure("The service answered with error 400. It says: “Odd request by [key]”")


def test_a_service_that_is_down_is_named():
    with openai_server(honest) as service:
        loaded = runner(service)
    with pytest.raises(TagwiseError, match="could not be reached"):
        loaded.tag([Passage("Anna bleef.")])


def test_requests_run_at_once_within_the_limit_and_equal_ones_are_sent_once(monkeypatch):
    monkeypatch.setattr(chat, "is_local", lambda endpoint: False)
    together = threading.Barrier(chat.AT_ONCE, timeout=60)

    def answer(request):
        together.wait()
        return honest(request)

    with openai_server(answer) as service:
        runner(service).tag([Passage(f"Anna {n}") for n in range(3 * chat.AT_ONCE)])
    assert service.most_at_once == chat.AT_ONCE
    with openai_server(honest) as service:
        results = runner(service).tag([Passage("Anna")] * 8)
    assert (len(service.requests), [spans(r) for r in results]) == (1, [[(0, 4)]] * 8)


def test_the_environments_secrets_go_only_to_the_endpoint_they_were_set_for(monkeypatch):
    with openai_server(honest) as own, openai_server(honest) as other:
        monkeypatch.setenv("OPENAI_BASE_URL", f"{own.url}/")
        monkeypatch.setenv("OPENAI_API_KEY", KEY)
        for name in ("ORG_ID", "PROJECT_ID", "ADMIN_KEY"):
            monkeypatch.setenv(f"OPENAI_{name}", "secret")
        monkeypatch.setenv("OPENAI_CUSTOM_HEADERS", "X-Gateway: secret")
        runner(own).tag([Passage("Anna")])
        runner(other).tag([Passage("Anna")])
        runner(other, Access(" typed\n")).tag([Passage("Anna")])
    assert [request.key for request in own.requests + other.requests] == [KEY, "none", "typed"]
    assert "secret" not in str([request.headers for request in other.requests])


def test_a_redirect_takes_no_text_elsewhere():
    with openai_server(honest) as other:
        moved = Response("", 307, {"Location": f"{other.url}/chat/completions"})
        with pytest.raises(TagwiseError, match="is not the service's address"):
            tag("Anna", moved)
    assert not other.requests


def test_an_address_has_one_spelling_and_holds_no_secret():
    assert checked(" HTTP://LocalHost:1/v1/chat/completions/ ") == "http://localhost:1/v1"
    for address in ("localhost:1/v1", "http://", "http://a:b", "http://me:pw@a/", "http://a?key=1"):
        with pytest.raises(TagwiseError, match="The service's address"):
            checked(address)


def test_the_model_reads_broken_words_whole_and_positions_are_the_users():
    text = "Uit Penn¬ sylvania naar Amster-\ndam ging Anna."
    result, [request] = tag(text, entities("Pennsylvania", "Amsterdam", "Anna"))
    assert request.prompt.endswith("Uit Pennsylvania naar Amsterdam ging Anna.")
    assert [m.name(text) for m in result.mentions] == ["Penn¬ sylvania", "Amster-\ndam", "Anna"]


def test_a_name_that_is_listed_once_is_marked_wherever_it_stands():
    text = "Dekker left Zwolle. In May Dekker came back to Zwolle."
    assert spans(tag(text, entities("Dekker", "Zwolle"))[0]) == [
        (0, 6),
        (12, 18),
        (27, 33),
        (47, 53),
    ]


def test_the_model_gets_a_plain_s_and_the_names_stand_in_the_old_text():
    result, [request] = tag("From Boſton.", entities("Boston"))
    assert request.prompt.endswith("From Boston.") and spans(result) == [(5, 11)]
