"""The DVC stages: settings in, files out."""
