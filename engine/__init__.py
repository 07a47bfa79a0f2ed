"""Conversational case-based reasoning on numpy."""

from engine.cases import Case
from engine.consultation import Consultation, Question
from engine.errors import InputError
from engine.loading import load_pack
from engine.pack import Pack
from engine.result import Result

__all__ = ["Case", "Consultation", "InputError", "Pack", "Question", "Result", "load_pack"]
