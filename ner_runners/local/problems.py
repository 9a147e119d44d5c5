"""Turns what libraries raise into a cause and a remedy."""

import errno
import re
from collections.abc import Iterator
from contextlib import contextmanager
from textwrap import shorten

from ner_runners.device import UnsuitedDevice
from tagwise.certificates import certificate_problem, trusting_the_system
from tagwise.errors import SetupError, TagwiseError

_MEMORY = re.compile(
    r"out of memory|(can't|cannot|not enough|unable to) (allocate|memory)|_ALLOC_FAILED"
    r"|invalid buffer size|paging file is too small",
    re.IGNORECASE,
)
_NO_RUNTIME = re.compile(r"DLL load failed|WinError (126|1114)\b")
INSTALL_RUNTIME = (
    "Install Microsoft's Visual C++ Redistributable from "
    "https://aka.ms/vs/17/release/vc_redist.x64.exe, and start Tagwise again."
)
_GPU = re.compile(r"CUDA|cuDNN|CUDNN|CUBLAS|MPS")
# By name, since the libraries that define them need not be installed.
_NO_NETWORK = {"ConnectionError", "Timeout", "LocalEntryNotFoundError"}


def gist(error: BaseException) -> str:
    """Returns the start of what a library said."""
    return shorten(str(error)[:2000], 200, placeholder="…").rstrip(".") or type(error).__name__


def out_of_memory(error: BaseException) -> bool:
    return any(
        isinstance(cause, MemoryError)
        or (isinstance(cause, RuntimeError | OSError) and _MEMORY.search(str(cause)))
        for cause in _causes(error)
    )


def gpu_fault(error: BaseException) -> bool:
    """Says whether the GPU cannot do the work: too old a card, or an operation that it lacks."""
    unsuited = isinstance(error, UnsuitedDevice)
    return unsuited or (isinstance(error, RuntimeError) and bool(_GPU.search(str(error))))


def no_memory(model: str) -> TagwiseError:
    return SetupError(
        f"There is too little free memory for {model}.",
        "Close other programs, or choose a smaller model.",
    )


@contextmanager
def explained(model: str) -> Iterator[None]:
    """Frames the fetching and loading of a model: whatever goes wrong becomes a `TagwiseError`."""
    try:
        with trusting_the_system():
            yield
    except TagwiseError:
        raise
    except Exception as error:
        raise _explain(model, error) from error


def _explain(model: str, error: Exception) -> TagwiseError:
    if out_of_memory(error):
        return no_memory(model)
    causes = list(_causes(error))
    statuses = {getattr(getattr(cause, "response", None), "status_code", 0) for cause in causes}
    if isinstance(error, ModuleNotFoundError) and error.name:
        library = error.name.partition(".")[0]
        return SetupError(
            f"{model} needs {library}, which is not installed.", "Install it with pip."
        )
    if lacks_windows_runtime(error):
        return SetupError(f"{model} needs the Visual C++ runtime.", INSTALL_RUNTIME)
    if any(getattr(cause, "errno", None) == errno.ENOSPC for cause in causes):
        return SetupError(f"The disk has no room for {model}.", "Free some space and try again.")
    if certificate_problem(error, model):
        return SetupError(
            f"{model} has to be downloaded, and its server's security certificate was refused.",
            "Check this computer's date. If your network has a proxy, ask its helpdesk to install "
            "the proxy's certificate on this computer.",
        )
    if statuses & {401, 403, 404}:
        return SetupError(
            f"There is no public model called {model}, or the network blocks it, and there is no "
            "folder of that name.",
            "Check the spelling, or give the full path of the model's folder.",
        )
    if any(type(cause).__name__ == "ChunkedEncodingError" for cause in causes):
        return TagwiseError(
            f"The download of {model} was broken off. Try again: it goes on where it stopped."
        )
    if any(statuses) or any(
        kind.__name__ in _NO_NETWORK for cause in causes for kind in type(cause).__mro__
    ):
        return SetupError(
            f"{model} has to be downloaded, and its server cannot be reached.",
            "Connect to the internet and try again, or choose a model that is on this computer.",
        )
    return SetupError(
        f"{model} could not be loaded ({gist(error)}).",
        "Check that it is a model for this tagger; if it is, its files may be damaged, so fetch "
        "them again.",
    )


def lacks_windows_runtime(error: BaseException) -> bool:
    """Says whether a library failed to load for want of the runtime that Windows does not ship."""
    return any(
        isinstance(cause, ImportError | OSError) and _NO_RUNTIME.search(str(cause))
        for cause in _causes(error)
    )


def _causes(error: BaseException | None) -> Iterator[BaseException]:
    while error is not None:
        yield error
        error = error.__cause__
