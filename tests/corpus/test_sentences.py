from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tagwise.corpus.segments import fixed_sentences, sentences


def cut(text, rule=sentences):
    return [text[start:end] for start, end in rule(text)]


@pytest.mark.parametrize(
    "marked",
    [
        "李白遇杜甫。¦王維去長安！？¦他說：“好。”¦孟浩然呢?¦不知",
        "「行く。」と信長は言った。¦「待て！」¦秀吉は３．５里歩いた．¦終わり",
        "राम वन गए।¦ सीता भी गईं॥ १२ ॥¦ भरत लौटे |¦ डॉ. बी. आर. शर्मा आए।",
        "أين زيد؟¦ ذهب إلى د. عمر.¦ ثم عاد",
        "غالب دہلی گئے۔¦ میر لکھنؤ میں تھے۔",
        "Արամը եկավ։¦ Անին գնաց:¦ Վերջ",
        "Ποιος ήρθε;¦ Ο Ιω. Μεταξάς\u037e¦ Ναι, π.χ. αυτός.",
        "ἦλθε Κῦρος.¦ ὁ δὲ ἔφυγεν· τίς εἶδεν;¦ οὐδείς.",
        "ምኒልክ መጣ።¦ጣይቱ ሄደች፡፡¦ አሉላ፡ቀረ::¦ ማን",
        "დავითი მოვიდა.¦ თამარი წავიდა.",
        "세종이 왔다.¦ 네.¦ 그가 갔다.",
        "« Il est parti. »¦ — Et Anne ?¦ « Elle reste. »",
        "„Er ging.“¦ »Sie blieb.«¦ Anna kam am 3. Mai 1801.¦ Sie war 30.¦ Otto nicht.",
        "Ann left.¹¦ Bo stayed.[2]¦ Cy asked; Di said: No | Ed",
        "Lieut. Wm. Pell met Revd. Jas. Orme, Geo. Hay and Messrs. Robt. Cole & Co. there.",
        "CAPT. THOS. HAY met Wᵐ. Orme and Thoſ. Pell.",
        "Corn. Jansz. Backer zag Jan.¦ Piet zag Tomasz.¦ Maria Claesdr. Bol niet.",
        "Frhr. Joh. Friedr. Stein, Mgr. Guill. Roy, Dott. Gius. Neri, кн. Ив. Шуйский",
        "They sold corn.¦ Hay saw Charles V.¦ He met J. De Wit at the BBC.¦ Mr. He came.",
        "It cost 3.50 at www.Example.org, he said... and left.",
    ],
)
def test_sentences_end_at_the_marks_and_nowhere_else(marked):
    assert cut(marked.replace("¦", "")) == [piece.strip() for piece in marked.split("¦")]


def test_the_cuts_that_stored_passages_rest_on_stay():
    text = "Dr. J. Hay met Thos. Pell. 李白來。杜甫去。"
    assert cut(text, fixed_sentences) == ["Dr. J. Hay met Thos.", "Pell.", "李白來。杜甫去。"]


@given(st.text("Aaή李क።։:;|॥。．.!?»“」)¹1 \n") | st.text())
def test_sentences_are_in_order_and_lose_only_white_space(text):
    spans = sentences(text)
    assert all(start < end for start, end in spans)
    assert all(first[1] <= second[0] for first, second in pairwise(spans))
    assert "".join("".join(cut(text)).split()) == "".join(text.split())
