"""Alembic's scripts. A revision's file name starts with its four-digit number."""
