#!/usr/bin/python3
"""How closely n88ray's text art follows pictures, as a share of chafa's error.

    tests/bench/quality.py FOLDER [--program build/n88ray]

Every picture in FOLDER is cropped to 960x576 and drawn on 80x24 cells of 12x24 pixels. Art and
picture are blurred in linear light by Gaussians of 0.75 and 1.5 cell widths, and the error is 100
times their mean distance in Oklab. chafa's is the least over its eight-colour settings, with
either its own colours or the cube's corners behind the codes. Needs numpy, scipy, PIL and chafa.
"""
import argparse
import itertools
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
from PIL import Image, ImageOps
from scipy.ndimage import gaussian_filter

COLUMNS, ROWS = 80, 24
STEP = 3  # pixels to a sample: far finer than the blur, and nine times as quick
WIDTH, HEIGHT = 12 // STEP, 24 // STEP
CORNERS = "000000,ff0000,00ff00,ffff00,0000ff,ff00ff,00ffff,ffffff"
CHAFA_COLORS = "000000,800000,007000,707000,000070,700070,007070,c0c0c0"
CHAFA_SYMBOLS = ["half", "quad+half", "block", "block+stipple", "solid+stipple"]
CHAFA_DITHERS = [["--dither", "none"]] + [
    ["--dither", dither, "--dither-grain", grain]
    for dither in ("ordered", "diffusion", "noise") for grain in ("2", "4", "8")]
SETTINGS = {
    "default": (CORNERS, []),
    "blocks": (CORNERS, ["-c", "blocks", "-d", "diffuse"]),
    "chafa's colours": (CHAFA_COLORS, ["-c", "blocks", "-d", "diffuse", "--map", "mix"]),
}


def glyph_covers() -> dict[str, np.ndarray]:
    """The share of ink in each sample of each block element."""
    down, across = np.indices((HEIGHT, WIDTH))

    def box(left: float, top: float, right: float, bottom: float) -> np.ndarray:
        def overlap(at: np.ndarray, low: float, high: float) -> np.ndarray:
            return np.clip(np.minimum(at + 1, high) - np.maximum(at, low), 0, 1)
        return (overlap(across, left * WIDTH, right * WIDTH)
                * overlap(down, top * HEIGHT, bottom * HEIGHT))

    covers = {" ": box(0, 0, 0, 0), "▔": box(0, 0, 1, 1 / 8), "▕": box(7 / 8, 0, 1, 1)}
    covers |= {glyph: box(0, 1 - n / 8, 1, 1) for n, glyph in enumerate("▁▂▃▄▅▆▇█", 1)}
    covers |= {glyph: box(0, 0, n / 8, 1) for n, glyph in enumerate("▏▎▍▌▋▊▉", 1)}
    covers |= {glyph: box(0, 0, 1, 1) * n / 4 for n, glyph in enumerate("░▒▓", 1)}
    for x, y, glyphs in ((0, 0, "▘▀▚▛▜▙"), (0.5, 0, "▝▀▞▛▜▟▐"), (0, 0.5, "▖▞▛▙▟"),
                         (0.5, 0.5, "▗▚▜▙▟▐")):
        for glyph in glyphs:
            covers[glyph] = covers.get(glyph, 0) + box(x, y, x + 0.5, y + 0.5)
    return covers


COVERS = glyph_covers()


def linear(srgb: np.ndarray) -> np.ndarray:
    value = srgb / 255
    return np.where(value > 0.04045, ((value + 0.055) / 1.055) ** 2.4, value / 12.92)


def as_seen(light: np.ndarray) -> np.ndarray:
    """Oklab at both widths of blur."""
    to_cones = [[0.41222147, 0.21190350, 0.08830246], [0.53633254, 0.68069955, 0.28171884],
                [0.05144599, 0.10739696, 0.62997870]]
    to_axes = [[0.21045426, 1.97799850, 0.02590404], [0.79361779, -2.42859221, 0.78277177],
               [-0.00407205, 0.45059371, -0.80867577]]
    blurred = [gaussian_filter(light, (cells * WIDTH, cells * WIDTH, 0)) for cells in (0.75, 1.5)]
    return np.cbrt(np.array(blurred) @ to_cones) @ to_axes


def paint(art: str, colors: str) -> np.ndarray:
    """The light of art that uses SGR 30 to 37 and 40 to 47."""
    lights = linear(np.array([list(bytes.fromhex(color)) for color in colors.split(",")]))
    cells, ink, paper, reverse = [], 7, 0, False
    for codes, command, glyph in re.findall(r"\x1b\[([0-9;?]*)(\w)|([^\n])", art):
        for code in (int(code or 0) for code in codes.split(";") if command == "m"):
            ink = 7 if code in (0, 39) else code - 30 if 30 <= code <= 37 else ink
            paper = 0 if code in (0, 49) else code - 40 if 40 <= code <= 47 else paper
            reverse = code == 7 or (reverse and code not in (0, 27))
        if glyph:
            cover = (1 - COVERS[glyph] if reverse else COVERS[glyph])[..., None]
            cells.append(lights[paper] + cover * (lights[ink] - lights[paper]))
    grid = np.array(cells).reshape(ROWS, COLUMNS, HEIGHT, WIDTH, 3)
    return grid.swapaxes(1, 2).reshape(ROWS * HEIGHT, COLUMNS * WIDTH, 3)


def error(art: str, colors: str, wanted: np.ndarray) -> float:
    return 100 * float(np.linalg.norm(as_seen(paint(art, colors)) - wanted, axis=-1).mean())


def run(*command: str) -> str:
    return subprocess.run(command, check=True, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE,
                          encoding="utf-8").stdout


def prepare(source: Path, copy: Path) -> np.ndarray:
    """Writes the cropped picture to `copy`, and returns it as seen."""
    picture = ImageOps.fit(Image.open(source).convert("RGB"), (COLUMNS * 12, ROWS * 24))
    picture.save(copy)
    light = linear(np.array(picture)).reshape(ROWS * HEIGHT, STEP, COLUMNS * WIDTH, STEP, 3)
    return as_seen(light.mean(axis=(1, 3)))


def chafa_error(picture: Path, wanted: np.ndarray) -> float:
    arts = (run("chafa", "-f", "symbols", "-c", "8", "-w", "9", "-p", "off", "-O", "0", "--stretch",
                "-s", f"{COLUMNS}x{ROWS}", "--symbols", f"space+{symbols}-legacy-octant", *dither,
                str(picture))
            for symbols, dither in itertools.product(CHAFA_SYMBOLS, CHAFA_DITHERS))
    return min(error(art, colors, wanted) for art in arts for colors in (CHAFA_COLORS, CORNERS))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__,
                                     formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--program", default="build/n88ray")
    options = parser.parse_args()
    if not shutil.which("chafa"):
        sys.exit("quality.py: chafa is not on PATH")
    sources = sorted(path for path in options.folder.glob("*")
                     if path.suffix.lower() in (".png", ".jpg", ".jpeg"))
    if not sources:
        sys.exit(f"quality.py: no PNG or JPEG pictures in {options.folder}")

    def report(name: str, figures: np.ndarray) -> None:
        print(f"{name:24}" + "".join(f"{figure:17.2f}" for figure in figures), flush=True)

    print(" " * 24 + "".join(f"{title:>17}" for title in ["chafa's error", *SETTINGS]))
    rows = []
    with tempfile.TemporaryDirectory() as scratch:
        picture = Path(scratch, "picture.png")
        for source in sources:
            wanted = prepare(source, picture)
            peer = chafa_error(picture, wanted)
            ours = [error(run(options.program, "--color", "8", "-p", colors, *flags, str(picture)),
                          colors, wanted) for colors, flags in SETTINGS.values()]
            rows.append([peer, *np.divide(ours, peer)])
            report(source.name, np.array(rows[-1]))
    report("geometric mean", np.exp(np.log(rows).mean(axis=0)))


if __name__ == "__main__":
    main()
