"""Other groupings than the study's own, and the banner beside a wide table."""

import re

import pytest

from explainlab.displays import stimulus
from explainlab.displays.frame import frame_for
from explainlab.errors import UserError
from explainlab.explain.result import Contribution, Explanation

IMAGES = {"a": "T2", "b": "T1", "c": "T2"}


def case(probability=0.8, label="Finding", grouped=True):
    share = (probability - 0.5) / 3
    findings = [
        Contribution(
            feature=name,
            value=1,
            contribution=share,
            label=f"{label} {name}",
            text="1",
            typical="1",
            group="Texture",
            groupings=(("image", image),) * grouped,
        )
        for name, image in IMAGES.items()
    ]
    numbers = {"probability": probability, "base": 0.5, "output": probability}
    return Explanation(
        case=1, truth=1, scale="probability", contributions=findings, groups=["Texture"], **numbers
    )


def order(options):
    text = stimulus.render("assessment", case(), frame_for([case()]), options).text
    return re.findall(r"T[12]|Texture|Own|(?<=Finding )[abc]", text)[len(IMAGES) :]


def test_a_grouping_gathers_its_findings_in_the_codebooks_order():
    assert order({}) == ["Texture", "a", "b", "c"]
    assert order({"grouping": "image"}) == ["T2", "a", "c", "T1", "b"]


def test_named_groups_take_their_findings_out_of_the_grouping():
    options = {"grouping": "image", "groups": {"Own": ["c"]}}
    assert order(options) == ["Own", "c", "T2", "a", "T1", "b"]


def test_a_table_of_findings_has_no_image_to_group_by():
    plain = case(grouped=False)
    with pytest.raises(UserError, match="Only the features of scans can be grouped by image"):
        stimulus.render("nested", plain, frame_for([plain]), {"grouping": "image"})


def test_long_verdicts_shrink_alike():
    words = {"positive": "It predicts yes", "negative": "It predicts no " + "glioma, " * 9}
    cases = [case(0.8), case(0.2)]
    frame = frame_for(cases, words)
    sizes = {
        re.search(r'font-size="(\d+)[^>]*>It predicts', stimulus.render("nested", c, frame).svg)[1]
        for c in cases
    }
    assert len(sizes) == 1
    assert 14 <= int(sizes.pop()) < 20
