"""Which bytes of UTF-8 make words, for term vectors and sketches alike."""

WIDE = 0xE3
"""From here on, a byte starts a character of a script that may have no spaces."""

FOLDED = bytes(byte if byte > 127 or chr(byte).isalnum() else 32 for byte in range(256)).lower()
"""For `bytes.translate`: ASCII letters go to lower case, and ASCII that is no letter or digit to a space."""
