"""One reader for each way that labelled data is stored."""
