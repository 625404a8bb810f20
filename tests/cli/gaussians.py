"""Writes files of Gaussians."""

from pathlib import Path

import numpy as np

# Of the camera that a file may have.
WIDTH, HEIGHT, FOCAL = 160, 120, 150.0


def write_cloud(file: Path) -> None:
    """Long Gaussians at all angles, whose colours change with the view, far from the origin."""
    random, count = np.random.default_rng(3), 300
    columns = {name: random.normal(5000, 100, count) for name in "xyz"}
    columns |= {f"f_dc_{k}": random.uniform(-1, 1, count) for k in range(3)}
    columns |= {f"f_rest_{k}": random.uniform(-0.3, 0.3, count) for k in range(24)}
    columns |= {"opacity": random.uniform(-1, 2, count)}
    columns |= {f"scale_{k}": np.log(np.full(count, size)) for k, size in enumerate((4, 30, 8))}
    columns |= {f"rot_{k}": random.normal(0, 1, count) for k in range(4)}
    header = f"ply\nformat binary_little_endian 1.0\nelement vertex {count}\n"
    header += "".join(f"property float {name}\n" for name in columns) + "end_header\n"
    file.write_bytes(header.encode() + np.column_stack(list(columns.values())).astype("<f4").tobytes())


def write_picture_ply(file: Path, colours: np.ndarray, metres: np.ndarray) -> None:
    """A Gaussian for each pixel of a picture of the camera's size."""
    rows, columns = np.indices(metres.shape) + 0.5
    rays = np.dstack([(columns - WIDTH / 2) / FOCAL, (rows - HEIGHT / 2) / FOCAL, np.ones(metres.shape)])
    centres = (rays * metres[..., None]).reshape(-1, 3)
    write_ply(file, centres, 0.7 * metres.ravel() / FOCAL, colours.reshape(-1, 3), camera=True)


def write_ply(
    file: Path, centres: np.ndarray, sigmas: np.ndarray, colours: np.ndarray, camera: bool = False
) -> None:
    """Round, nearly opaque Gaussians, with y down and z forward."""
    names = [*"xyz", "f_dc_0", "f_dc_1", "f_dc_2", "opacity", "scale_0", "scale_1", "scale_2"]
    names += [f"rot_{k}" for k in range(4)]
    ones = np.ones(len(centres))
    rows = np.column_stack(
        [centres, (colours - 0.5) / 0.28209479, 6 * ones, *[np.log(sigmas)] * 3, *[ones] * 4]
    )
    header = f"ply\nformat binary_little_endian 1.0\nelement vertex {len(rows)}\n"
    header += "".join(f"property float {name}\n" for name in names)
    body = rows.astype("<f4").tobytes()
    if camera:
        header += (
            "element intrinsic 9\nproperty float intrinsic\nelement image_size 2\nproperty uint image_size\n"
        )
        body += np.array([FOCAL, 0, WIDTH / 2, 0, FOCAL, HEIGHT / 2, 0, 0, 1], "<f4").tobytes()
        body += np.array([WIDTH, HEIGHT], "<u4").tobytes()
    file.write_bytes(f"{header}end_header\n".encode() + body)
