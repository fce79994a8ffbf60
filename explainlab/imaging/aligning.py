"""Rigid registration of one sequence to another, by normalised mutual information."""

import numpy as np
from numpy.typing import NDArray
from scipy import ndimage
from scipy.optimize import minimize
from scipy.spatial.transform import Rotation
from scipy.special import entr

from explainlab.imaging.geometry import Floats, Volume, moved

BINS = 24
STAGES = ((4.0, 4_000), (1.0, 16_000))
"""The blur in millimetres and the number of sampled points, from coarse to fine."""


def aligned(moving: Volume, fixed: Volume) -> Volume:
    """`moving`, put where it best matches `fixed`. Its voxels are not touched."""
    random = np.random.default_rng(0)
    # The body and a rim of air, since its outline says most about its position.
    body = np.flatnonzero(ndimage.maximum_filter(fixed.voxels > fixed.voxels.mean(), 5))
    centre = moved(fixed.affine, (np.array(fixed.voxels.shape) - 1) / 2)
    pose = np.zeros(6)
    for blur, count in STAGES:
        indices = np.column_stack(np.unravel_index(random.choice(body, count), fixed.voxels.shape))
        # Off the lattice, or interpolation would favour shifts by whole voxels.
        points = moved(fixed.affine, indices + random.uniform(-0.5, 0.5, indices.shape))
        pose = _improved(pose, _binned(moving, blur), _binned(fixed, blur), points, centre)
    return Volume(moving.voxels, np.linalg.inv(_motion(pose, centre)) @ moving.affine)


def _improved(
    pose: Floats, moving: Volume, fixed: Volume, points: Floats, centre: Floats
) -> Floats:
    rows = _sampled(fixed, points).round().astype(np.intp) * BINS

    def cost(pose: Floats) -> float:
        values = _sampled(moving, moved(_motion(pose, centre), points))
        lower = np.minimum(values.astype(np.intp), BINS - 2)
        # Shared between two bins, so that the cost is smooth.
        joint = np.bincount(rows + lower, lower + 1 - values, BINS**2)
        joint += np.bincount(rows + lower + 1, values - lower, BINS**2)
        shares = joint.reshape(BINS, BINS).clip(0) / len(values)
        apart = entr(shares.sum(axis=0)).sum() + entr(shares.sum(axis=1)).sum()
        return -100 * float(apart / entr(shares).sum())

    found = minimize(cost, pose, method="BFGS", options={"eps": 0.02, "gtol": 0.01, "maxiter": 60})
    return np.asarray(found.x)


def _motion(pose: Floats, centre: Floats) -> Floats:
    """Three turns in degrees about the centre, then three shifts in millimetres."""
    motion = np.eye(4)
    motion[:3, :3] = Rotation.from_rotvec(pose[:3], degrees=True).as_matrix()
    motion[:3, 3] = centre - motion[:3, :3] @ centre + pose[3:]
    return motion


def _binned(volume: Volume, blur: float) -> Volume:
    voxels = ndimage.gaussian_filter(volume.voxels, (blur / volume.grid.spacing).tolist())
    low, high = np.quantile(voxels[::2, ::2, ::2], [0.001, 0.999])
    scaled = ((voxels - low) / (high - low or 1)).clip(0, 1) * (BINS - 1)
    return Volume(scaled.astype(np.float32), volume.affine)


def _sampled(volume: Volume, points: Floats) -> NDArray[np.float64]:
    indices = moved(np.linalg.inv(volume.affine), points).T
    return ndimage.map_coordinates(volume.voxels, indices, np.float64, order=1, mode="nearest")
