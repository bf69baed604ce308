"""Times each stage beside its peer. Run it with `python -m scripts.benchmark`."""
