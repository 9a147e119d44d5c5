"""`tagwise documents` and `search`: what a study's texts are, and where words stand in them."""

from argparse import ArgumentParser, Namespace

from tagwise.cli.base import (
    add_documents_filter,
    add_output,
    add_study,
    command,
    open_study,
    say,
    write_csv,
)
from tagwise.errors import TagwiseError
from tagwise.wording import listed


def _documents_arguments(parser: ArgumentParser) -> None:
    add_study(parser)
    parser.add_argument(
        "--date-field", metavar="FIELD", help="which field is the date; the study keeps it"
    )
    add_documents_filter(parser)
    add_output(parser)


@command(
    "documents",
    "List the documents with their year, language and metadata, as CSV.",
    _documents_arguments,
)
def run_documents(options: Namespace) -> None:
    from tagwise.compare.document_table import documents_table, languages_sentence
    from tagwise.query.dates import date_field, dates_sentence, is_guessed

    if options.date_field:
        _choose_date(options.study, options.date_field)
    with open_study(options) as study:
        write_csv(documents_table(study), options.output, study)
        say(f"{dates_sentence(study)} {languages_sentence(study)}".strip())
        if is_guessed(study):
            say(f"The date is the field {date_field(study)}. Choose another with --date-field.")


def _choose_date(name: str, typed: str) -> None:
    from tagwise.query.catalogue import metadata

    with open_study(Namespace(study=name)) as study:
        fields = {str(field).casefold(): str(field) for field in metadata(study).columns}
        if typed.casefold() not in fields:
            known = f"Use {listed(fields.values(), 'or')}." if fields else "They have no metadata."
            raise TagwiseError(f"The documents have no field called {typed}. {known}")
        study.settings.date_field = fields[typed.casefold()]


def _search_arguments(parser: ArgumentParser) -> None:
    add_study(parser)
    parser.add_argument(
        "words",
        nargs="+",
        metavar="WORDS",
        help="a word or a phrase, in any case and with or without accents; also Kuru*, A OR B "
        "and A AND B",
    )
    add_documents_filter(parser)
    add_output(parser)


@command("search", "List where words stand in the texts, as CSV.", _search_arguments)
def run_search(options: Namespace) -> None:
    from tagwise.query.search import Search

    with open_study(options) as study:
        search = Search(study, " ".join(options.words))
        write_csv(search.table(), options.output, study)
        say(search.sentence())
