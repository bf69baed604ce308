"""Layer 1: files become located text, faces, summaries, keywords and topics."""
