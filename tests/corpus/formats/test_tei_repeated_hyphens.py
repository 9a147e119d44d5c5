import io
import zipfile

import pytest

from tagwise.corpus.model import Annotation, Layer, Mention
from tagwise.export.files import export_layers
from tagwise.importing import add_files

LETTER = b"""<TEI xmlns="http://www.tei-c.org/ns/1.0"><teiHeader><fileDesc><titleStmt><title>A</title>
</titleStmt><sourceDesc><bibl type="addressee"><persName>Brill, Anna</persName>; </bibl>
</sourceDesc></fileDesc></teiHeader><text><body><p>To Mada-
<lb break="no"/>-gascar now.</p></body></text></TEI>"""


@pytest.mark.parametrize(
    ("options", "name"), [({}, "Madagascar"), ({"both_hyphens": False}, "Mada-gascar")]
)
def test_a_word_with_a_hyphen_on_both_lines_is_whole_unless_the_study_has_it(study, options, name):
    add_files(study, [("a.xml", LETTER)], options=options)
    add_files(study, [("a.xml", LETTER)])
    (document,) = study.documents()
    assert (document.text, document.metadata["recipient"]) == (f"To {name} now.", "Brill, Anna")
    study.save_layer(Layer("tagger", "tagger"))
    study.put("tagger", {"a": Annotation((Mention(3, 3 + len(name), "LOC"),))})
    export_layers(study, "originals", out := io.BytesIO(), ["tagger"])
    assert b"-gascar</placeName> now." in zipfile.ZipFile(out).read("a.xml")
