"""The records that alignment is trained on: labelled sets, and records generated from them."""
