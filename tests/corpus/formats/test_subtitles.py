"""SRT and WebVTT."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tagwise.errors import TagwiseError
from tests.corpus.formats.reading import read


def vtt(*cues, header=""):
    timed = (f"00:{n:02}.000 --> 00:{n + 1:02}.000\n{cue}\n\n" for n, cue in enumerate(cues))
    return f"WEBVTT\n{header}\n" + "".join(timed)


def srt(*cues):
    return "".join(
        f"{n + 1}\n00:00:{n:02},000 --> 00:00:{n + 1:02},000\n{cue}\n\n"
        for n, cue in enumerate(cues)
    )


def text(name, content):
    return read({name: content}).documents[0].text


@pytest.mark.parametrize(("name", "make"), [("a.vtt", vtt), ("a.srt", srt), ("a.txt", srt)])
@pytest.mark.parametrize(
    ("cues", "speech"),
    [
        (["in Den", "Haag, and New\nYork."], "in Den Haag, and New York."),
        (["in Den...", "...Haag"], "in Den Haag"),
        (["in Noord-", "Holland, but-", "Well"], "in Noord-Holland, but- Well"),
        (["我住在北", "京。"], "我住在北京。"),
        (["in", "1944", "and\n1945"], "in 1944 and 1945"),
        (['{\\an8}<i>Jan</i> &amp; <font color="red">Piet</font> <sic>'], "Jan & Piet <sic>"),
        (["- Where?\n- In Den", "Haag."], "Where?\n\nIn Den Haag."),
        (
            ["Jan Smit: In Den", "Jan Smit: Haag.", "Anna: Yes."],
            "Jan Smit: In Den Haag.\n\nAnna: Yes.",
        ),
        (["Then he said: no.", "No.", "No."], "Then he said: no. No. No."),
    ],
)
def test_the_speech_runs_on(name, make, cues, speech):
    assert text(name, make(*cues)) == speech


def test_a_speaker_is_named_once_a_turn():
    cues = "<v Anna>Where?</v><v.loud Jan Smit>In Den", "<v Jan Smit>Haag,", "I think."
    header = "Kind: captions\nLanguage: nl\n\nNOTE made\nby hand\n\nSTYLE\n::cue {}\n"
    (document,) = read({"a.vtt": vtt(*cues, header=header)}).documents
    assert document.text == "Anna: Where?\n\nJan Smit: In Den Haag, I think."
    assert (document.metadata, document.language) == ({"speakers": "Anna; Jan Smit"}, "nl")


def test_automatic_captions_say_each_line_once():
    cues = " \nin<00:00:00.500><c> Den</c>", "in Den\n ", "in Den\nHaag<00:00:02.500><c> then</c>"
    assert text("a.vtt", vtt(*cues)) == "in Den Haag then"


def test_a_long_pause_ends_a_paragraph_but_never_a_sentence():
    times = ("00:01.000 --> 00:02.000", "00:11.000 --> 00:12.000", "00:21.000 --> 00:22.000")
    content = "WEBVTT\n\nfirst\n{}\nIn Den\n\n{}\nHaag.\n\n{} align:start\nThen.".format(*times)
    assert text("a.vtt", content) == "In Den Haag.\n\nThen."


@given(
    st.lists(st.sampled_from(["Den", "Haag", "Zoë", "1944", "in"]), min_size=1, max_size=20),
    st.randoms(),
    st.sampled_from(["\n", "\r\n", "\r"]),
    st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]),
)
def test_where_cues_and_lines_break_does_not_matter(words, random, line_end, encoding):
    cues = "".join(word + random.choice(" \n|") for word in words)[:-1].split("|")
    for name, make in (("a.vtt", vtt), ("a.srt", srt)):
        content = ("\n" + make(*cues)).replace("\n", line_end).encode(encoding)
        assert text(name, content) == " ".join(words)


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.vtt", vtt("Anna", "Jan").replace("00:02.000", "soon"), "Line 7"),
        ("a.srt", srt("Anna", "Jan").replace("01,000 -->", "01,000 ->"), "Line 6"),
        ("a.srt", "Anna left Leiden.", "Line 1"),
        ("a.vtt", "WEBVTT\n", "no speech"),
    ],
)
def test_no_speech_is_lost_in_silence(name, content, cause):
    with pytest.raises(TagwiseError, match=cause):
        read({name: content})


@pytest.mark.parametrize(("name", "cues"), [("sample.srt", 5), ("sample.vtt", 16)])
def test_real_files(data, name, cues):
    expected = " ".join(f"Caption text #{n + 1}" for n in range(cues))
    assert text(name, (data / "ordinary" / name).read_bytes()) == expected
