"""URLs: their normal form, their sites and their fingerprints."""
