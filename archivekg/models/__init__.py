"""What the layers share: the BERT encoder, model loading, training and shipped weights."""
