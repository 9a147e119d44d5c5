from tagwise.compare import corpus_overview
from tagwise.importing import add_files, files_at
from tagwise.query.choices import Choices
from tagwise.store.workspace import Workspace
from tests.importing.files import add, intavia, texts
from tests.support.pages import open_page
from tests.support.studies import fill


def press(page, label):
    next(button for button in page.button if button.label == label).click().run()
    assert not page.exception, page.exception


def test_table_1_counted_by_hand(study):
    fill(study, {"gold": {"a": "[Anna|PER] en [Piet|person] te [Delft|LOC]. Zo.", "b": "Niets"}})
    table = corpus_overview.statistics(study, Choices.saved(study), "gold")
    rows = table.set_index("What")
    assert rows["Count"].tolist() == [2, 1, 0, 3, 9, 3, 2]
    assert rows.loc["People (PER)"].tolist() == [2, 1, 1, 2, 1.4]
    assert corpus_overview.statistics_sentence(study, table, "gold").startswith(
        "gold marks 3 names in 2 doc"
    )


def test_table_1_of_the_paper(study, data):
    add_files(study, files_at([data / "dutch-biographies/conll"]), layer="gold")
    rows = corpus_overview.statistics(study, Choices.saved(study), "gold").set_index("What")
    assert rows.loc["Organisations (ORG)"][["Median", "Most"]].tolist() == [2, 58]
    # The paper counts B- tags. Seven more organisations begin with an I- tag.
    assert rows["Count"][["Organisations (ORG)", "Documents"]].tolist() == [2196 + 7, 346]


def test_flagged_names_are_counted_and_listed(study):
    entities = ("x", 0, 4, "PER", "Anna"), ("x", 0, 2, "LOC", "Delft")
    add(study, {"a.json": intavia("a", "Anna te Delft", *entities)})
    choices = Choices.saved(study)
    assert corpus_overview.layer_table(study, choices, count=True)["Flagged"].tolist() == [1]
    wrong = corpus_overview.flagged_names(study, choices, "x", 5)
    assert wrong.to_numpy().tolist() == [["a", 0, 2, "LOC", "Delft", "An"]]


def test_a_pasted_text_makes_a_study_and_stays_as_typed():
    page = open_page("corpus")
    press(page, "Add this text")
    assert (len(page.warning), Workspace.default().names()) == (1, [])
    page.text_area[0].set_value("Anna B-PER\n\n$5 <sic>")
    press(page, "Add this text")
    with Workspace.default().open(*Workspace.default().names()) as study:
        assert texts(study) == {"Anna B PER 5": "Anna B-PER\n\n$5 <sic>"}
    assert len(page.success) == 1
    assert '<th scope="row">Sentences</th><td>2</td>' in page.main.get("html")[-1].proto.body


def test_studies_are_renamed_and_deleted_and_layers_removed(study):
    fill(study, {"gold": {"a": "[Anna|PER]"}, "x": {"a": "Anna"}})
    page = open_page("corpus", study)

    def click(label):
        page.session_state["corpus-ways"] = "Your studies"
        page.session_state["corpus-contents"] = "Layers of names"
        press(page, label) if label else page.run()

    click(None)
    click("Yes, remove the layer")
    assert list(study.layers()) == ["x"]
    next(box for box in page.text_input if box.label == "The study's name").set_value("Letters")
    click("Save the name")
    assert study.title == "Letters"
    study.close()
    click("Yes, delete the study")
    assert Workspace.default().names() == []
