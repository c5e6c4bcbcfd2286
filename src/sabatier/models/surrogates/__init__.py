"""Models of a measured result that say how unsure they are."""
