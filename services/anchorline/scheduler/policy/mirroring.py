"""When a host counts as a mirror of another."""

MIN_TWINS = 20
CONFIRMING_SHARE = 0.9
KEEPING_SHARE = 0.8
SAMPLE_EVERY = 16


def mirrored_origin(twins: dict[str, int], copies: int, earlier: str) -> str:
    """`twins` counts the host's pages that are folded into the same path, by the other origin."""
    if earlier and twins.get(earlier, 0) >= max(1, KEEPING_SHARE * copies):
        return earlier
    return next((origin for origin, count in twins.items() if count >= max(MIN_TWINS, CONFIRMING_SHARE * copies)), "")


def is_sample(key: bytes) -> bool:
    return key[-1] % SAMPLE_EVERY == 0
