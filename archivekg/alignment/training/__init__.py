"""Trains the fusion network. Only `network` imports torch."""
