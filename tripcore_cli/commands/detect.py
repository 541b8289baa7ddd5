"""`tripcore detect`."""

from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from tripcore import InputError
from tripcore_cli.output import JsonFlag, print_json, print_table
from tripcore_cli.overwriting import check_output

if TYPE_CHECKING:
    from tripcore.terrain.detection import Detection

HEADER = ("", "x (ahead)", "y (left)", "height", "length", "width")


def _show(scene: "Detection") -> None:
    print(
        f"Camera: {scene.camera_height:.3f} m above the floor, {scene.tilt_degrees:z.1f}° down, "
        f"rolled {scene.roll_degrees:z.1f}°.\nFloor noise: "
        f"{1000 * scene.floor_noise:.1f} mm at 1.5 m.\nGround: {scene.ground.in_words()}."
    )
    if scene.floor_in_doubt:
        print("The floor is in doubt: another level in view may be the one under the camera.")
    rows = [
        (number, *(f"{metres:z.3f}" for metres in asdict(obstacle).values()))
        for number, obstacle in enumerate(scene.obstacles, 1)
    ]
    if rows:
        print_table("Obstacles, in metres (a drop has a negative height)", HEADER, rows)
    else:
        print("No obstacles.")


def command(
    file: Annotated[Path, typer.Argument(help="A 16-bit PNG, or a RealSense .bag or .db3.")],
    out: Annotated[Path | None, typer.Option(help="Also draw a picture, as a .png.")] = None,
    frame: Annotated[int, typer.Option(min=0, help="Which frame of a recording.")] = 0,
    fx: Annotated[
        float | None,
        typer.Option(help="Focal length, pixels. By default from a set.json beside FILE."),
    ] = None,
    fy: Annotated[float | None, typer.Option(help="By default the same as fx.")] = None,
    cx: Annotated[float | None, typer.Option(help="Principal point. By default central.")] = None,
    cy: Annotated[float | None, typer.Option(help="Principal point. By default central.")] = None,
    depth_scale: Annotated[float | None, typer.Option(help="Metres a count; 0.001.")] = None,
    as_json: JsonFlag = False,
) -> None:
    """Find the floor, the obstacles and the ground ahead in one depth frame."""
    import numpy as np

    from tripcore.terrain.detection import detect
    from tripcore_cli.depth_files import read_depth

    if out:
        from tripcore_cli.detection_picture import draw_detection, is_picture

        if out.suffix.lower() != ".png":
            raise InputError(f"the picture is a PNG, so --out must end in .png, unlike {out}")
        check_output(out, is_picture, "a picture from `tripcore detect`")
    options = {"fx": fx, "fy": fx if fy is None else fy, "cx": cx, "cy": cy}
    options["depth_scale"] = depth_scale
    depth, camera = read_depth(file, frame, {k: v for k, v in options.items() if v is not None})
    try:
        scene = detect(depth, camera)
    except InputError as error:
        if not depth.any():
            raise
        # A PNG does not state its unit, and in a wrong one a floor is too near or too far.
        usual = camera.depth_scale * np.median(depth[depth > 0])
        raise InputError(
            f"{error}. Or the depth has another unit: at {camera.depth_scale:g} m a count, half of "
            f"it lies beyond {usual:.2g} m; give the right one with --depth-scale"
        ) from error
    if out:
        draw_detection(scene, depth, camera, file.name, out)
    if as_json:
        names = ("camera_height", "tilt_degrees", "roll_degrees", "floor_noise", "camera_to_floor")
        obstacles = [asdict(obstacle) for obstacle in scene.obstacles]
        ground = scene.ground._asdict() | {"kind": scene.ground.kind.name}
        more = {"floor_in_doubt": scene.floor_in_doubt, "ground": ground, "obstacles": obstacles}
        print_json({name: getattr(scene, name) for name in names} | more)
        return
    _show(scene)
    print(f"Wrote {out}." if out else "For a picture, add --out FILE.png.")
