"""Born-digital documents. Each reader turns a file's bytes into a `content.Document`."""
