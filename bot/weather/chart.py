"""The next 24 hours as a small picture. It holds no words, so it suits every language."""

import io
from datetime import datetime, timedelta
from itertools import groupby

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageDraw, ImageFont

from bot.weather.hours import WET, Numbers

WIDTH, HEIGHT = 800, 620
LEFT, STEP = 92, 28  # where the first hour starts, and each hour's width
RIGHT = LEFT + 24 * STEP
FINE = 2  # drawn this much larger and then shrunk, for smooth edges
INK, FAINT, GREY = "#1c2530", "#e3e7eb", "#8a949e"
BLUE, ORANGE, GREEN, RED = "#1466c4", "#c85000", "#17803d", "#b3261e"
LEAST_SCALE = 4  # mm at the top of the bars, so that drizzle never looks like a downpour

Point = tuple[float, float]


def draw_chart(
    start: datetime, temperature: Numbers, rain: Numbers, good: NDArray[np.bool_]
) -> bytes:
    """A PNG of 25 hourly temperatures, and of the rain and spraying in the 24 hours between."""
    canvas = _Canvas()
    for hour in range(25):
        clock = start + timedelta(hours=hour)
        if clock.hour % 6 == 0:
            canvas.line([(_x(hour), 20), (_x(hour), 556)], FAINT, 2)
            canvas.text((min(_x(hour), WIDTH - 52), 586), f"{clock:%H:%M}", INK)
    _temperature(canvas, temperature)
    _rain(canvas, rain)
    _spraying(canvas, good)
    return canvas.png()


def _x(hour: float) -> float:
    return LEFT + STEP * hour


def _temperature(canvas: "_Canvas", degrees: Numbers) -> None:
    canvas.box((40, 72), (52, 122), ORANGE, radius=6)  # a thermometer
    canvas.box((32, 112), (60, 140), ORANGE, radius=14)
    if np.isnan(degrees).all():
        return
    low, high = np.nanmin(degrees), np.nanmax(degrees)
    heights = 165 - 95 * (degrees - low) / max(high - low, 5)
    for known, hours in groupby(range(25), lambda hour: not np.isnan(degrees[hour])):
        if known:
            canvas.line([(_x(hour), heights[hour]) for hour in hours], ORANGE, 6)
    for hour, shift in ((np.nanargmax(degrees), -30), (np.nanargmin(degrees), 30)):
        x = np.clip(_x(int(hour)), LEFT + 36, RIGHT - 24)
        canvas.text((x, heights[hour] + shift), f"{round(degrees[hour])}°C", ORANGE)


def _rain(canvas: "_Canvas", millimetres: Numbers) -> None:
    canvas.shape([(46, 340), (29, 374), (63, 374)], BLUE)  # a drop
    canvas.box((27, 363), (65, 401), BLUE, radius=19)
    floor, peak = 450, int(millimetres.argmax())
    tops = floor - np.maximum(175 * millimetres / max(millimetres[peak], LEAST_SCALE), 6)
    for hour in np.flatnonzero(millimetres >= WET).tolist():
        canvas.box((_x(hour) + 2, tops[hour]), (_x(hour + 1) - 2, floor), BLUE)
    canvas.line([(LEFT, floor), (RIGHT, floor)], GREY, 2)
    if millimetres[peak] >= WET:
        x = np.clip(_x(peak + 0.5), LEFT + 80, RIGHT - 70)
        canvas.text((x, tops[peak] - 26), f"{millimetres[peak]:g} mm/h", BLUE)
    else:
        canvas.text((_x(12), floor - 70), "0 mm", BLUE)


def _spraying(canvas: "_Canvas", good: NDArray[np.bool_]) -> None:
    canvas.box((18, 502), (48, 542), INK, radius=7)  # a spray bottle
    canvas.box((28, 484), (38, 504), INK)
    canvas.box((22, 476), (52, 488), INK, radius=4)
    for lift in (-12, 0, 12):
        canvas.line([(58, 482 + lift / 3), (78, 482 + lift)], INK, 3)
    for allowed, run in groupby(range(24), lambda hour: bool(good[hour])):
        hours = list(run)
        left, right = _x(hours[0]), _x(hours[-1] + 1)
        canvas.box((left, 478), (right, 542), GREEN if allowed else "#f8e1de")
        x, y, size = (left + right) / 2, 510, min(15, (right - left) / 3)
        if allowed:
            tick = [(x - size, y), (x - size / 3, y + size * 0.8), (x + size, y - size * 0.8)]
            canvas.line(tick, "white", 6)
        else:
            for lean in (-size, size):
                canvas.line([(x - lean, y - size), (x + lean, y + size)], RED, 5)


class _Canvas:
    """Shares nothing with other canvases, so charts can be drawn in many threads."""

    def __init__(self) -> None:
        self._image = Image.new("RGB", (WIDTH * FINE, HEIGHT * FINE), "white")
        self._pen = ImageDraw.Draw(self._image)
        self._font = ImageFont.load_default(34 * FINE)

    def line(self, points: list[Point], colour: str, width: int) -> None:
        self._pen.line(_fine(*points), colour, width * FINE, joint="curve")

    def box(self, corner: Point, opposite: Point, colour: str, radius: int = 0) -> None:
        self._pen.rounded_rectangle(_fine(corner, opposite), radius * FINE, colour)

    def shape(self, points: list[Point], colour: str) -> None:
        self._pen.polygon(_fine(*points), colour)

    def text(self, centre: Point, text: str, colour: str) -> None:
        self._pen.text(_fine(centre)[0], text, colour, self._font, anchor="mm", stroke_width=1)

    def png(self) -> bytes:
        file = io.BytesIO()
        self._image.reduce(FINE).quantize(64, Image.Quantize.FASTOCTREE).save(file, "PNG")
        return file.getvalue()


def _fine(*points: Point) -> list[Point]:
    return [(round(x * FINE), round(y * FINE)) for x, y in points]
