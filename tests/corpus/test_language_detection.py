import pytest

from tagwise.corpus.language_detection import guess, settle, stated

GERMAN = "Er wurde in Köln geboren und zog mit der Mutter nach Bonn. "
FRENCH = "Il est né à Lyon et fut envoyé dans une école de la ville. "
LATIN = (
    "Anno domini obiit Petrus, qui abbas fuit, et cum patre eius sepultus est. Post cuius mortem "
    "fratres in capitulo congregati Iohannem elegerunt, qui ecclesiam multis annis rexit."
)


def languages(*texts, usual=None):
    return settle([guess(text) for text in texts], usual)


@pytest.mark.parametrize(
    ("code", "text"),
    [
        ("en", "She was born in Hull, and went to sea with her father."),
        ("de", GERMAN),
        ("de", "Er iſt zu Cöln gebohren, und ſeine Mutter zog mit ihm nach Bonn."),
        ("fr", FRENCH),
        ("es", "Nació en Sevilla y fue enviado por su padre a la corte del rey."),
        ("it", "Nato a Pisa, fu mandato dal padre nel collegio della città."),
        ("la", LATIN),
        ("nl", "Ende alsoo wy des anderen daeghs vroegh t'zeyl gingen, soo sagen wy het landt."),
        ("sv", "Han föddes i Lund och flyttade som ung till Uppsala för att läsa."),
        ("da", "Han blev født i Ribe og rejste efter faderens død til Odense."),
        ("pl", "Urodził się w Krakowie i przez wiele lat był kupcem."),
        ("ru", "Он родился в Москве и в том же году был увезён из города."),
        ("el", "Γεννήθηκε στην Αθήνα."),
        ("ja", "彼は東京で生まれた。"),
        ("zh", "他出生于北京。"),
        ("en", "The poet writes μῆνιν ἄειδε θεὰ Πηληϊάδεω Ἀχιλῆος, and the wrath is his subject."),
        (None, "Paris\nLyon\nGeneva"),
        (None, "1648 - 1672"),
        (None, ""),
    ],
)
def test_one_text(code, text):
    assert languages(text) == [code]


def test_doubtful_texts_take_the_language_around_them():
    texts = [GERMAN] * 15 + ["Anna Maria", *[GERMAN] * 15, *[FRENCH] * 15, "1802", *[FRENCH] * 15]
    assert languages(*texts) == ["de"] * 31 + ["fr"] * 31


def test_a_rare_language_needs_a_longer_text():
    assert languages(*[GERMAN] * 200, "Voici la lettre", LATIN)[-2:] == ["de", "la"]


def test_many_texts_without_a_sign_do_not_add_up_to_one():
    texts = [f"Anna met Piet on day {n:03}." for n in range(50)]
    assert set(languages(*texts)) == {None}
    assert set(languages(*texts, usual="nl")) == {"nl"}


def test_an_expected_language_does_not_hide_another():
    assert guess(FRENCH * 20, expected="de").code == "fr"
    assert guess(GERMAN + FRENCH * 20 + GERMAN, expected="de").code == "fr"


def test_a_doubtful_text_never_takes_a_language_in_another_script():
    arabic, doubtful = stated("ar", "ذهب أحمد إلى القاهرة"), guess("Met H. F. and Mr Moffat")
    first, second, third = settle([arabic, guess("1648"), doubtful, arabic], "ar")[:3]
    assert first == second == "ar" != third
    assert settle([doubtful], "ar") != ["ar"]
    assert settle([arabic, doubtful, arabic, guess(GERMAN * 4)]) == ["ar", "de", "ar", "de"]
