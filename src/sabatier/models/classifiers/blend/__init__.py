"""The parts of the model `auto`."""
