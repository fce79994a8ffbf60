"""Which of a tree's nodes fit a panel. Nodes are the rows of the method's table, parents first."""

from collections import Counter
from typing import Any

Node = dict[str, Any]


def unfolded(nodes: list[Node], most: int) -> list[Node]:
    """The patient's path with its side branches, then the largest other groups that still fit."""
    path = [node for node in nodes if node["on_path"]]
    if 2 * len(path) - 1 > most:
        return [path[0], *path[1:][1 - most :]]
    opened = {None, *(node["node"] for node in path if not node["leaf"])}
    others = [node for node in nodes if not node["leaf"] and not node["on_path"]]
    # No node is larger than its parent, and the sort is stable, so parents open first.
    others.sort(key=lambda node: -node["patients"])
    opened.update(node["node"] for node in others[: (most + 1) // 2 - len(path)])
    return [node for node in nodes if node["parent"] in opened]


def leaves_under(nodes: list[Node]) -> Counter[int]:
    counts = Counter[int]()
    for node in reversed(nodes):
        counts[node["node"]] += node["leaf"]
        counts[node["parent"]] += counts[node["node"]]
    return counts


def conditions(nodes: list[Node], leaf: Node) -> list[Node]:
    """The steps to a leaf, without those that a later one implies."""
    by_index, steps = {node["node"]: node for node in nodes}, [leaf]
    while (parent := steps[-1]["parent"]) is not None:
        steps.append(by_index[parent])
    last = {
        (step["feature"], step["threshold"] is not None and step["relation"] == "above"): step
        for step in reversed(steps[:-1])
    }
    return list(last.values()) or [leaf]
