"""Classifiers and surrogates, each with its search space."""
