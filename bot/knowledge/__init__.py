"""The packs on offer, what the office has taught, and the checks on both."""
