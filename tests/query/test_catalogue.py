import pandas as pd

from tagwise.corpus.model import Document
from tagwise.query.catalogue import catalogue, metadata


def test_fields_that_only_some_of_many_documents_have_keep_their_values_and_types(study):
    fields = [{"born": 1600 + n % 300, "place": None} for n in range(2_500)]
    fields[1_200] |= {"name": "Rembrandt|Van Rijn", "place": "Leiden", "died": 1669}
    fields[2_400] |= {"faiths": [{"name": "Remonstrants"}]}
    study.add_documents(Document(f"d{n}", "text", own) for n, own in enumerate(fields))

    index = pd.Index(study.ids(), name="document")
    pd.testing.assert_frame_equal(metadata(study), pd.DataFrame(fields, index=index))
    assert catalogue(study)["title"].iloc[[0, 1_200]].tolist() == ["d0", "Rembrandt"]


def test_an_empty_study_has_a_catalogue_without_rows(study):
    assert catalogue(study).to_dict("list") == {
        "title": [],
        "length": [],
        "digest": [],
        "language": [],
    }
    assert metadata(study).empty
