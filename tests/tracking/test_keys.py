from hypothesis import given
from hypothesis import strategies as st
from mlflow.utils.validation import _validate_metric_name

from sabatier.tracking.mlflow_runs import safe_keys


def test_a_key_stays_readable():
    assert safe_keys(["Yield (%)", "T [°C]", "T (C)", "=1+1"]) == [
        "Yield pct",
        "T C",
        "T C 2",
        "1 1",
    ]


@given(st.lists(st.text(max_size=300), max_size=6))
def test_any_names_give_distinct_keys_that_mlflow_takes(names):
    keys = safe_keys(names)
    assert len(set(keys)) == len(names)
    for key in keys:
        _validate_metric_name(key)
