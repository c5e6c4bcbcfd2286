"""The verbs, on files and pandas objects."""
