"""Packs and cases on disk."""
