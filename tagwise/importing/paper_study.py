"""The study of Daza & Fokkens, downloaded from its authors' repository."""

import re
import zipfile
import zlib
from collections.abc import Callable, Iterator
from tempfile import TemporaryFile
from typing import IO

from tagwise.certificates import certificate_problem, system_certificates
from tagwise.corpus.formats import limits
from tagwise.errors import TagwiseError
from tagwise.importing import File, ImportPlan
from tagwise.importing.adding import removed_on_failure
from tagwise.store.study import Study
from tagwise.store.workspace import Workspace
from tagwise.wording import byte_size, counted

TITLE = "Dutch biographies (Daza & Fokkens)"
REPOSITORY = "https://github.com/angel-daza/bios-dutch"
COMMIT = "0331b91bf3d5a7bcae2c186c75e4760e17b97e37"
URL = f"{REPOSITORY}/archive/{COMMIT}.zip"
FOLDER = "flask_app/backend_data/intavia_json/"
CREDIT = (
    "Biographies from the Biography Portal of the Netherlands, with the gold of Angel Daza and "
    "Antske Fokkens's annotators and the recorded output of their taggers. Their repository "
    "states no licence, so ask them before you pass the data on."
)
GOLD = "human_gold"
SYSTEMS = ("stanza_nl", "flair/ner-dutch-large_0.12.2", "xlmr_ner_", "gpt-3.5-turbo")

_LARGEST = 2_000_000_000
_HAS_GOLD = re.compile(rb'"method"\s*:\s*"%b"' % GOLD.encode())

Progress = Callable[[float, str], object]
"""Is told the share that is done, and what is going on."""


def open_paper_study(workspace: Workspace, progress: Progress = lambda *_: None) -> Study:
    """Makes a new study of the biographies that have gold, with the paper's four taggers chosen."""

    def reading(done: int, total: int) -> None:
        progress(0.7 + 0.3 * done / total, f"Reading {counted(total, 'biography', 'biographies')}")

    with TemporaryFile() as file, ImportPlan(None) as plan:
        _download(file, progress)
        plan.read(_biographies(file), reading)
        with removed_on_failure(workspace.create(TITLE)) as study, study.transaction():
            plan.save(study)
            shown = {name: name in SYSTEMS for name in study.layers() if name != GOLD}
            study.settings.update(gold=GOLD, shown=shown, language="nl", credit=CREDIT)
    return study


def _download(file: IO[bytes], progress: Progress) -> None:
    import httpx

    try:
        with httpx.stream(
            "GET", URL, follow_redirects=True, timeout=30, verify=system_certificates()
        ) as response:
            response.raise_for_status()
            total = int(response.headers.get("content-length") or 0)
            for chunk in response.iter_bytes(1 << 18):
                file.write(chunk)
                size = file.tell()
                limits.check_size(size, limit=_LARGEST)
                share = min(1, size / total) if total else size / (size + 50e6)
                progress(0.7 * share, f"Downloaded {byte_size(size)}")
    except httpx.HTTPError as error:
        cause = certificate_problem(error, "GitHub") or "Tagwise could not reach GitHub."
        raise _by_hand(f"The biographies could not be downloaded. {cause}") from error
    except OSError as error:
        raise TagwiseError("The disk is too full for the download. Free some space.") from error


def _biographies(file: IO[bytes]) -> Iterator[File]:
    """Nothing else in the repository is even unpacked."""
    with_gold = 0
    try:
        with zipfile.ZipFile(file) as archive:
            for entry in archive.infolist():
                name = entry.filename.partition(FOLDER)[2]
                if name.endswith(".json"):
                    limits.check_size(entry.file_size, entry.compress_size)
                    if _HAS_GOLD.search(data := archive.read(entry)):
                        with_gold += 1
                        yield f"intavia_json/{name}", data
    except (zipfile.BadZipFile, zlib.error) as error:
        raise _by_hand("The download arrived damaged.") from error
    if not with_gold:
        raise _by_hand("The download did not hold the biographies.")


def _by_hand(cause: str) -> TagwiseError:
    return TagwiseError(
        f"{cause} You can also download {URL} by hand, unpack it, make a zip of its folder "
        f"{FOLDER}, and upload that here."
    )
