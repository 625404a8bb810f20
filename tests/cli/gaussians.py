"""Writes files of Gaussians."""

from pathlib import Path

import numpy as np

# Of the camera that a file may have.
WIDTH, HEIGHT, FOCAL = 160, 120, 150.0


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
