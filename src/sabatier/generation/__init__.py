"""Relevance-guided sampling of new catalysts."""
