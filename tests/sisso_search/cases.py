"""The tables on which the Fortran code was run, with its errors and times."""

import json
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd

from sabatier.sisso_search.search import search
from sabatier.sisso_search.settings import SissoSettings
from sabatier.sisso_search.units import split_headers

REFERENCE = Path(__file__).parent / "reference"
FORTRAN = json.loads((REFERENCE / "fortran.json").read_text())["cases"]


@dataclass(frozen=True)
class Case:
    features: pd.DataFrame
    target: np.ndarray
    units: tuple
    settings: SissoSettings

    @classmethod
    def of(cls, features, target, **settings):
        names, units = split_headers(list(features))
        values = features.set_axis(names, axis=1).astype(float)
        return cls(values, np.asarray(target, float), units, SissoSettings(**settings))

    def search(self, **options):
        values, names = self.features.to_numpy(), list(self.features)
        return search(values, self.target, names, self.settings, units=self.units, **options)

    def rmse_from_text(self, model):
        """Through pandas' parser, so that it is the printed formula that is judged."""
        predicted = self.features.eval(model.text(digits=17), engine="python")
        return float(np.sqrt(np.mean((predicted - self.target) ** 2)))


def fortran_case(name, folder=REFERENCE, **changes):
    case = FORTRAN[name]
    table = pd.read_csv(folder / case["file"])
    features = table[case.get("features", table.columns[2:])]
    return Case.of(features, table[case["target"]], **case["settings"] | changes)


def random_table(rows=30, columns=4, seed=0):
    values = np.random.default_rng(seed).uniform(0.5, 3, (rows, columns))
    return pd.DataFrame(values, columns=list("abcdefghijkl"[:columns]))
