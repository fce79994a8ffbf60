"""The filtered images that features are measured on, and their grey levels."""

import numpy as np
from numpy.typing import NDArray
from scipy import ndimage

from explainlab.imaging.names import ORIGINAL, sigma_of
from explainlab.imaging.volumes import Box, Scan, Spacing

# The first Coiflet's decomposition filters, in closed form.
_LOW = (np.array([-3, 1, 14, 14, 5, 1]) + np.sqrt(7) * np.array([1, -1, -2, 2, 1, -1])) * 2**-4.5
_TAPS = {"L": _LOW, "H": _LOW[::-1] * [-1, 1, -1, 1, -1, 1]}
_SIGMAS = 4


def filtered(scan: Scan, sequence: str, filter: str, box: Box | None = None) -> NDArray[np.float64]:
    """A sequence after a filter, on the whole grid or, much sooner, the part of it in `box`."""
    image = scan.sequences[sequence]
    box = box or tuple(slice(0, size) for size in image.shape)
    if filter == ORIGINAL:
        return image[box].astype(np.float64)
    sigma = sigma_of(filter)
    reach = [3 if sigma is None else _radius(sigma / step) for step in scan.spacing]
    outer = tuple(slice(max(b.start - r, 0), b.stop + r) for b, r in zip(box, reach, strict=True))
    inner = tuple(
        slice(b.start - o.start, b.stop - o.start) for b, o in zip(box, outer, strict=True)
    )
    part = image[outer].astype(np.float64)
    if sigma is None:
        return _separable(part, [_TAPS[band] for band in filter[-3:]], inner)
    return _laplacian(part, sigma, scan.spacing, inner)


def grey_levels(
    image: NDArray[np.floating], mask: NDArray[np.bool_], bins: int
) -> NDArray[np.int32]:
    """Levels 1 to `bins`, of equal width across the region's range; 0 outside the region."""
    values = image[mask].astype(np.float64)
    low, width = values.min(), np.ptp(values)
    levels = np.zeros(mask.shape, dtype=np.int32)
    levels[mask] = np.minimum(bins * (values - low) / width + 1, bins) if width else 1
    return levels


def _radius(sigma: float) -> int:
    return max(1, int(_SIGMAS * sigma + 0.5))


def _laplacian(
    image: NDArray[np.float64], sigma: float, spacing: Spacing, inner: Box
) -> NDArray[np.float64]:
    """Scaled by sigma squared, so that responses at different scales compare."""
    smooth, curved = [], []
    for step in spacing:
        radius = _radius(sigma / step)
        squares = (np.arange(-radius, radius + 1) * step / sigma) ** 2
        bell = np.exp(-squares / 2)
        smooth.append(bell / bell.sum())
        # Centred on the sampled variance, or a flat image would give a response on thick slices.
        curved.append((squares - squares @ smooth[-1]) * smooth[-1])
    terms = [[*smooth[:axis], curved[axis], *smooth[axis + 1 :]] for axis in range(3)]
    return np.asarray(sum(_separable(image, kernels, inner) for kernels in terms))


def _separable(
    image: NDArray[np.float64], kernels: list[NDArray[np.float64]], inner: Box
) -> NDArray[np.float64]:
    for axis, kernel in enumerate(kernels):
        image = ndimage.convolve1d(image, kernel, axis=axis, mode="reflect")
        image = image[(*[slice(None)] * axis, inner[axis])]
    return image
