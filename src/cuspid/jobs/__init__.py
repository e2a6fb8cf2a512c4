"""Work over many items that can be stopped and resumed."""
