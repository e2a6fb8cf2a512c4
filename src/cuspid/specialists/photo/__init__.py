"""What is read from the encoder's view of a photo or a slide."""
