"""The classifiers' scores: Tables 2 and 4 and Figs. 4 to 6 of Semnani et al."""

import pandas as pd

from sabatier.evaluation.results import Evaluation
from sabatier.evaluation.variants import Variant
from sabatier.report.blocks import Block, Figure, Figures, Notes, Section, Table, Text
from sabatier.report.figures.charts import boxes, grouped_columns, histograms
from sabatier.report.findings import Findings
from sabatier.report.style import PANEL, WIDE
from sabatier.report.words import SEMNANI, counted, fixed

_CALLS = {"accuracy": "Accuracy", "precision": "Precision", "recall": "Recall", "f1": "F1"}
_RANKS = {
    "average_precision": "Average precision",
    "roc_auc": "ROC AUC",
    "precision_at_5": "Precision at 5",
}
_TABLES = {
    Variant.RESAMPLED: ("With resampling", "Table 2"),
    Variant.UNRESAMPLED: ("Without resampling", "Table 4"),
    Variant.GROUP_FLAGS: ("With resampling and flags for periodic groups", "section 10"),
}
_PLAIN_TREES = {
    Variant.NAIVE_GROUP_FLAGS: ("4a", "A plain tree, with group flags"),
    Variant.NAIVE: ("4b", "A plain tree"),
    Variant.GROUP_FLAGS: ("4c", "Stratified and resampled, with group flags"),
    Variant.RESAMPLED: ("4d", "Stratified and resampled"),
}


def scores(findings: Findings) -> Section | None:
    evaluation = findings.evaluation
    if evaluation is None:
        return None
    text = (
        f"Scores on held-out rows, over {counted(evaluation.splits, 'split')}: the mean ± the "
        "standard deviation, or for the three ranking scores the mean and its 95% interval. Where "
        "hits are rare, a model that never calls one has a high accuracy, so read the others."
    )
    blocks: list[Block] = [Text(text), Notes(evaluation.notes), *_tables(evaluation)]
    if len(evaluation.models) > 1:
        blocks.append(Figures(_overview(evaluation)))
    blocks += [Figures(_resampling(evaluation)), Figures(_plain_trees(evaluation))]
    return Section("scores", "Scores", blocks)


def _tables(evaluation: Evaluation) -> list[Table]:
    tables = []
    for variant, (title, source) in _TABLES.items():
        rows = []
        summary = evaluation.summary[evaluation.summary["variant"] == variant]
        for model, own in summary.groupby("model", sort=False):
            metrics, row = own.set_index("metric"), {"Model": str(model)}
            for metric, heading in (_CALLS | _RANKS).items():
                mean, std, low, high = map(
                    fixed, metrics.loc[metric, ["mean", "std", "low", "high"]]
                )
                row[heading] = f"{mean} ± {std}" if metric in _CALLS else f"{mean} ({low}–{high})"
            rows.append(row)
        compared = len(evaluation.models) > 1 or variant.resampled
        tables.append(Table(*((title, f"As {SEMNANI}, {source}.") if compared else ("", "")), rows))
    return tables


def _overview(evaluation: Evaluation) -> list[Figure]:
    splits = evaluation.scores.groupby(["model", "variant"])
    main = {m: splits.get_group((m, evaluation.variants(m)[0])) for m in evaluation.models}
    table = pd.concat(main.values()).rename(columns=_CALLS).groupby("model", sort=False)
    calls = table[list(_CALLS.values())]
    return [
        Figure(
            "semnani-fig-05-scores",
            grouped_columns(calls.mean(), calls.std(ddof=0), "Score", WIDE),
            "Every model",
            f"Means, with standard deviations over splits. As {SEMNANI}, Fig. 5.",
            wide=True,
        ),
        *(
            Figure(
                f"spread-of-{metric.replace('_', '-')}",
                boxes({model: own[metric].to_numpy() for model, own in main.items()}, label, PANEL),
                f"{label} from split to split",
                "Boxes span the quartiles and lines the full range; the dot is the mean.",
            )
            for metric, label in (("f1", "F1"), ("roc_auc", "ROC AUC"))
        ),
    ]


def _resampling(evaluation: Evaluation) -> list[Figure]:
    both = {Variant.RESAMPLED: "With resampling", Variant.UNRESAMPLED: "Without"}
    models = [m for m in evaluation.models if set(both) <= set(evaluation.variants(m))]
    figures = []
    for metric, label in _CALLS.items() if models else ():
        own = evaluation.summary[evaluation.summary["metric"] == metric]
        means, spreads = (
            own.pivot(index="model", columns="variant", values=value)
            .loc[models, list(both)]
            .rename(columns=both)
            for value in ("mean", "std")
        )
        svg = grouped_columns(means, spreads, label, PANEL)
        title, caption = f"{label} and resampling", f"As {SEMNANI}, Fig. 6."
        figures.append(Figure(f"semnani-fig-06-{metric}", svg, title, caption))
    return figures


def _plain_trees(evaluation: Evaluation) -> list[Figure]:
    trained, figures = evaluation.variants("tree"), []
    trees = evaluation.scores[evaluation.scores["model"] == "tree"]
    for variant, (panel, title) in _PLAIN_TREES.items():
        if Variant.NAIVE in trained and variant in trained:
            own = trees[trees["variant"] == variant]
            svg = histograms({"Accuracy": own["accuracy"], "F1": own["f1"]})
            caption = f"One decision tree's scores over splits. As {SEMNANI}, Fig. {panel}."
            figures.append(Figure(f"semnani-fig-0{panel}-tree", svg, title, caption))
    return figures
