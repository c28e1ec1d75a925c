"""The interval methods by name, and the works that they come from."""

from enum import Enum


class Reference(Enum):
    """Each is given in full in resources/help/references.md."""

    BEGG = "Begg and Greenes 1983"
    BOYD = "Boyd 2013"
    CLOPPER = "Clopper and Pearson 1934"
    DELONG = "DeLong 1988"
    FAY = "Fay and Feuer 1997"
    FLEISS = "Fleiss 1969"
    HARRELL = "Harrell 1996"
    HOLM = "Holm 1979"
    KOOPMAN = "Koopman 1984"
    MERCALDO = "Mercaldo 2007"
    NEWCOMBE = "Newcombe 1998a"
    NEWCOMBE_PAIRED = "Newcombe 1998b"
    NEWCOMBE_AUC = "Newcombe 2006"
    PRATT = "Pratt 1968"
    RUBIN = "Rubin 1981"
    SIMEL = "Simel 1991"
    VICKERS = "Vickers 2006"
    WILSON = "Wilson 1927"


class Technique(Enum):
    """`label` stands beside an interval, and `phrase` in a methods paragraph."""

    WILSON = "Wilson", "Wilson’s score method", Reference.WILSON
    EXACT = "Clopper–Pearson", "the exact method", Reference.CLOPPER
    PRATT = "Pratt", "Pratt’s form of the exact limits", Reference.PRATT
    WILSON_CORRECTED = (
        "Wilson, continuity-corrected",
        "Wilson’s method with the continuity correction",
        Reference.WILSON,
    )
    WILSON_MAPPED = "Wilson, transformed", "transformed Wilson limits"
    NEWCOMBE = "Newcombe", "Newcombe’s combination of two rates’ limits", Reference.NEWCOMBE
    KOOPMAN = "Koopman score", "the score method", Reference.KOOPMAN
    LOG = "log method", "the log method", Reference.SIMEL
    LOG_PADDED = "log method, ½ added to each cell", "the log method with ½ added to each cell"
    BAYES_KOOPMAN = "Bayes’ rule on the Koopman score limits", "Bayes’ rule on score limits", Reference.KOOPMAN
    BAYES_LOG = "Bayes’ rule on the log method limits", "Bayes’ rule on log limits", Reference.MERCALDO
    DIRICHLET = "Dirichlet quantiles", "quantiles of seeded Dirichlet draws with two cases spread over the cells"
    CAUTIOUS_DRAWS = "Dirichlet draws", "seeded Dirichlet draws with one extra case against each limit"
    KAPPA_WALD = "Wald (Fleiss–Cohen–Everitt)", "the large-sample variance", Reference.FLEISS
    DELONG = "DeLong", "DeLong’s variance", Reference.DELONG
    AUC_SCORE = "Newcombe score", "a score method", Reference.NEWCOMBE_AUC
    AUC_WIDER = (
        "logit DeLong or Newcombe score",
        "the wider of DeLong’s limits on the logit scale and Newcombe’s score limits",
        Reference.DELONG,
        Reference.NEWCOMBE_AUC,
    )
    BOYD = "logit (Boyd)", "the logit method", Reference.BOYD
    BEST_CUT = "Newcombe, over all thresholds", "Newcombe’s limits, widened for the search over thresholds"
    WALD = "Wald", "the normal approximation"
    PROFILE = "profile likelihood", "the profile likelihood"
    INVERTED = "inverted limits of the accuracy", "inverting the accuracy’s limits over the cuts"
    SANDWICH = "Wald, robust", "the larger of the model’s and the sandwich variance"
    GAMMA = "gamma (Fay–Feuer)", "the gamma method", Reference.FAY
    INDEPENDENT = "Newcombe, independent samples", "Newcombe’s combination of their limits", Reference.NEWCOMBE
    MCNEMAR = "Newcombe; exact McNemar", "paired intervals and McNemar’s exact test", Reference.NEWCOMBE_PAIRED
    PAIRED = "Newcombe, paired", "Newcombe’s combination of paired limits", Reference.NEWCOMBE_PAIRED
    DELONG_PAIRED = "DeLong, paired", "DeLong’s paired test", Reference.DELONG
    AUC_PAIRED = (
        "Newcombe; paired DeLong",
        "DeLong’s paired test, with Newcombe’s combination of the two areas’ limits",
        Reference.DELONG,
    )
    AUC_UNPAIRED = "Hanley–McNeil, unpaired", "each area’s own variance"
    UNITS = (
        "draws of whole cases",
        "a Bayesian bootstrap, with a conservative prior of half a case",
        Reference.RUBIN,
    )
    PAIRED_DRAWS = (
        "paired draws",
        "a paired Bayesian bootstrap, with a conservative prior of half a case",
        Reference.RUBIN,
    )
    REMATCHED = "paired bootstrap", "a paired Bayesian bootstrap that matched the threshold again in each draw"

    def __init__(self, label: str, phrase: str, *references: Reference) -> None:
        self.label, self.phrase, self.references = label, phrase, references
