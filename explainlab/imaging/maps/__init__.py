"""Voxel maps: a feature measured in a small window around each voxel of the region."""
