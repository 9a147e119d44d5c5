"""Adds to a study that may not exist yet. If that fails, no empty study stays behind."""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from tagwise.errors import TagwiseError
from tagwise.importing.plan import ImportPlan
from tagwise.importing.report import Report
from tagwise.importing.unpacking import files_at
from tagwise.query.search import prepare_search
from tagwise.store.study import Study
from tagwise.store.workspace import Workspace, locate
from tagwise.wording import listed


def add_paths(
    name: str,
    paths: Iterable[Path],
    *,
    layer: str | None = None,
    options: Mapping[str, Any] | None = None,
    as_gold: bool = False,
) -> Report:
    """Adds files and folders to a study, given as its file or its bare name in the data folder.

    What is left of a study whose making was interrupted is made into one.
    """
    if any(path.is_file() and path.stat().st_size for path in _places(name)):
        with locate(name, create=True) as study, ImportPlan(study, options) as plan:
            plan.read(files_at(paths))
            return _save(plan, study, layer, as_gold=as_gold)
    with ImportPlan(None, options) as plan:
        plan.read(files_at(paths))
        with locate(name, create=True) as study, removed_on_failure(study):
            return _save(plan, study, layer, as_gold=as_gold)


def _save(plan: ImportPlan, study: Study, layer: str | None, *, as_gold: bool) -> Report:
    with study.transaction():
        report = plan.save(study, layer=layer)
        if as_gold:
            names = [entry.layer.name for entry in report.layers if entry.layer.task == "ner"]
            if len(names) != 1:
                raise TagwiseError(
                    "Nothing was added: the gold is one layer of names, and the files hold "
                    f"{listed(names) or 'none'}."
                )
            study.settings.gold = names[0]
    prepare_search(study)
    return report


@contextmanager
def removed_on_failure(study: Study) -> Iterator[Study]:
    """Deletes a study that was made just now, if the block fails and leaves it empty."""
    try:
        yield study
    except BaseException:
        if not study.document_count(None):
            study.close()
            for ending in ("", "-wal", "-shm"):
                Path(f"{study.path}{ending}").unlink(missing_ok=True)
        raise


def _places(name: str) -> Iterator[Path]:
    yield Path(name).expanduser()
    if Path(name).name == name and not Path(name).suffix:
        yield Workspace.default().path(name)
