import os
from pathlib import Path
from types import SimpleNamespace

import pytest
from hypothesis import HealthCheck, settings

from tagwise.cli import main
from tagwise.query import cache
from tagwise.store.study import Study
from tagwise.store.workspace import Workspace

pytest_plugins = ["tests.support.letters"]

settings.register_profile(
    "quick",
    derandomize=True,
    max_examples=50,
    deadline=None,
    database=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("quick")


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    """No test sees the user's own studies or key, or another test's results."""
    cache.clear()
    monkeypatch.setenv("TAGWISE_HOME", str(tmp_path / "home"))
    monkeypatch.delenv("OPENAI_API_KEY", raising=False)
    return tmp_path / "home"


@pytest.fixture(autouse=True)
def no_repeated_loading(monkeypatch):
    """Keeps the language detector, and spares each `AppTest` its search of all installed packages
    for components, of which we use none."""
    monkeypatch.setattr("tagwise.corpus.language_detection._KEPT_SECONDS", 3_600)
    monkeypatch.setattr("streamlit.components.v2.manifest_scanner.scan_component_manifests", list)


@pytest.fixture(scope="session")
def data():
    """The public corpora, which may not be shipped with Tagwise."""
    folder = Path(os.environ.get("TAGWISE_TEST_DATA") or Path(__file__).parents[2] / "shared/data")
    if not folder.is_dir():
        pytest.skip("the public test corpora are absent: set TAGWISE_TEST_DATA to their folder")
    return folder


@pytest.fixture
def study(home):
    """An empty study that the app lists."""
    with Workspace.default().create("Test") as empty:
        yield empty


@pytest.fixture(scope="session")
def biographies_file(data, tmp_path_factory):
    path = tmp_path_factory.mktemp("biographies") / "biographies.tagwise"
    assert main(["add", str(path), str(data / "dutch-biographies/biographies.zip")]) == 0
    return path


@pytest.fixture
def biographies(biographies_file, home):
    """A fresh copy of the paper's study, which the app lists."""
    with (
        Study(biographies_file, check=False) as source,
        Workspace.default().add_copy(source) as copy,
    ):
        yield copy


@pytest.fixture
def cli(capsys):
    """Runs a command in this process."""

    def run(*arguments):
        capsys.readouterr()
        code = main([str(argument) for argument in arguments])
        out, err = capsys.readouterr()
        return SimpleNamespace(code=code, out=out, err=err)

    return run
