"""The content filter: turns bytes into text, links and fingerprints."""
