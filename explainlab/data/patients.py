"""Find the rows of a table that may be one and the same patient."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from numpy.typing import NDArray


def link(
    features: pd.DataFrame, ids: Sequence[NDArray[np.intp]], *, duplicates: bool = True
) -> NDArray[np.intp]:
    """Number the patients by first appearance. Rows that share an id or all findings are joined."""
    if not ids:
        return row_codes(features.to_numpy()) if duplicates else np.arange(len(features))
    from scipy.sparse import coo_array
    from scipy.sparse.csgraph import connected_components

    rows = np.arange(len(features))
    starts, ends = [rows], [rows]
    for codes in [*ids, row_codes(features.to_numpy())] if duplicates else ids:
        known = rows[codes >= 0]
        _, first, inverse = np.unique(codes[known], return_index=True, return_inverse=True)
        starts.append(known)
        ends.append(known[first][inverse])
    edges = np.concatenate(starts), np.concatenate(ends)
    graph = coo_array((np.ones(len(edges[0]), dtype=bool), edges), shape=(len(rows), len(rows)))
    return pd.factorize(connected_components(graph, directed=False)[1])[0]


def row_codes(matrix: NDArray[np.float64]) -> NDArray[np.intp]:
    """Equal numbers for equal rows."""
    if not matrix.shape[1]:
        return np.arange(len(matrix))
    codes = np.zeros(len(matrix), dtype=np.intp)
    for column in matrix.T:
        values, distinct = pd.factorize(column, use_na_sentinel=False)
        codes, seen = pd.factorize(codes * len(distinct) + values)
        if len(seen) == len(matrix):
            break
    return codes
