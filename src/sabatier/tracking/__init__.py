"""MLflow and the Optuna journal."""
