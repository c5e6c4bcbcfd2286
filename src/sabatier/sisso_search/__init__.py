"""Formula search. Knows only numbers, names and units."""
