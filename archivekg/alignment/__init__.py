"""Layer 4: mentions become entities."""
