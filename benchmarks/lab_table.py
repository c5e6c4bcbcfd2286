"""A made-up lab table of any size. No model or setting was chosen on it."""

from pathlib import Path

import numpy as np
import pandas as pd

TARGET = "Rate (mmol/h)"
METALS = ["Fe", "Co", "Ni", "Cu", "Ru", "Rh", "Pd", "Ag", "Ir", "Pt", "Mo", "Re"]
PROMOTERS = ["Li", "Na", "K", "Cs", "Ca", "Ba", "La", "Ce", "Zn", "Ga", "In", "Sn"]
SUPPORTS = ["Al2O3", "SiO2", "TiO2", "ZrO2", "MgO", "Nb2O5"]
_CHOICES = {
    "Metal": METALS,
    "Metal wt%": [1, 2, 5, 10],
    "Promoter": PROMOTERS,
    "Promoter wt%": [0.5, 1, 2],
    "Support": SUPPORTS,
    "Calcination (°C)": [350, 450, 550, 650],
}


def catalysts(rows: int, seed: int) -> pd.DataFrame:
    space = pd.MultiIndex.from_product(_CHOICES.values(), names=list(_CHOICES))
    return space.to_frame(index=False).sample(rows, random_state=seed)


def write_measured(rows: int, file: Path) -> Path:
    table, rng = catalysts(rows, seed=0), np.random.default_rng(0)
    effect = {name: rng.normal() for name in (*METALS, *PROMOTERS, *SUPPORTS)}
    metal, promoter, support = (table[c].map(effect) for c in ("Metal", "Promoter", "Support"))
    rate = metal * np.log1p(table["Metal wt%"]) + promoter * table["Promoter wt%"] / 2
    rate += support + metal * support / 2 - ((table["Calcination (°C)"] - 480) / 150) ** 2
    noisy = np.exp((rate + rng.normal(0, 0.4, rows)) / 3)
    table.assign(**{TARGET: noisy.round(3)}).to_csv(file, index=False)
    return file


def write_candidates(rows: int, file: Path) -> Path:
    catalysts(rows, seed=1).to_csv(file, index=False)
    return file
