"""One reader for each dictionary format."""
