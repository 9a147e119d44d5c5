"""A small study for each task, made from the files in `tagwise/examples`."""

from importlib.resources import files
from pathlib import Path

from tagwise.importing import add_files, example, files_at
from tagwise.store.settings import Saved
from tagwise.store.study import Study
from tagwise.store.workspace import Workspace
from tagwise.tasks.graph_maps import save_graph_map

_FOLDER = Path(str(files("tagwise"))) / "examples"
_TITLES = {
    "linking": "Example: entity linking",
    "slots": "Example: slot filling",
    "content": "Example: content extraction",
}
EXAMPLE_TITLES = frozenset([example.TITLE, *_TITLES.values()])
_NOTES = {
    "linking": "A language model wrote and labelled these six texts. Both linkers are made up, to "
    "show the kinds of mistake. A lens turns DBpedia links into Wikidata ones.",
    "slots": "A language model wrote and labelled these four short lives. Both fillers are "
    "made up, to show the kinds of mistake.",
    "content": "A language model wrote these four pages and their gold text. The recorded "
    "output is that of the real extractors.",
}


def example_study(workspace: Workspace, task: str) -> Study:
    """Opens or makes a task's example. Its setting `task_note` says where the data come from."""
    if made := example.made_before(workspace, _TITLES[task]):
        return made
    study, folder = workspace.create(_TITLES[task]), _FOLDER / task
    paths = sorted(path for path in folder.iterdir() if path.suffix != ".ttl")
    for batch in ([p for p in paths if p.is_dir()], [p for p in paths if p.is_file()]):
        if batch:
            add_files(study, files_at(batch), options={"task": task})
    for path in folder.glob("*.ttl"):
        save_graph_map(study, path.name, path.read_bytes())
    study.settings[Saved.task_note.of(task)] = _NOTES[task]
    return study
