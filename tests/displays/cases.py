"""Small explanations whose numbers can be checked by eye."""

import math
import random

from explainlab.charts.theme import PALETTES
from explainlab.displays.registry import get_display
from explainlab.explain.result import Contribution, Explanation


def explained(contributions, base=0.4, scale="probability", groups="XY", **fields):
    """Findings "A", "B" and so on, dealt to the groups in turn. `fields` changes the first."""
    findings = [
        Contribution(
            feature=f"f{index}",
            value=index,
            contribution=contribution,
            label=chr(ord("A") + index),
            text="yes",
            typical="no",
            group=groups[index % len(groups)],
        )
        for index, contribution in enumerate(contributions)
    ]
    findings[0] = findings[0].model_copy(update=fields)
    output = base + sum(contributions)
    return Explanation(
        case=7,
        truth=1,
        probability=output if scale == "probability" else 1 / (1 + math.exp(-output)),
        scale=scale,
        base=base,
        output=output,
        contributions=findings,
        groups=tuple(groups),
    )


# X holds A, C and E; Y holds B, D and F.
MIXED = explained([0.02, 0.10, -0.15, 0.05, 0.08, 0.0])
FORMS = ("tornado", "waterfall", "force", "table", "sentence")


def wide(count, seed=0, groups=12):
    """A few large contributions among many small ones, under long labels."""
    rng = random.Random(seed)
    values = [rng.gauss(0, 0.05) / (1 + rank) ** 0.7 for rank in range(count)]
    rng.shuffle(values)
    case = explained(values, base=0.5, groups=[f"Sequence {n}" for n in range(groups)])
    findings = [
        finding.model_copy(update={"label": f"T2_prewitt_rim_GLCMhomogeneity_{index}_SD"})
        for index, finding in enumerate(case.contributions)
    ]
    return case.model_copy(update={"contributions": tuple(findings)})


def variants(seed, count):
    """Each form in turn, with random values for the options that it takes."""
    rng, both = random.Random(seed), ["assessment", "influence"]
    for index in range(count):
        name = FORMS[index % len(FORMS)]
        options = {
            "group_by": rng.sample(both, rng.randint(0, 2)),
            "sort": rng.choice(["size", "signed", "codebook", "label"]),
            "top": rng.choice([None, 1, 3, 6]),
            "palette": rng.choice(list(PALETTES)),
            **{key: rng.random() < 0.5 for key in ("subtotals", "prediction", "collapsible")},
        }
        if name == "sentence":
            options["group_by"] = both[: rng.randint(0, 1)]
        taken = get_display(name).options.model_fields
        yield name, {key: value for key, value in options.items() if key in taken}
