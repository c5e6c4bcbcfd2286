"""The parts of the page. Each turns findings into a section, or into nothing."""
