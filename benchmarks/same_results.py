"""Whether `score`, `divergence` and `export` give what the released commit gives.

Each version adds the biographies and HIPE itself. This one also reads the other's studies.
"""

import json
import shutil
import sys
import tempfile
from itertools import product
from pathlib import Path

from benchmarks.biographies import DATA, GOLD
from benchmarks.released import RELEASED, checkout, run_in
from tests.support.app import ROOT

MODES = ("exact", "contained", "partial", "bag", "iob")
LENSES = ("anchor", "anchor:every-occurrence", "trim", "titles", "annotated-only", "0min", "0max")
EXPORTS = [
    *([form] for form in ("jsonl", "csv", "xlsx", "workbook")),
    *([form, "--layers", GOLD] for form in ("conll", "brat", "label-studio", "nif", "tei")),
]
RUN = """
import hashlib, io, json, os, re, sys, zipfile
from contextlib import redirect_stderr, redirect_stdout
from tagwise.cli import main
os.chdir(sys.argv[1])
digests = {}
for command in json.loads(sys.argv[2]):
    with redirect_stdout(io.StringIO()) as out, redirect_stderr(io.StringIO()):
        assert main(command) == 0, command
    data = open("out", "rb").read() if "--output" in command else out.getvalue().encode()
    if data.startswith(b"PK"):
        with zipfile.ZipFile("out") as parts:
            # Without the time of writing, and brat's colours and keys, which the release lacks.
            names = [n for n in parts.namelist() if not re.search("docProps|visual|kb_short", n)]
            data = b"".join(map(parts.read, names))
    digests[" ".join(command)] = hashlib.sha256(data).hexdigest()
print(json.dumps(digests))
"""


def additions() -> list[list[str]]:
    hipe = DATA.absolute() / "hipe/hipe2020-en"
    return [
        ["add", "bio.tagwise", str(DATA.absolute() / "dutch-biographies/biographies.zip")],
        ["add", "hipe.tagwise", str(hipe / "gold"), "--as", GOLD],
        *(
            ["add", "hipe.tagwise", str(file), "--as", file.name.split("_")[0]]
            for file in sorted((hipe / "submissions").iterdir())
        ),
    ]


def commands() -> list[list[str]]:
    found = []
    for study in ("bio.tagwise", "hipe.tagwise"):
        score = ["score", study, "--gold", GOLD, "--labels", "all"]
        lenses = [["--lens", lens] for lens in (*LENSES, "omax", "outermost", "innermost")]
        both = ["--lens", "anchor", "--lens", "annotated-only"]
        found += [[*score, "--mode", m, *lens] for m, lens in product(MODES, [[], both])]
        found += [[*score, "--mode", m, *lens] for m, lens in product(["exact", "bag"], lenses)]
        found += [[*score, "--mode", m, "--counting", "paper"] for m in ("exact", "partial", "bag")]
        found += [["divergence", study, *lens] for lens in ([], both)]
        found += [["export", study, "--output", "out", "--format", *form] for form in EXPORTS]
    return found


def main() -> None:
    with tempfile.TemporaryDirectory() as scratch:
        old, new, migrated = (Path(scratch, name) for name in ("old", "new", "migrated"))
        trees = {old: checkout(Path(scratch)), new: ROOT, migrated: ROOT}
        for folder in (old, new):
            folder.mkdir()
            run_in(trees[folder], RUN, folder, json.dumps(additions()))
        shutil.copytree(old, migrated)
        asked = json.dumps(commands())
        given = {
            folder: json.loads(run_in(tree, RUN, folder, asked)) for folder, tree in trees.items()
        }
    differing = [
        f"{folder.name}: {command}"
        for folder in (new, migrated)
        for command, digest in given[old].items()
        if given[folder][command] != digest
    ]
    print(f"{len(differing)} of {2 * len(given[old])} results differ from {RELEASED}'s")
    sys.exit("\n".join(differing) or 0)


if __name__ == "__main__":
    main()
