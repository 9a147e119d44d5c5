"""A room answers one spot check on the biographies, while the host's screen shows the scores.

python -m benchmarks.room [--visitors 30] [--answers 5] [--seconds 8]

Visitors join at the same moment, and take about `--seconds` over each question, which the gold
answers. With 0 they all press at once. The peer is one visitor who has the room alone.
"""

import argparse
import html
import random
import re
import statistics
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import httpx

from benchmarks.biographies import GOLD, biographies
from benchmarks.gold_corpora import judge
from scoring.spot_check.pool import PooledName
from tagwise.decide import verdict_words
from tagwise.decide.judges import answer_counts
from tagwise.decide.spot_check import SpotCheck
from tagwise.decide.verdict import Verdict
from tagwise.judgements.answers import answers_by_judge, withdraw
from tagwise.query.choices import Choices
from tagwise.query.view import View
from tagwise.store.study import Study
from tests.support.app import chromium, new_page, running_app, visit


def prepared(path):
    """Returns the gold's names by document, and leaves the study without its gold."""
    with biographies(path) as study:
        annotated = View(study, Choices(lenses=("anchor",))).annotated([GOLD])
        truth = {document.id: layers[GOLD].mentions for document, layers in annotated}
        study.remove_layer(GOLD)
        study.settings.update(lenses=["anchor"], seed=1)
    return truth


def form_for(study, truth, name):
    """What this visitor would press. The study says which question is on the screen."""
    *_, given = (j for j in study.judgements.of("question") if j.judge == name)
    question = PooledName(*given.place)
    ruling, fix = judge(question, truth[question.document], ("PER", "LOC", "ORG"))
    if fix:
        return {"words": fix.name(study.document(question.document).text), "kind": fix.label}
    return {"answer": ruling}


def visitor(link, study, truth, name, answers, seconds):
    """Returns how long each question took to come."""
    waits, chance = [], random.Random(name)
    with httpx.Client(follow_redirects=True, trust_env=False, timeout=60) as client:
        address, form = link, {"name": name}
        for _ in range(answers + 1):
            began = time.perf_counter()
            page = client.post(address, data=form)
            waits.append(time.perf_counter() - began)
            assert page.status_code == 200, html.unescape(page.text)
            if len(waits) <= answers:
                time.sleep(seconds * chance.uniform(0.5, 1.5))
                asked = re.search(r'name="asked" value="(\d+)"', page.text)[1]
                address, form = page.url, {"asked": asked, **form_for(study, truth, name)}
        client.post(address, data=form)  # A second tap on the last button.
    return waits


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--visitors", type=int, default=30)
    parser.add_argument("--answers", type=int, default=5)
    parser.add_argument("--seconds", type=float, default=8)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as home, chromium() as browser:
        truth = prepared(path := Path(home, "studies", "biographies.tagwise"))
        with (
            running_app(home, env={"TAGWISE_ROOM_ADDRESS": "127.0.0.1"}) as app,
            Study(path) as study,
        ):
            host = new_page(browser)
            host.goto(app.url)
            visit(host, "Judge together")
            host.get_by_role("button", name="Open the spot check to a room").click()
            link = host.locator("code", has_text="/room/").inner_text()
            alone = statistics.median(visitor(link, study, truth, "alone", 5, 0))
            withdraw(study, "alone")

            def one(name):
                return visitor(link, study, truth, name, options.answers, options.seconds)

            names, began = [f"visitor {n}" for n in range(options.visitors)], time.perf_counter()
            with ThreadPoolExecutor(len(names)) as pool:
                waits = sorted(wait for own in pool.map(one, names) for wait in own)
            questions = len(answers_by_judge(study))
            host.get_by_text(f"{len(names) * options.answers} answers saved").wait_for()
            took = time.perf_counter() - began
            verdict = Verdict.of(study, Choices.saved(study))
            headline = verdict_words.headline(verdict)
            assert answer_counts(study) == dict.fromkeys(names, options.answers)
            assert SpotCheck(study, verdict.choices).sample().size == questions
    median = statistics.median(waits)
    print(f"{len(names) * options.answers} answers to {questions} questions, all counted once.")
    print(f"After {took:.0f} s: {headline}.")
    print(
        f"Next question: median {median:.2f} s ({median / alone:.1f} times the peer's {alone:.2f}),"
    )
    print(
        f"slowest {waits[-1]:.2f} s, and {sum(w < 1 for w in waits) / len(waits):.0%} within 1 s."
    )


if __name__ == "__main__":
    main()
