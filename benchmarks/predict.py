"""Train on the 300 random catalysts of `ocm-yields`, and predict those that were made later."""

import pandas as pd
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score

import sabatier
from benchmarks.harness import mirror, print_table
from benchmarks.tables import TABLES

_HIT, _SLOTS = 13, ["M1", "M2", "M3", "Support"]


def main() -> None:
    ocm = TABLES["ocm-yields"]
    table = pd.read_csv(mirror() / ocm.file)
    early, later = table[: ocm.rows], table[ocm.rows :]
    answer = sabatier.predict(early, candidates=later[_SLOTS], target=ocm.target, threshold=_HIT)
    flags = pd.get_dummies(table[_SLOTS].stack()).groupby(level=0).max().drop(columns="none")
    measured = early[early["Temperature (C)"] > 0]
    logistic = LogisticRegression(class_weight="balanced")
    logistic.fit(flags.loc[measured.index], measured[ocm.target] > _HIT)
    yields = later[ocm.target].to_numpy()
    row = {
        "ROC AUC": roc_auc_score(yields > _HIT, answer["p_hit"]),
        "Logistic": roc_auc_score(yields > _HIT, logistic.decision_function(flags[ocm.rows :])),
        "Inside the intervals": ((answer["low"] <= yields) & (yields <= answer["high"])).mean(),
    }
    print_table([row])


if __name__ == "__main__":
    main()
