"""Understands farmers' own words, offline, from the vocabulary in the packs."""

from bot.language.reader import Reader
from bot.language.reading import Doubt, Reading

__all__ = ["Doubt", "Reader", "Reading"]
