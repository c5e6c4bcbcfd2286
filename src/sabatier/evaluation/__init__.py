"""Splits, resampling, tuning, metrics and the verdict."""
