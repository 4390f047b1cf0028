"""n88ray beside other programs, on the same work and the same number of threads."""
import os
import statistics
import subprocess
from pathlib import Path

from inputs import Inputs
from measure import (Command, figures, have, likeness, mirrored, race, race_frames, read_ansi, read_picture,
                     read_ppm, report, run, words)

THREADS = len(os.sched_getaffinity(0))
FRAME = "-f ppm -s 640x400 --samples 1 --dither n88"


def usable_isas() -> list[str]:
    """The best first."""
    return [isa for isa in ("neon", "avx512", "avx2", "sse2")
            if subprocess.run(words("n88ray --isa", isa), capture_output=True).returncode == 0]


def embree(inputs: Inputs) -> None:
    """A 640x400 frame, and the build, against Embree."""
    if not have("embree"):
        return
    os.environ["OMP_NUM_THREADS"] = str(THREADS)
    isas, picture = usable_isas(), inputs.work / "embree.ppm"
    for name, target in (("spheres-8", 12), ("spheres-1k", 8), ("spheres-100k", 5), ("terrain-500k", 2)):
        scene = inputs.find(f"{name}.nff")
        theirs, best, *others = race_frames(
            words("embree", scene, "640 400 15", picture),
            *(words("n88ray", scene, FRAME, "--bench 15 --isa", isa) for isa in isas), seconds=2)
        note = likeness(read_ppm(run(words("n88ray", scene, FRAME)).stdout), read_ppm(picture.read_bytes()), 0.995)
        for isa, other in zip(isas[1:], others):
            note += f", {isa} {theirs['frame_ms'] / other['frame_ms']:.1f}x"
        report(f"{name}, frame, {isas[0]}", best["frame_ms"], theirs["frame_ms"], target, note)
        if target <= 5:
            report(f"{name}, build", best["build_ms"], theirs["build_ms"], 1)


def tachyon_command(scene: Path, size: str, picture: Path, *more: object) -> Command:
    kind = picture.suffix[1:].upper()
    return words("tachyon", scene, "-res", size, "-raydepth 5 -numthreads", THREADS, "-format", kind, "-o", picture, *more)


def tachyon(inputs: Inputs) -> None:
    """Mirrors and shadows at 512x512, as whole processes, against Tachyon."""
    if not have("tachyon"):
        return
    names = [name for name in ("balls", "rings", "teapot", "tetra") if inputs.find(f"{name}.nff")]
    ours, theirs, times = inputs.work / "ours.ppm", inputs.work / "theirs.ppm", []
    for name in names or ("flake", "lattice"):
        scene = inputs.for_tachyon(f"{name}.nff")
        exposure = 1 / max(scene.read_text().count("\nl "), 1)
        times.append(race([words("n88ray", scene, "-s 512x512 -o", ours)],
                          [tachyon_command(scene, "512 512", theirs, "-rescale_lights", exposure)]))
        report(name, *times[-1], 3, likeness(read_ppm(ours.read_bytes()), mirrored(read_ppm(theirs.read_bytes())), 0.6))
    report("geometric mean", *map(statistics.geometric_mean, zip(*times)), 8)


def occlusion(inputs: Inputs) -> None:
    """Ambient occlusion at 320x200, against Tachyon's skylight with at least as many rays."""
    if not have("tachyon"):
        return
    ours, theirs = inputs.work / "ours.ppm", inputs.work / "theirs.ppm"
    for name in ("spheres-8", "spheres-1k", "terrain-50k"):
        scene = inputs.for_tachyon(f"{name}.nff")
        # Each of our samples is an eye ray and a probe; Tachyon sends one eye ray for all its probes.
        times = race([words("n88ray", scene, "--shade ao --samples 64 -s 320x200 -o", ours)],
                     [tachyon_command(scene, "320 200", theirs, "-rescale_lights 0 -add_skylight 0.9 -skylight_samples 64")])
        report(name, *times, 4, likeness(read_ppm(ours.read_bytes()), mirrored(read_ppm(theirs.read_bytes())), 0.6))


def text(inputs: Inputs) -> None:
    """Eight spheres to 80x24 ANSI, against Tachyon and then img2txt."""
    if not have("tachyon", "img2txt"):
        return
    scene, picture = inputs.for_tachyon("spheres-8.nff"), inputs.work / "theirs.bmp"
    ours = words("n88ray", scene)
    # n88ray traces 160x48 dots. Tachyon's are square, so it gets half as many, then twice as many.
    for size in ("80 48", "160 96"):
        theirs = [tachyon_command(scene, size, picture), words("img2txt -W 80 -H 24 -f utf8", picture)]
        report(f"spheres-8, from {size.replace(' ', 'x')}", *race([ours], theirs), 3,
               likeness(read_ansi(run(words(*ours, "--color 8")).stdout), mirrored(read_ansi(run(theirs[1]).stdout)), 0.5))


def sample_picture(inputs: Inputs, size: str, extension: str) -> Path:
    path = inputs.work / f"picture-{size}.{extension}"
    run(words("n88ray", inputs.find("flake.nff"), "--raw --samples 4 -s", size, "-o", path))
    return path


def chafa(inputs: Inputs) -> None:
    """A 960x576 PNG to ANSI, against chafa."""
    if not have("chafa"):
        return
    picture = inputs.find("balls.png") or sample_picture(inputs, "960x576", "png")
    for size in ("80x24", "300x80"):
        ours = words("n88ray", picture, "-s", size)
        theirs = words("chafa -f symbols -c 8 --probe off -s", size, "--threads", THREADS, picture)
        report(size, *race([ours], [theirs]), 3,
               likeness(read_ansi(run(ours + ["--color", "8"]).stdout), read_ansi(run(theirs).stdout), 0.5))


def encoders(inputs: Inputs) -> None:
    """A PPM picture to eight colours as PNG, GIF and sixel, against ImageMagick and img2sixel."""
    if not have("convert", "img2sixel", "sixel2png"):
        return
    colors = inputs.work / "colors.ppm"  # as swatches, since img2sixel only samples it
    run(words("convert xc:black xc:red xc:lime xc:yellow xc:blue xc:magenta xc:cyan xc:white +append -scale 3200% -depth 8", colors))
    for size in ("640x400", "1920x1200"):
        picture = sample_picture(inputs, size, "ppm")
        for kind in ("png", "gif", "sixel"):
            ours, theirs = inputs.work / f"ours.{kind}", inputs.work / f"theirs.{kind}"
            peer = (words("img2sixel -m", colors, "-o", theirs, picture) if kind == "sixel"
                    else words("convert", picture, "-dither FloydSteinberg -remap", colors, theirs))
            times = race([words("n88ray", picture, "-s", size, "-f", kind, "-o", ours)], [peer])
            report(f"{kind}, {size}", *times, 2, likeness(read_picture(ours), read_picture(theirs), 0.9)
                   + f", {ours.stat().st_size / theirs.stat().st_size:.2f} of the bytes")


def assimp(inputs: Inputs) -> None:
    """A 500,000-triangle OBJ to 80x24 ANSI, against Assimp only loading it."""
    if not have("assimp"):
        return
    model = inputs.find("terrain-500k.obj")
    hits = figures(run(words("n88ray --stats", model)).stderr)["eye_hits"]
    if not hits:
        raise SystemExit("the model is not in the picture")
    report("terrain-500k", *race([words("n88ray", model)], [words("assimp info", model, "-r")], seconds=6), 1 / 1.5)


GROUPS = [embree, tachyon, occlusion, text, chafa, encoders, assimp]
