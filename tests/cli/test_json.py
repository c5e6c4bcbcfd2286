"""The keys that scripts rely on."""

from pathlib import Path

import pandas as pd

METRICS = {
    "accuracy",
    "precision",
    "recall",
    "f1",
    "average_precision",
    "roc_auc",
    "precision_at_5",
}


def test_check(answer):
    table = pd.read_csv("lab.csv").astype({"Yield (%)": object})
    table.loc[[0, 1], "Yield (%)"] = ["", "failed"]
    table.to_csv("lab.csv", index=False)
    checked = answer("check", "--threshold", 20)
    assert [checked[key] for key in ("rows", "measured", "pending", "failed")] == [60, 58, 1, 1]
    assert checked["hits"] == (table["Yield (%)"][2:] > 20).sum()
    assert checked["values"] == [None, None, *table["Yield (%)"][2:]]
    assert len(set(checked["catalysts"])) == 60
    assert checked["roles"]["Support"] == "support"
    assert isinstance(checked["notes"], list)


def test_evaluate(answer):
    options = ("--models", "logistic,tree", "--splits", 2, "--resampling", "both", "--no-verdict")
    evaluated = answer("evaluate", *options)
    assert evaluated["verdict"] is None
    assert {(each["model"], each["resampling"]) for each in evaluated["results"]} == {
        (model, resampling) for model in ("logistic", "tree") for resampling in (True, False)
    }
    for each in evaluated["results"]:
        assert each["metrics"].keys() >= METRICS
        assert each["metrics"]["f1"].keys() >= {"mean", "std"}


def test_explain(answer):
    signed, unsigned = (
        {
            each["feature"]: each
            for each in answer("explain", "--model", m, "--splits", 2)["effects"]
        }
        for m in ("logistic", "tree")
    )
    assert signed["La"]["signed"] > 0 > signed["Mn"]["signed"]
    assert signed["La"]["count"] == (pd.read_csv("lab.csv") == "La").any(axis=1).sum()
    assert unsigned["La"]["signed"] is None
    assert unsigned["La"]["absolute"] > 0
    assert 0 <= unsigned["La"]["stability"] <= 1


def test_generate(answer):
    options = ("--model", "logistic", "--splits", 2, "-n", 40, "--beta")
    guided, blind = (answer("generate", *options, beta) for beta in ("80,8", "0,0"))
    assert guided["predicted_hit_fraction"] > blind["predicted_hit_fraction"]
    assert guided["candidates"][0].keys() >= {"name", "p_hit"}


def test_predict(answer):
    Path("ideas.csv").write_text("M1,M2,M3,Support\nMn,Cu,,SiO2\nLa,Sr,,BaO\n")
    poor, good = answer("predict", "--candidates", "ideas.csv")["predictions"]
    assert (poor["name"], good["name"]) == ("Cu-Mn/SiO2", "La-Sr/BaO")
    assert poor["mean"] + poor["std"] < good["mean"]
    assert poor["p_hit"] < 0.5 < good["p_hit"]


def test_suggest(answer):
    picks = answer("suggest", "-n", 3)["suggestions"]
    assert len({pick["name"] for pick in picks} - set(answer("check")["catalysts"])) == 3
    assert all(pick.keys() >= {"mean", "std", "p_hit", "reason"} for pick in picks)


def test_replay(answer):
    options = ("--strategy", "random", "--strategy", "none:rf:ucb", "--trials", 3)
    strategies = answer("replay", *options, "--iterations", 2)["strategies"]
    assert list(strategies) == ["random", "none:rf:ucb"]
    for milestone in ("batches_to_best", "batches_to_half_top"):
        batches = strategies["random"][milestone]
        assert len(batches) == 3
        assert set(batches) <= {1, 2, None}


def test_analyze(answer, lab):
    before = (lab / "lab.csv").read_bytes()
    analysed = answer("analyze", "-n", 4, "--out", "week 1")
    assert analysed["verdict"] == "good"
    assert len(pd.read_excel(lab / "week 1" / "next.xlsx")) == len(analysed["suggestions"]) == 4
    assert analysed["report"] == str(lab / "week 1" / "report.html")
    assert (lab / "lab.csv").read_bytes() == before
