"""Records docs/race.gif: the race that the home page opens with, in the dashboard's own player.

Run it from the repository's root as `python -m scripts.race_animation`. It needs Chromium.
"""

from io import BytesIO
from pathlib import Path

from PIL import Image

from cigar_core.domains import make_settings
from cigar_core.figures.race import as_json, player_file, stored_race, typical_problem
from cigar_core.jobs.direct import run_directly
from cigar_core.library.example import EXAMPLE
from harness.browser import chromium

TARGET = Path(__file__).parents[1] / "docs" / "race.gif"
FRAME_MS, FIRST_MS, LAST_MS = 100, 800, 2500
COLOURS = 64
STYLE = """body { margin: 0; padding: 12px; font: 16px system-ui, sans-serif; }
.race { --picture-height: 250px; } .race .chart { margin-bottom: 12px; }
.race :is(input, button, .caption) { display: none; }"""


def record_frames(race):
    frames = []
    with chromium() as browser:
        page = browser.new_page(viewport={"width": 760, "height": 600}, reduced_motion="reduce")
        page.add_style_tag(content=player_file("race.css") + STYLE)
        start = f"const player = new RacePlayer(document.body); player.show({as_json(race)});"
        page.add_script_tag(content=player_file("race.js") + start)
        for ms in range(0, page.evaluate("RACE_MS") + 1, FRAME_MS):
            page.evaluate("ms => player.seek(player.triesAt(ms))", ms)
            box = page.locator(".race").bounding_box()
            clip = {"x": 0, "y": 0, "width": 760, "height": box["height"] + 24}
            frames.append(Image.open(BytesIO(page.screenshot(clip=clip))).convert("RGB"))
    return frames


def save(frames):
    # With one palette for all, each frame is stored as its difference from the one before.
    palette = frames[-1].quantize(COLOURS, Image.Quantize.MEDIANCUT)
    first, *rest = (frame.quantize(palette=palette, dither=Image.Dither.NONE) for frame in frames)
    durations = [FIRST_MS, *[FRAME_MS] * (len(rest) - 1), LAST_MS]
    first.save(TARGET, save_all=True, append_images=rest, duration=durations, loop=0, optimize=True)


def main():
    experiment = run_directly(make_settings(EXAMPLE))
    units = experiment.units(0)
    problem = typical_problem(experiment, "cigar")
    save(record_frames(stored_race(experiment, units, "cigar", 0, problem)))
    print(f"{TARGET}: {TARGET.stat().st_size / 1000:.0f} kB")


if __name__ == "__main__":
    main()
