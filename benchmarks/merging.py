"""How far the suggested groups take an index toward an edition's own refs, which are hidden.

python -m benchmarks.merging quality FILE... [--groups 50]
python -m benchmarks.merging speed [--spellings 100000]

In `quality` a simulated user keeps the rows whose mentions mostly have the head's ref, and refuses
the others. The score is B-cubed F1 over the mentions with a ref, and the peer is spellings alone.
`speed` makes up names, and its peer is counting their index once.
"""

import argparse
import random
import statistics
import tempfile
import time
from collections import Counter, defaultdict
from pathlib import Path

from tagwise.corpus.links import NIL, canonical
from tagwise.corpus.model import Annotation, Document, Layer, Mention
from tagwise.importing import add_files, files_at
from tagwise.names.authority import as_spelling, authority
from tagwise.names.decisions import settle_group
from tagwise.names.index import NameIndex
from tagwise.names.suggestions import ON_THE_PAGE, suggestions
from tagwise.query.choices import Choices
from tagwise.query.view import View
from tagwise.store.study import Study

LABELS = ("PER", "LOC")


def hide_refs(source, study):
    """Fills the study with the linked names of the source, and returns each one's ref."""
    layer = max(source.layers(), key=lambda name: source.layer(name).by_people)
    refs, annotations = [], {}
    study.add_documents(source.documents())
    for document, layers in View(source, Choices()).annotated([layer]):
        names = layers[layer].mentions if layer in layers else ()
        linked = [m for m in names if m.label in LABELS and canonical(m.link) != NIL]
        refs += [((m.label, as_spelling(m.name(document.text))), m.link) for m in linked]
        annotations[document.id] = Annotation(tuple(m._replace(link=None) for m in linked))
    study.save_layer(Layer("hidden", "human"))
    study.put("hidden", annotations)
    return refs


def b_cubed(pairs):
    """F1 of the mentions, each given as its entry and its ref."""
    both, entries, refs = Counter(pairs), Counter(e for e, _ in pairs), Counter(r for _, r in pairs)
    precision = sum(n * n / entries[entry] for (entry, _), n in both.items()) / len(pairs)
    recall = sum(n * n / refs[ref] for (_, ref), n in both.items()) / len(pairs)
    return 200 * precision * recall / (precision + recall)


def simulate(study, refs, labels, groups):
    """Settles so many groups, and returns how many of their rows, besides the heads, were right."""
    right = offered = 0
    for _ in range(groups):
        index, uses = NameIndex(study, Choices(labels=labels), "hidden"), defaultdict(Counter)
        for name, ref in refs:
            uses[index.authority.entry(name)][ref] += 1
        for group in suggestions(index, ON_THE_PAGE)[:1]:
            names = [row.entry.key for row in group.rows]
            usual = {name: uses[name].most_common(1)[0][0] for name in names}
            same = [name for name in names if usual[name] == usual[names[0]]]
            settle_group(index, same, set(names) - set(same), names[0][1])
            right, offered = right + len(same) - 1, offered + len(names) - 1
    return right, offered


def scores(study, refs):
    entry = authority(study).entry
    by_label = ([(entry(n), ref) for n, ref in refs if n[0] == label] for label in LABELS)
    return ", ".join(f"{x} {b_cubed(pairs):.1f}" for x, pairs in zip(LABELS, by_label, strict=True))


def quality(folder, options):
    with Study(folder / "source.tagwise", create=True) as source:
        add_files(source, files_at(options.files))
        for number, rounds in enumerate([[LABELS], [(label,) for label in LABELS]]):
            with Study(folder / f"{number}.tagwise", create=True) as study:
                refs = hide_refs(source, study)
                if not number:
                    print(f"Spellings alone: {scores(study, refs)}.")
                tallies = [simulate(study, refs, labels, options.groups) for labels in rounds]
                right, offered = map(sum, zip(*tallies, strict=True))
                print(
                    f"{options.groups} groups {'for each label' if number else 'in all'}: "
                    f"{scores(study, refs)}, with {right} of {offered} rows right."
                )


def made_up_names(count):
    """Families of people with initials, titles and slips, and places with other endings."""
    chance, names = random.Random(1), {}

    def word():
        syllables = (chance.choice("bdfgklmnprstvz") + chance.choice("aeiou") for _ in range(4))
        return "".join(syllables)[: chance.randint(5, 8)].title()

    given = [word() for _ in range(300)]
    while len(names) < count:
        family, first, town = word(), chance.choice(given), word()
        people = [family, f"{first} {family}", f"{first[0]}. {family}", f"Mr {family}"]
        names |= dict.fromkeys([*people, f"Mrs {family}", f"{family}s"], "PER")
        names |= dict.fromkeys([town, f"{town}s", town.replace("k", "c")], "LOC")
    return list(names.items())[:count]


def fill(study, names):
    """Gives each name a few mentions, and the first ones many, in documents of a hundred."""
    uses = [name for rank, name in enumerate(names, 1) for _ in range(2 + 20_000 // rank)]
    random.Random(2).shuffle(uses)
    documents, annotations = [], {}
    for first in range(0, len(uses), 100):
        text, mentions = "", []
        for name, label in uses[first : first + 100]:
            mentions.append(Mention(len(text), len(text) + len(name), label))
            text += f"{name} was there. "
        documents.append(Document(str(first), text, language="en"))
        annotations[str(first)] = Annotation(tuple(mentions))
    study.add_documents(documents)
    study.save_layer(Layer("names"))
    study.put("names", annotations)
    return len(uses)


def timed(work):
    began = time.perf_counter()
    return work(), time.perf_counter() - began


def speed(folder, options):
    with Study(folder / "study.tagwise", create=True) as study:
        mentions = fill(study, made_up_names(options.spellings))

        def index():
            return NameIndex(study, Choices(), "names")

        def next_group():
            """What the page shows: the group, with a line for each of its rows."""
            group = suggestions(now := index(), ON_THE_PAGE)[0]
            return group, now.first_lines([row.entry.entry for row in group.rows])

        def merge():
            names = [row.entry.key for row in suggestions(index(), ON_THE_PAGE)[0].rows]
            settle_group(index(), names, (), names[0][1])
            next_group()

        spellings, peer = timed(lambda: len(index().entries))
        _, first = timed(next_group)
        groups, every = timed(lambda: len(suggestions(index())))
        merges = [timed(merge)[1] for _ in range(10)]
    print(f"{spellings:,} spellings with {mentions:,} mentions. Their index takes {peer:.1f} s.")
    print(f"The first group: {first:.1f} s ({first / peer:.1f} times that).")
    print(f"All {groups:,} groups, as for the command: {every:.1f} s more.")
    print(
        f"A merge and the next group: median {statistics.median(merges):.2f} s, "
        f"and at most {max(merges):.2f} s."
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("what", choices=["quality", "speed"])
    parser.add_argument("files", nargs="*", type=Path, help="an edition or a corpus with links")
    parser.add_argument("--groups", type=int, default=50)
    parser.add_argument("--spellings", type=int, default=100_000)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        (quality if options.what == "quality" else speed)(Path(folder), options)


if __name__ == "__main__":
    main()
