"""The one error that people, not programmers, have to fix."""


class InputError(ValueError):
    """A file, setting or answer is wrong. The message is one line with the cause and the fix."""
