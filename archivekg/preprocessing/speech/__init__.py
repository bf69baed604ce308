"""Sound to timed text: decoding, voice detection and Whisper."""
