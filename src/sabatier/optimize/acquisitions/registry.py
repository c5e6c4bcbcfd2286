"""The acquisitions that a strategy can name. Each is `(model, best) -> AcquisitionFunction`."""

ACQUISITIONS = {
    "ei": "sabatier.optimize.acquisitions.ei:expected_improvement",
    "ucb": "sabatier.optimize.acquisitions.ucb:upper_confidence_bound",
}
