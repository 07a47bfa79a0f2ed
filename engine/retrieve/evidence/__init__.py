"""The default method: every answer reweighs every case by how likely that answer is for it."""

from engine.retrieve.evidence.weighing import weigh

__all__ = ["weigh"]
