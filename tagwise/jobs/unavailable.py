"""Which taggers cannot be used here, and why."""

import platform

from ner_runners import taggers
from ner_runners.base import Tagger
from tagwise.jobs import policy
from tagwise.wording import listed


def unavailable() -> dict[str, str]:
    """Returns, by title, a sentence for each name tagger that is absent here or lacks models."""
    rules, reasons = policy.current(), {}
    for tagger in (tagger for tagger in taggers().values() if tagger.task == "ner"):
        if tagger.name in rules.withheld:
            reasons[tagger.title] = rules.withheld[tagger.name]
        elif rules.offers(tagger) and (modules := policy.missing(tagger)):
            reasons[tagger.title] = not_installed(tagger, modules)
    return reasons


def not_installed(tagger: Tagger, absent: list[str]) -> str:
    """Says what the tagger lacks, and how to get it if it can be had."""
    if "torch" in absent and (computer := _without_pytorch()):
        return (
            f"{tagger.title} needs PyTorch, which is not made for {computer}. Use the other "
            "taggers, or run it on another computer and bring the study here as an archive."
        )
    pronoun = "them" if len(absent) > 1 else "it"
    remedy = "--with content" if tagger.task == "content" else "on your own computer"
    return (
        f"{tagger.title} needs {listed(absent)}, which this installation lacks. "
        f"Starting Tagwise as python run.py {remedy} installs {pronoun}."
    )


def _without_pytorch() -> str | None:
    """The kinds of Mac on which requirements.txt leaves PyTorch out."""
    release, _, machine = platform.mac_ver()
    if release and machine != "arm64":
        return "Macs with an Intel processor"
    return "macOS before version 14" if release and int(release.split(".")[0]) < 14 else None
