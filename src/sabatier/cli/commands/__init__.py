"""One module a command, each with `add_options` and `run`."""
