"""The device that local taggers will use, found without importing torch in this process."""

import os
import subprocess
import sys
import threading
from concurrent.futures import Future
from functools import cache
from importlib.util import find_spec
from pathlib import Path

from ner_runners.device import DEVICE_VARIABLE
from tagwise.store.workspace import data_folder

_PROBE = "from ner_runners.device import device_name; print(device_name())"


def device() -> str | None:
    """Returns 'CPU' or the GPU's name, or None in the few seconds that it takes to find out.

    That is the device at hand, also if the user has chosen `cpu_only`.
    """
    answer = _probe()
    return answer.result() if answer.done() else None


def cpu_only() -> bool:
    """Returns whether the user wants the GPU left alone. It holds for all their studies."""
    return _marker().exists()


def set_cpu_only(wanted: bool) -> None:
    """Applies to the models that are loaded from now on."""
    if wanted:
        _marker().parent.mkdir(parents=True, exist_ok=True)
        _marker().touch()
    else:
        _marker().unlink(missing_ok=True)


def worker_environment() -> dict[str, str]:
    """Returns the variables with which a worker finds Tagwise, its plug-ins and its device."""
    return _environment() | ({DEVICE_VARIABLE: "cpu"} if cpu_only() else {})


def _environment() -> dict[str, str]:
    return {**os.environ, "PYTHONPATH": os.pathsep.join(path or os.curdir for path in sys.path)}


def _marker() -> Path:
    return data_folder() / "cpu-only"


@cache
def _probe() -> Future[str]:
    answer: Future[str] = Future()

    def ask() -> None:
        command = [sys.executable, "-P", "-X", "utf8", "-c", _PROBE]
        probe = subprocess.run(
            command, capture_output=True, encoding="utf-8", env=_environment(), check=False
        )
        answer.set_result(probe.stdout.strip().rpartition("\n")[2] or "CPU")

    if find_spec("torch"):
        threading.Thread(target=ask, daemon=True).start()
    else:
        answer.set_result("CPU")
    return answer
