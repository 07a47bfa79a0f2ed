"""Reads a weather station's file: one row a day, read at the same hour."""

from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from bot.weather.days import Days, level
from bot.weather.hours import DAY, HOUR, Numbers
from engine import InputError
from engine.tables.cells import fold
from engine.tables.kinds import commonest
from engine.tables.table import Table, read_table

# A column's name, its unit, and the values that can be real.
COLUMNS = {
    "temp_c": ("°C", -90, 60),
    "rh_pct": ("%", 0, 100),
    "pressure_hpa": ("hPa", 400, 1100),
    "pressure_change_3h_hpa": ("hPa", -100, 100),
    "pressure_change_24h_hpa": ("hPa", -100, 100),
    "wind_kmh": ("km/h", 0, 400),
    "wind_ms": ("m/s", 0, 110),
    "rain_prev24h_mm": ("mm", 0, 2000),
    "rain_next24h_mm": ("mm", 0, 2000),
    "gauge_suspect": ("", 0, 1),
}


def read_stations(path: Path, utc_hour: float) -> dict[str, Days]:
    """Each station's usable days. A file without a `station` column holds one, named ""."""
    table = read_table(path, expect=["date", *COLUMNS])
    if not table.find("rain_prev24h_mm", "rain_next24h_mm"):
        raise InputError(
            f"{path} has no rain: add a column rain_prev24h_mm, "
            "with the millimetres of the 24 hours up to each reading."
        )
    table.column("rh_pct")  # the best sign of rain, so its absence is an error
    column = table.column("date")
    dates = column.dates()
    for row in column.rows[np.isnat(dates)][:1]:
        raise InputError(f"{path}, row {row} has no date. Add one, or delete the row.")
    times = dates.astype(np.int64) * DAY + round(utc_hour * HOUR)
    numbers = {name: _numbers(table, name) for name in COLUMNS}
    names = np.array(_station_names(table))
    stations = {}
    for name in dict.fromkeys(names.tolist()):
        own = np.flatnonzero(names == name)
        own = own[times[own].argsort(kind="stable")]
        for again in own[1:][np.diff(times[own]) == 0][:1]:
            raise InputError(
                f"{path}, row {column.rows[again]} repeats {dates[again]}. Keep one row a day."
            )
        stations[name] = _days(times[own], {key: cells[own] for key, cells in numbers.items()})
    return stations


def _station_names(table: Table) -> list[str]:
    """Each row's station, however it was typed, in its commonest spelling."""
    if not (column := table.find("station")):
        return [""] * len(table)
    names = {folded: commonest(spellings) for folded, spellings in column.levels().items()}
    folded = column.folded()
    return [names.get(folded[code], "") for code in column.codes.tolist()]


def _numbers(table: Table, name: str) -> Numbers:
    if not (column := table.find(name)):
        return np.full(len(table), np.nan)
    numbers = column.numbers()
    unit, least, most = COLUMNS[name]
    if (written := column.read_numbers().unit) and fold(written).strip("°") != fold(unit).strip(
        "°"
    ):
        raise InputError(f"{table.path}, column {name!r} is in {written}: convert it to {unit}.")
    for wrong in np.flatnonzero((numbers < least) | (numbers > most))[:1]:
        raise InputError(
            f"{table.path}, row {column.rows[wrong]}, column {name!r}: {numbers[wrong]:g} is not "
            f"between {least} and {most}. Correct it, or leave the cell empty."
        )
    for share in np.flatnonzero((numbers > 0) & (numbers < 1))[:1] if unit == "%" else ():
        raise InputError(
            f"{table.path}, row {column.rows[share]}, column {name!r}: {numbers[share]:g} seems "
            "to be a fraction. Multiply by 100, so that it is a percentage."
        )
    return numbers


def _days(times: NDArray[np.int64], columns: dict[str, Numbers]) -> Days:
    def days_later(values: Numbers, days: int) -> Numbers:
        adjacent = np.roll(times, -days) == times + days * DAY
        return np.where(adjacent, np.roll(values, -days), np.nan)

    def either(given: Numbers, derived: Numbers) -> Numbers:
        return np.where(np.isnan(given), derived, given)

    trusted = np.where(columns["gauge_suspect"] == 1, np.nan, 1)
    before, after = columns["rain_prev24h_mm"] * trusted, columns["rain_next24h_mm"] * trusted
    pressure = columns["pressure_hpa"]
    readings = {
        "humidity": columns["rh_pct"],
        "pressure": pressure,
        "pressure-3h": columns["pressure_change_3h_hpa"],
        "pressure-24h": either(
            columns["pressure_change_24h_hpa"], pressure - days_later(pressure, -1)
        ),
        "temperature": columns["temp_c"],
        "wind": either(columns["wind_kmh"], columns["wind_ms"] * 3.6),
        "rain-before": level(either(before, days_later(after, -1))),
    }
    return Days(times, readings, either(after, days_later(before, 1)) * trusted).usable()
