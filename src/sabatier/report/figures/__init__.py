"""Figures: plain values in, SVG text out."""
