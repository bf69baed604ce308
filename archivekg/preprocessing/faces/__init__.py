"""Finding faces, and naming those of enrolled people."""
