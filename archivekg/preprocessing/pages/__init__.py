"""Images and PDF pages: decoding, OCR and reading order."""
