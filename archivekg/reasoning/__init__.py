"""Layer 5: facts become inferred facts, each with its path."""
