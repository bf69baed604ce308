"""Layer 2: text becomes mentions."""
