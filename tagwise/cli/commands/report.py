"""`tagwise report`."""

from argparse import ArgumentParser, Namespace

from tagwise.cli.base import Command, add_output, add_study, catch_up, output_file, say


def arguments(parser: ArgumentParser) -> None:
    add_study(parser)
    add_output(parser)


def run(options: Namespace) -> None:
    from tagwise.decide.verdict import Verdict
    from tagwise.decide.verdict_words import headline
    from tagwise.export.report import report_html
    from tagwise.query.choices import Choices
    from tagwise.store.workspace import locate

    with locate(options.study) as study, output_file(options.output, study) as out:
        catch_up(study)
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
