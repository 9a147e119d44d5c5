"""Starts Tagwise from this folder, after installing what is missing. Needs only Python itself.

python run.py                  opens the app
python run.py COMMAND ...      the same as `tagwise COMMAND ...`
python run.py test [ARGS]      runs the tests
python run.py --with EXTRA     also installs an extra: content or cluster

Any Python from 3.8 runs this file. uv does the installing, and finds or fetches another Python if
the libraries have no builds for this one.
"""

from __future__ import annotations

import ctypes.util
import hashlib
import os
import platform
import re
import shutil
import subprocess
import sys
import sysconfig
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parent
LOCK = "requirements/lock.txt"
PYTHONS = ("3.11", "3.12", "3.13", "3.14")
EXTRAS = ("content", "cluster")

NO_NETWORK = "A download failed. Check the network, or the proxy that your institution requires."
NO_BUILD = "A library has no build for this computer. The lines above name it."
NO_RUNTIME = (
    "The taggers need Microsoft's Visual C++ Redistributable, which this Windows lacks. Install it "
    "from https://aka.ms/vs/17/release/vc_redist.x64.exe, and start Tagwise again."
)
CAUSES = {
    r"No space left|not enough space|quota exceeded|os error (28|112)\b": (
        "The disk is full. Tagwise needs about 3 GB, or 8 GB with an NVIDIA card."
    ),
    r"(WinError|os error) 206|name too long": "A file's path is too long for this system.",
    r"Permission denied|Access is denied|Read-only file|os error (5|13|32)\b": (
        "A file could not be written. Close any Tagwise that is running, and check that you may "
        "write in the folder named above."
    ),
    r"certificate": (
        "A server's certificate was refused. Check this computer's date, and whether a proxy or a "
        "virus scanner inspects downloads."
    ),
    r"ensurepip": "This Python cannot make environments. On Debian or Ubuntu, add python3-venv.",
    r"Failed to (fetch|download)|connection (broken|refused)|timed out|dns error": NO_NETWORK,
    r"No interpreter found": (
        f"No suitable Python was found. Install one from {PYTHONS[0]} to {PYTHONS[-1]}."
    ),
    r"no (usable )?wheels|wheel for the current platform|Failed to build": NO_BUILD,
    r"No solution found": f"The libraries asked for do not agree with each other or with {LOCK}.",
}
"""What an installer prints, and what it means. The first that matches counts."""


class InstallError(Exception):
    """A step failed. The message names its cause."""


def main(arguments: list[str]) -> int:
    extras = []
    while arguments[:1] == ["--with"]:
        if len(arguments) < 2 or arguments[1] not in (*EXTRAS, "test"):
            sys.exit(f"After --with, name an extra: {' or '.join(EXTRAS)}.")
        extras.append(arguments[1])
        arguments = arguments[2:]
    testing = arguments[:1] == ["test"]
    if testing or "test" in extras:
        extras = [*EXTRAS, "test"]
    environment = environment_folder()
    try:
        install(environment, ["requirements.txt", *(f"requirements/{e}.txt" for e in extras)])
    except InstallError as error:
        sys.exit(f"\nThe installation failed. {error}\nStart again to go on where it stopped.")
    if lacks_runtime():
        say(NO_RUNTIME)
    if testing:
        os.chdir(ROOT)
        arguments = arguments[1:] or ["-n", "3", "--dist", "loadfile", "--no-loadscope-reorder"]
    return hand_over(program(environment), "pytest" if testing else "tagwise", arguments)


def lacks_runtime() -> bool:
    """Says whether this is a Windows without the C++ library that PyTorch and spaCy need."""
    return platform.system() == "Windows" and not ctypes.util.find_library("msvcp140")


def environment_folder() -> Path:
    """Returns where the libraries go.

    Windows takes paths of 259 characters, of which PyTorch's own files need 186. So there it is a
    short path in the user's folder, which OneDrive also leaves alone.
    """
    if platform.system() != "Windows":
        return ROOT / ".venv"
    return Path.home() / ".tagwise" / hashlib.sha256(os.fsencode(ROOT)).hexdigest()[:8]


def program(environment: Path, name: str = "python") -> str:
    return str(environment / (f"Scripts/{name}.exe" if os.name == "nt" else f"bin/{name}"))


def other_python() -> str | None:
    """Returns the Python to ask uv for, or None if the running one has builds of the libraries."""
    if platform.system() == "Darwin" and "ARM64" in platform.version():
        native, wanted = platform.machine() == "arm64", "cpython-3.13-macos-aarch64-none"
    elif platform.system() == "Windows":  # On ARM too, where Windows emulates it.
        native, wanted = sysconfig.get_platform() == "win-amd64", "cpython-3.13-windows-x86_64-none"
    else:
        native, wanted = True, "cpython>=3.11,<3.14"
    usual = sys.implementation.name == "cpython" and not sysconfig.get_config_var("Py_GIL_DISABLED")
    return None if native and usual and sysconfig.get_python_version() in PYTHONS else wanted


def works(environment: Path) -> bool:
    """Returns whether its Python starts, is suitable, and is the one that it was made with."""
    probe = (
        "import os, runpy, sys, sysconfig; sys.exit(runpy.run_path(sys.argv[1])['other_python']()"
        " or not os.path.isdir(sysconfig.get_path('purelib')))"
    )
    command = [program(environment), "-I", "-c", probe, str(ROOT / "run.py")]
    try:
        return subprocess.run(command, capture_output=True).returncode == 0
    except OSError:
        return False


def install(environment: Path, lists: list[str]) -> None:
    """Installs the lists that are not marked as finished, so an interrupted install is resumed."""
    lock = (ROOT / LOCK).read_bytes()
    digests = (hashlib.sha256((ROOT / name).read_bytes() + lock).hexdigest() for name in lists)
    stamps = [environment / f"installed-{digest[:16]}" for digest in digests]
    usable = works(environment)
    if usable and all(stamp.exists() for stamp in stamps):
        return
    say(f"Installing what Tagwise needs in {environment}. The first time, this takes some minutes.")
    with tempfile.TemporaryDirectory() as scratch:
        uv, variables = fetch_uv(Path(scratch))
        if not usable:
            shutil.rmtree(environment, ignore_errors=True)
            python = other_python() or sys.executable
            step([uv, "venv", "-q", "--seed", "--python", python, str(environment)], variables)
        command = [uv, "pip", "install", "--python", program(environment), "-c", LOCK]
        command += [word for name in lists for word in ("-r", name)]
        backend = torch_backend(variables)
        try:
            step(command + ([f"--torch-backend={backend}"] if backend else []), variables)
        except InstallError as error:
            if not backend or str(error) not in (NO_NETWORK, NO_BUILD):
                raise
            say("Trying PyTorch's standard build: 3 GB larger on Linux, and no GPU on Windows.")
            step(command, variables)
    for stamp in stamps:
        stamp.touch()
    say("Installed.")


def fetch_uv(folder: Path) -> tuple[str, dict[str, str]]:
    """Installs uv in a folder. Returns it, and the variables that give it pip's settings."""
    step([sys.executable, "-m", "venv", str(folder)])
    pip = [program(folder), "-m", "pip", "--disable-pip-version-check"]
    step([*pip, "install", "-q", "-c", LOCK, "uv"])
    listing = subprocess.run([*pip, "config", "list"], capture_output=True, text=True).stdout
    variables = {"UV_SYSTEM_CERTS": "true"}
    for option, variable in (("index-url", "UV_DEFAULT_INDEX"), ("find-links", "UV_FIND_LINKS")):
        for value in re.findall(rf"^(?::env:|install|global)\.{option}='(.+)'", listing, re.M)[:1]:
            variables[variable] = ",".join(value.replace(r"\n", " ").split())
    return program(folder, "uv"), {**variables, **os.environ}


def torch_backend(variables: dict[str, str]) -> str | None:
    """Returns which of PyTorch's builds to ask uv for, or None for the standard one.

    The standard one has CUDA on Linux, even with no card, and none on Windows, even with one.
    """
    folders = filter(None, variables.get("UV_FIND_LINKS", "").split(","))
    if variables.get("UV_TORCH_BACKEND") or any(any(Path(f).glob("torch-*.whl")) for f in folders):
        return None  # The user has chosen a build.
    if shutil.which("nvidia-smi"):
        return "auto"
    return "cpu" if platform.system() == "Linux" else None


def step(command: list[str], variables: dict[str, str] | None = None) -> None:
    """Runs an installer, whose output goes to standard error: standard output is for results."""
    printed = []
    with subprocess.Popen(
        command, cwd=ROOT, env=variables, stdout=subprocess.PIPE, stderr=subprocess.STDOUT
    ) as process:
        for line in process.stdout or ():
            printed.append(line.decode(errors="replace").rstrip())
            if not printed[-1].startswith((" + ", " - ", " Downloaded")):  # Each library again.
                say(printed[-1])
    if process.returncode:
        found = (cause for sign, cause in CAUSES.items() if re.search(sign, str(printed), re.I))
        raise InstallError(next(found, "The lines above say why."))


def hand_over(python: str, module: str, arguments: list[str]) -> int:
    paths = [str(ROOT), os.environ.get("PYTHONPATH")]
    os.environ["PYTHONPATH"] = os.pathsep.join(filter(None, paths))
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # Nothing was compiled while installing.
    command = [python, "-P", "-m", module, *arguments]
    if os.name != "nt":  # Windows cannot replace a process.
        os.execv(python, command)
    return subprocess.call(command)


def say(message: str) -> None:
    print(message, file=sys.stderr, flush=True)


if __name__ == "__main__":
    try:
        sys.exit(main(sys.argv[1:]))
    except KeyboardInterrupt:
        sys.exit(130)
