"""The conversation with a farmer. It knows no channel and no database."""

from bot.dialog.dialog import Dialog, Turn
from bot.dialog.state import State

__all__ = ["Dialog", "State", "Turn"]
