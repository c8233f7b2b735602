"""Term vectors, lexical distance, and the cues that tell where a link may lead."""
