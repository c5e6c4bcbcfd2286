"""The numerical core: the space of expressions, screening and the subset search."""
