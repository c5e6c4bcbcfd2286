"""Catalyst discovery from small data."""
