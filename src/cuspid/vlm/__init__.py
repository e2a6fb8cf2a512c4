"""Vision-language models: one protocol, its back ends, and the parsing of replies."""
