"""The selectors that a strategy can name. Each is `(Request) -> columns`."""

SELECTORS = {
    "none": "sabatier.optimize.selectors.none:select",
    "static": "sabatier.optimize.selectors.sisso:select",
    "sisso": "sabatier.optimize.selectors.sisso:select",
    "mi": "sabatier.optimize.selectors.mi:select",
    "mrmr": "sabatier.optimize.selectors.mrmr:select",
    "rfe": "sabatier.optimize.selectors.rfe:select",
    "random": "sabatier.optimize.selectors.random:select",
}
STATIC = "static"
"""Selects as `sisso` does. A replay holds it to its first selection."""
