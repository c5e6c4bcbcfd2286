"""The kernel behind both `auto`s, and how any kernel is fitted."""
