"""Models that tell hits from misses: the eight of Semnani et al., and `auto`."""
