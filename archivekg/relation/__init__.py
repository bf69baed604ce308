"""Layer 3: mentions become statements."""
