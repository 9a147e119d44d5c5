"""How long correcting takes in a large study, beside reading each of its texts once.

`python -m benchmarks.correcting [DOCUMENTS or STUDY]` repeats the biographies, or copies a study.
"""

import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.biographies import biographies, repeated
from tagwise.corpus.edits import Edit
from tagwise.decide.working_layer import corrected_layer
from tagwise.derived.corrected_layer import last_correction, saved_corrections
from tagwise.derived.rule_preview import RulePreview
from tagwise.judgements.corrections import Correction
from tagwise.query.choices import Choices
from tagwise.refresh import refresh
from tagwise.store.study import Study
from tagwise.undo import undo


def measure(study: Study) -> None:
    def timed(title, action, peer=None):
        began = time.perf_counter()
        result = action()
        seconds = time.perf_counter() - began
        print(f"{title:<52}{seconds:7.2f} s{seconds / (peer or seconds):7.2f}", flush=True)
        return result, seconds

    study.settings.chosen_layer = Choices.saved(study).systems[0]
    texts, peer = timed("Reading every text", lambda: sum(1 for _ in study.documents()))
    id_ = study.ids()[0]
    first, second = corrected_layer(study).mentions(id_)[:2]
    for title, mention in (("The first correction", first), ("A later one", second)):
        edit = Edit(mention.start, mention.end, "MISC")
        timed(title, lambda edit=edit: corrected_layer(study).correct(id_, edit), peer)
    timed("Opening a page", lambda: refresh(study, final_names=True), peer)
    layer = corrected_layer(study)
    preview, _ = timed(
        "The preview",
        lambda: RulePreview.of(layer, Correction.of(saved_corrections(study)[-1])),
        peer,
    )
    reach = len(layer.reach(preview.rule))
    timed(f"Everywhere ({reach:,} of {texts:,} texts)", lambda: layer.add(preview.rule), peer)
    timed("Undoing that", lambda: undo(study, last_correction(study)), peer)
    # Digits are the same in every copy of the biographies, so this stands for a common name.
    common = Correction(None, Edit(0, 1, "MISC"), "1")
    reach = len(layer.reach(common))
    timed(f"Everywhere ({reach:,} of {texts:,} texts)", lambda: layer.add(common), peer)


def main(what: str = "75000") -> None:
    with TemporaryDirectory() as folder:
        path = Path(folder, "large.tagwise")
        if what.isdigit():
            with biographies(Path(folder, "small.tagwise")) as small:
                repeated(small, path, int(what))
        else:
            with Study(what, check=False) as source:
                source.copy_to(path)
        with Study(path, check=False) as study:
            measure(study)


if __name__ == "__main__":
    main(*sys.argv[1:])
