"""The surrogates that a strategy can name."""

SURROGATES = {
    "gp": "sabatier.models.surrogates.gp:GaussianProcess",
    "gp-shared": "sabatier.models.surrogates.gp:SharedLengthProcess",
    "rf": "sabatier.models.surrogates.forest:Forest",
    "sisso": "sabatier.models.surrogates.formulas:FormulaEnsemble",
}
