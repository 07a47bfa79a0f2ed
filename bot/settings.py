"""Settings, from `FIELDCASE_*` environment variables."""

import os
import re
from collections.abc import Mapping
from pathlib import Path

import msgspec
from platformdirs import user_data_path

from engine import InputError

PREFIX = "FIELDCASE_"
_WEB = (r"https?://[\w.\[\]:@%-]+(/\S*)?", "a web address such as https://example.org")
_WHOLE = (r"[1-9]\d*", "a whole number above 0")
_EXPECTED = {
    "token": (r"\d+:[\w-]+", "the token from @BotFather, such as 123456:ABC-def"),
    "telegram_url": _WEB,
    "weather_url": _WEB,
    "webhook_url": _WEB,
    "webhook_secret": (r"[\w-]{1,256}", "1 to 256 letters, digits, _ or -"),
    "database_url": (r"(sqlite:///|postgresql://).+", "sqlite:///FILE or postgresql://…"),
    "listen": (r"\S+:\d{1,5}", "HOST:PORT, such as 127.0.0.1:8080"),
    "send_rate": (r"\d+(\.\d+)?", "messages a second, or 0 for no pacing"),
    "shipped_packs": (r"(?i)true|false|0|1", "true or false"),
    "adviser_chat": (r"-?[1-9]\d*", "the adviser group's number, such as -1001234567890"),
    "advisers": (r"\d+(\s*,\s*\d+)*", "Telegram user numbers with commas between them"),
    "office_language": (r"[a-z]{2,3}", "a language code such as en"),
    "utc_offset": (r"[+-]?(1[0-4]|\d)(\.\d+)?", "hours from UTC, such as 5.5"),
    "keep_days": _WHOLE,
}


def _default_database() -> str:
    return f"sqlite:///{user_data_path('fieldcase') / 'fieldcase.sqlite3'}"


class Settings(msgspec.Struct, frozen=True, kw_only=True):
    token: str = ""
    telegram_url: str = "https://api.telegram.org"
    webhook_url: str = ""
    webhook_secret: str = ""
    listen: str = ""  # serves the webhook, health and metrics
    send_rate: float = 30
    database_url: str = msgspec.field(default_factory=_default_database)
    weather_url: str = ""
    weather_key: str = ""
    packs: str = ""
    shipped_packs: bool = True
    adviser_chat: int | None = None
    advisers: str = ""
    office_language: str = "en"
    utc_offset: float | None = None
    keep_days: int = 90

    def __repr__(self) -> str:
        return "Settings(…)"  # it holds secrets, and tracebacks print locals

    @property
    def adviser_ids(self) -> frozenset[int]:
        return frozenset(int(user) for user in self.advisers.split(",") if user)

    @property
    def pack_folders(self) -> list[Path]:
        folders = filter(None, self.packs.split(os.pathsep))
        # Path.expanduser raises for an unknown user, where a missing folder has a clear error.
        return [Path(os.path.expanduser(each)) for each in folders]  # noqa: PTH111


def read_settings(environment: Mapping[str, str] = os.environ) -> Settings:
    given = {
        name: value
        for name in Settings.__struct_fields__
        if (value := environment.get(PREFIX + name.upper(), "").strip())
    }
    for name, (pattern, expected) in _EXPECTED.items():
        if name in given and not re.fullmatch(pattern, given[name], re.ASCII):
            raise InputError(f"{PREFIX}{name.upper()} is not valid: set it to {expected}.")
    if ("adviser_chat" in given) != ("advisers" in given):
        raise InputError(f"Set both {PREFIX}ADVISER_CHAT and {PREFIX}ADVISERS, or neither.")
    try:
        return msgspec.convert(given, Settings, strict=False)
    except msgspec.ValidationError as error:
        name = str(error).rpartition("$.")[2].rstrip("`")
        expected = _EXPECTED[name][1]
        raise InputError(f"{PREFIX}{name.upper()} is not valid: set it to {expected}.") from None
