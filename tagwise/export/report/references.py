"""BibTeX for the methods and the models behind a report."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from tagwise import __version__


class Cited(NamedTuple):
    """Some text of the report, and the BibTeX entries of what it says was used."""

    text: str
    references: tuple[str, ...] = ()


def joined(parts: Iterable[Cited], separator: str = " ") -> Cited:
    """Returns the parts as one text. A work is listed once, in whichever form came first."""
    stated = [part for part in parts if part.text]
    by_title: dict[str, str] = {}
    for entry in (entry for part in stated for entry in part.references if entry):
        by_title.setdefault(title_key(entry), entry)
    return Cited(separator.join(part.text for part in stated), tuple(by_title.values()))


def title_key(entry: str) -> str:
    """Returns the letters of an entry's title, which are the same however it is typed."""
    title = re.search(r"""(?is)\btitle\s*=(.*?)[}"]\s*(?:,\s*\w+\s*=|,?\s*}\s*$)""", entry)
    return re.sub(r"[\W_]", "", title[1] if title else entry).lower()


TAGWISE = f"""@misc{{tagwise,
  title = {{Tagwise}},
  note = {{Software, version {__version__}}}
}}"""
DAZA = """@misc{daza-fokkens-choosing,
  author = {Daza, Angel and Fokkens, Antske},
  title = {Choosing the Right Tool for You: Informed Evaluation of Text Analysis Tools},
  doi = {10.3384/ecp216.10}
}"""
EFRON = """@book{efron1993bootstrap,
  author = {Efron, Bradley and Tibshirani, Robert J.},
  title = {An Introduction to the Bootstrap},
  publisher = {Chapman and Hall},
  year = {1993}
}"""
WILCOXON = """@article{wilcoxon1945,
  author = {Wilcoxon, Frank},
  title = {Individual Comparisons by Ranking Methods},
  journal = {Biometrics Bulletin},
  volume = {1}, number = {6}, pages = {80--83}, year = {1945}
}"""
SCIPY = """@article{virtanen2020scipy,
  author = {Virtanen, Pauli and Gommers, Ralf and Oliphant, Travis E. and others},
  title = {{SciPy} 1.0: Fundamental Algorithms for Scientific Computing in {Python}},
  journal = {Nature Methods},
  volume = {17}, pages = {261--272}, year = {2020},
  doi = {10.1038/s41592-019-0686-2}
}"""
COCHRAN = """@book{cochran1977,
  author = {Cochran, William G.},
  title = {Sampling Techniques},
  edition = {3}, publisher = {Wiley}, year = {1977}
}"""
HANSEN = """@article{hansen1943sampling,
  author = {Hansen, Morris H. and Hurwitz, William N.},
  title = {On the Theory of Sampling from Finite Populations},
  journal = {The Annals of Mathematical Statistics},
  volume = {14}, number = {4}, pages = {333--362}, year = {1943}
}"""
HOWARD = """@article{howard2021time,
  author = {Howard, Steven R. and Ramdas, Aaditya and McAuliffe, Jon and Sekhon, Jasjeet},
  title = {Time-uniform, nonparametric, nonasymptotic confidence sequences},
  journal = {The Annals of Statistics},
  volume = {49}, number = {2}, pages = {1055--1080}, year = {2021}
}"""
ANGELOPOULOS = """@article{angelopoulos2023prediction,
  author = {Angelopoulos, Anastasios N. and Bates, Stephen and Fannjiang, Clara and
    Jordan, Michael I. and Zrnic, Tijana},
  title = {Prediction-powered inference},
  journal = {Science},
  volume = {382}, number = {6671}, pages = {669--674}, year = {2023}
}"""


class Architecture(NamedTuple):
    """A kind of transformer, and the paper that introduced it."""

    title: str
    authors: str
    """As the text cites them."""
    reference: str


def _preprint(title: str, first_authors: str, paper: str, year: int, number: str) -> Architecture:
    surname = first_authors.partition(",")[0]
    entry = f"""@misc{{{surname.lower()}{year}{re.sub("[^a-z]", "", title.lower())},
  author = {{{first_authors} and others}},
  title = {{{{{paper}}}}},
  year = {{{year}}}, eprint = {{{number}}}, archiveprefix = {{arXiv}}
}}"""
    return Architecture(title, f"{surname} et al. {year}", entry)


ARCHITECTURES = {
    "bert": _preprint(
        "BERT",
        "Devlin, Jacob and Chang, Ming-Wei and Lee, Kenton",
        "BERT: Pre-training of Deep Bidirectional Transformers for Language Understanding",
        2018,
        "1810.04805",
    ),
    "camembert": _preprint(
        "CamemBERT",
        "Martin, Louis and Muller, Benjamin",
        "CamemBERT: a Tasty French Language Model",
        2019,
        "1911.03894",
    ),
    "distilbert": _preprint(
        "DistilBERT",
        "Sanh, Victor and Debut, Lysandre and Chaumond, Julien",
        "DistilBERT, a distilled version of BERT: smaller, faster, cheaper and lighter",
        2019,
        "1910.01108",
    ),
    "electra": _preprint(
        "ELECTRA",
        "Clark, Kevin and Luong, Minh-Thang and Le, Quoc V.",
        "ELECTRA: Pre-training Text Encoders as Discriminators Rather Than Generators",
        2020,
        "2003.10555",
    ),
    "roberta": _preprint(
        "RoBERTa",
        "Liu, Yinhan and Ott, Myle and Goyal, Naman",
        "RoBERTa: A Robustly Optimized BERT Pretraining Approach",
        2019,
        "1907.11692",
    ),
    "xlm-roberta": _preprint(
        "XLM-R",
        "Conneau, Alexis and Khandelwal, Kartikay and Goyal, Naman",
        "Unsupervised Cross-lingual Representation Learning at Scale",
        2019,
        "1911.02116",
    ),
}
"""By the `model_type` in a model's configuration."""


def public_model(name: str, note: str) -> str:
    """Returns an entry for a model on the Hugging Face Hub."""
    title = re.sub(r"([_&%#$])", r"\\\1", name)
    return f"""@misc{{{re.sub("[^a-z0-9]+", "-", name.lower())},
  title = {{{{{title}}}}},
  url = {{https://huggingface.co/{name}}},
  note = {{{note}}}
}}"""
