"""Orders the layers and commits their results."""
