"""Words and windows, without a model."""

import re

from hypothesis import given
from hypothesis import strategies as st

from ner_runners.local import words
from ner_runners.local.windows import Found, Text, windows
from tagwise.corpus.line_breaks import EditedText


def test_words_are_cut_as_in_the_training_corpora():
    text = "J. de Wit’s huis d'Anvers, O'Brien en Noord-Holland: 1,000 北京. Hij was Karel V."
    assert [" ".join(text[a:b] for a, b in s) for s in words.conll_tokens(text)] == [
        "J. de Wit ’s huis d' Anvers , O'Brien en Noord-Holland : 1,000 北 京 .",
        "Hij was Karel V .",
    ]


def test_the_model_sees_composed_letters_and_no_soft_hyphen():
    text = "Lune\u0301\u00adville"
    assert words.conll_tokens(text) == (((0, 11),),)
    assert words.spelling(text) == "Lunéville"


@given(st.text(st.characters()))
def test_cleaning_moves_nothing(text):
    clean = words.readable(text)
    assert len(clean) == len(text)
    assert all(a == b or b in " '\ufffd" for a, b in zip(text, clean, strict=True))


def test_a_sentence_cut_for_the_tokeniser_is_joined_again():
    text, pieces = "Een zin. Dan " + "woord " * 5000 + "uit. Nog een.", []

    def tokenise(piece):
        pieces.append(piece)
        return [
            [(s.start() + w.start(), s.start() + w.end()) for w in re.finditer(r"\S+", s[0])]
            for s in re.finditer(r"[^.]+\.?", piece)
        ]

    assert list(map(len, words.piecewise(text, tokenise))) == [2, 5002, 2]
    assert "".join(pieces) == text and max(map(len, pieces)) <= 10_000


@given(st.lists(st.lists(st.integers(1, 16), max_size=60), max_size=4))
def test_windows_fit_and_answer_for_each_word_once(sentences):
    sizes = [size for sentence in sentences for size in sentence]
    owner = [number for number, sentence in enumerate(sentences) for _ in sentence]
    found = list(windows(Text(EditedText("")), list(map(len, sentences)), sizes, limit=32))
    assert [word for window in found for word in window.core] == list(range(len(sizes)))
    for window in found:
        assert window.size == sum(sizes[window.first : window.end]) <= 32
        assert owner[window.first] == owner[window.end - 1]


@given(st.integers(0, 96), st.integers(1, 4))
def test_a_name_on_the_edge_of_a_window_is_found_once_and_whole(first, length):
    text = Text(EditedText("w " * 100), [(2 * n, 2 * n + 1) for n in range(100)])
    for window in windows(text, [100], [1] * 100, limit=32):
        start, end = max(first, window.first), min(first + length, window.end)
        window.keep([Found(start - window.first, end - window.first, "PER")] * (start < end))
    assert [m[:2] for m in text.mentions()] == [(2 * first, 2 * (first + length) - 1)]
