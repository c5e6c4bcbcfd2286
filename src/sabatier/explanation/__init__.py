"""Importances, layer-wise relevance propagation and their aggregation."""
