"""Figures, the HTML page and the workbook of suggestions."""
