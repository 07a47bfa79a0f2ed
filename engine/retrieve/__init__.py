"""Finds the cases that fit the answers, by the method that a pack names."""
