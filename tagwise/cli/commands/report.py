"""`tagwise report`."""

from argparse import ArgumentParser, Namespace

from tagwise.cli.base import Command, add_output, add_study, open_study, output_file, say


def arguments(parser: ArgumentParser) -> None:
    add_study(parser)
    add_output(parser)


def run(options: Namespace) -> None:
    from tagwise.decide.verdict import Verdict
    from tagwise.decide.verdict_words import headline
    from tagwise.export.report import report_html
    from tagwise.query.choices import Choices

    with open_study(options, final_names=True) as study, output_file(options.output, study) as out:
        verdict = Verdict.of(study, Choices.saved(study))
        out.write(report_html(verdict).encode())
        title = headline(verdict)
    say(f"{title}.")


REPORT = Command(
    "report",
    "Write the verdict as one HTML file, with the choices made in the app.",
    arguments,
    run,
)
