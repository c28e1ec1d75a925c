"""The options of fourfold-cli. docs/command-line.md describes them."""

import argparse
from pathlib import Path
from typing import NoReturn, get_args

from core import __version__
from core.cli import checking, using
from core.cli.loading import add_file_options
from core.cli.options import count, names, number
from core.cli.reporting import add_report_options
from core.errors import InputError
from core.project import Goal
from core.stats.counts import OUTCOMES
from core.stats.thresholds import TARGETED, Rule, RuleKind
from core.uses import Cut

_RULES = "youden, f1, cost, sensitivity=0.95, specificity=0.9, precision=0.8, top=500 or accuracy=0.95"


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise InputError(f"{message[0].upper()}{message[1:].rstrip('.')}. See --help.")


def _rule(text: str) -> Rule | Cut:
    """A Cut is on a label’s confidence."""
    kind, _, target = text.partition("=")
    if kind.strip().lower() == "accuracy" and 0 < number(target) <= 1:
        return Cut(rule=Rule("precision", number(target)))
    for known in get_args(RuleKind):
        if kind.strip().lower() == known and bool(target) == (known in TARGETED):
            return Rule(known, (count if known == "top" else number)(target) if target else 0)
    raise argparse.ArgumentTypeError(f"use {_RULES}")


def _goal(text: str) -> Goal:
    metric, _, target = text.partition("=")
    try:
        return Goal(metric.strip(), number(target))
    except InputError as error:
        raise argparse.ArgumentTypeError(str(error)) from None


def parser() -> argparse.ArgumentParser:
    parser = _Parser(
        prog="fourfold-cli", description="How good is a classifier or diagnostic test?", allow_abbrev=False
    )
    parser.add_argument(
        "file", nargs="?", type=Path, metavar="FILE", help="a data file, a typed table or a .fourfold project"
    )
    parser.add_argument("--version", action="version", version=f"Fourfold {__version__}")

    add = parser.add_argument_group("counts, in place of a file").add_argument
    for outcome in OUTCOMES:
        add(f"--{outcome}", type=count, metavar="N")
    add("--equivocal", type=count, nargs=2, metavar="N", help="equivocal results among positives and among negatives")
    add("--table-a", type=count, nargs=4, metavar="N", help="another table to compare with: its tp, fp, fn and tn")

    add_file_options(parser)

    add = parser.add_argument_group("thresholds").add_argument
    add("--threshold", action="append", metavar="T", help="once for all scores, or once for each")
    add("--choose", type=_rule, metavar="RULE", help=_RULES)
    add("--assured", action="store_const", const=True, help="hold a sensitivity or specificity target on new cases")
    add("--not-probability", action="store_const", const=True, help="a score within 0 to 1 is not a probability")
    add(
        "--bands",
        type=lambda text: tuple(map(number, names(text))),
        metavar="A,B",
        help="edges of likelihood-ratio bands",
    )

    add = parser.add_argument_group("the setting").add_argument
    add("--prevalence", type=number, metavar="P", help="where the model will be used, such as 0.01")
    add("--cost-fn", type=number, metavar="X", help="the cost of a miss")
    add("--cost-fp", type=number, metavar="X", help="the cost of a false alarm")
    add("--benefit-tp", type=number, metavar="X", help="the benefit of a catch")
    add("--cost-action", type=number, metavar="X", help="the cost of acting on a flag")
    add("--agreement", action="store_const", const=True, help="the comparator is only another test")
    add(
        "--goal",
        type=_goal,
        action="append",
        default=[],
        metavar="KEY=P",
        help="such as sensitivity=0.9; a ceiling where lower is better; repeatable",
    )
    add(
        "--goals-on-estimate", action="store_const", const=True, help="judge goals on the estimate, not on its interval"
    )

    checking.add_options(parser)
    using.add_options(parser)

    add = parser.add_argument_group("figures").add_argument
    add("--confidence", type=number, metavar="0.95")
    add("--intervals", dest="family", choices=("recommended", "classic"))
    add("--beta", type=number, metavar="B", help="for f_beta; default 2")
    add("--sensitivity-weight", type=number, metavar="W", help="for weighted_balanced_accuracy; default 0.5")
    add("--group-metric", metavar="KEY", help="a metric to compare across groups, besides both error rates")
    add("--metrics", type=names, default=[], metavar="KEY,KEY", help="compute and print only these")

    add = parser.add_argument_group("output").add_argument
    add("--json", action="store_true")
    add("--save", type=Path, metavar="OUT.fourfold")
    add("--cases", metavar="NOUN", help="what the cases are, such as patients")

    add_report_options(parser)
    return parser
