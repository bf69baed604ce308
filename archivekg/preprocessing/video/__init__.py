"""Recordings: keyframes, on-screen text, subtitle tracks, and their merge with speech."""
