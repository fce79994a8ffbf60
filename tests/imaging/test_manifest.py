import numpy as np
import pandas as pd
import pytest

from explainlab.errors import UserError
from explainlab.imaging import cohort
from explainlab.imaging.cohort import imaging_codebook, imaging_dataset
from explainlab.imaging.manifest import read_manifest
from explainlab.imaging.settings import ImagingSettings
from tests.imaging.files import dicom, nifti, nrrd, phantom

QUICK = {"spacing": "native", "normalise": "none", "filters": ["original"], "threshold": [350, 900]}
MANIFEST = """patient,site,T1,FLAIR,mask,seed,outcome
P1,A,scans/a.nii.gz,scans/b.nrrd,scans/mask.nii.gz,,1
P2,A,scans/b.nrrd,scans/c,,15 17 7,0
P3,B,,,,,
P1,B,scans/c,scans/a.nii.gz,scans/mask.nii.gz,,0
"""


@pytest.fixture
def folder(tmp_path):
    (scans := tmp_path / "scans").mkdir()
    for seed, (name, write) in enumerate({"a": nifti, "b": nrrd, "c": dicom}.items()):
        write(scans / name, phantom(seed)[0])
    nifti(scans / "mask", phantom()[1])
    return tmp_path


def manifest(folder, text=MANIFEST, **changes):
    (folder / "manifest.csv").write_text(text, encoding="utf-8")
    settings = ImagingSettings(**QUICK | changes)
    return read_manifest(folder / "manifest.csv", settings), settings


def test_a_manifest_becomes_a_data_set(folder):
    steps = []
    dataset = imaging_dataset(*manifest(folder), progress=lambda *step: steps.append(step[1:]))
    means = [image[mask].mean() for image, mask in map(phantom, range(3))]
    assert dataset.features["T1_original_firstorder_mean"].tolist() == pytest.approx(means)
    assert dataset.outcome.to_dict() == {1: 1, 2: 0, 3: 0}
    assert dataset.patients.tolist() == [0, 1, 0]
    assert dataset.source_rows.tolist() == [0, 1, 3]
    assert list(dataset.codebook.groupings["image"]) == ["Region outline", "T1", "FLAIR"]
    assert steps == [(0, 3), (1, 3), (2, 3), (3, 3)]
    np.testing.assert_array_equal(dataset.scans(2).sequences["FLAIR"], phantom(2)[0])


@pytest.mark.parametrize(
    "text",
    [
        "Glioma cohort\n\n" + MANIFEST.replace(",", ";") + ";;;;;;\n",
        "\ufeff" + MANIFEST.replace("/", "\\").replace("patient", "Patient ID"),
        MANIFEST.replace(",1\n", ",Yes\n").replace(",0\n", ",no\n").replace(",mask,", ",ROI,"),
        MANIFEST.replace(",,15", ",NA,15").replace(",A,", ",n/a,").replace(",B,", ",1/2/2020,"),
    ],
)
def test_a_manifest_as_people_save_it_reads_the_same(folder, text):
    def content(read):
        return [(p.id, p.images, p.region) for p in read.patients], read.outcome.tolist()

    assert content(manifest(folder, text)[0]) == content(manifest(folder)[0])


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("b.nrrd,scans/c", "b.nrrd,", "line 3, patient 'P2': there is no FLAIR image"),
        ("b.nrrd,scans/c", "b.nrrd,scans/d", "patient 'P2': the FLAIR file .* does not exist"),
        ("15 17 7", "", "patient 'P2': there is neither a mask nor a seed"),
        ("15 17 7", "15.5 -17 7", "patient 'P2': the seed .* is not a point"),
        ("P2", "", "line 3, column 'patient'"),
        ("outcome", "idh", r"no column named 'outcome'.*\[imaging\]"),
        (",0\n", ",2\n", 'positive = "VALUE"'),
        ("mask,seed", "x,y", "no column named 'mask'"),
    ],
)
def test_a_faulty_manifest_names_the_place(folder, old, new, message):
    with pytest.raises(UserError, match=message):
        manifest(folder, MANIFEST.replace(old, new))


def test_settings_name_the_outcome_and_the_sequences(folder):
    text = MANIFEST.replace("outcome", "IDH").replace(",1\n", ",wild\n").replace(",0\n", ",mut\n")
    read, _ = manifest(folder, text, outcome="idh", positive="mut", sequences=["flair"])
    assert (read.outcome.tolist(), read.sequences) == ([0, 1, 1], ("FLAIR",))


@pytest.mark.parametrize(("empty", "message"), [(True, "is empty"), (False, "geometry")])
def test_a_faulty_mask_names_the_patient(folder, empty, message):
    nifti(folder / "scans/mask", phantom()[1] * (not empty), np.eye(4))
    with pytest.raises(UserError, match=f"line 2, patient 'P1': .*{message}"):
        imaging_dataset(*manifest(folder))


def test_too_many_features_are_refused_before_any_image_is_read(folder):
    many = {"filters": ["wavelet", "log"], "sigmas": [1, 2, 3, 4, 5, 6, 7, 8]}
    text = "id,a,b,c,d,mask,outcome\n" + "".join(f"{n},{'scans/c,' * 5}{n}\n" for n in (0, 1))
    with pytest.raises(UserError, match="5,322 features"):
        imaging_codebook(*manifest(folder, text, sequences=list("abcd"), **many))


def test_the_cache_measures_again_only_what_changed(folder, monkeypatch):
    measured, extract = [], cohort.extract
    monkeypatch.setattr(cohort, "extract", lambda *given: measured.append(1) or extract(*given))

    def run(text=MANIFEST, **changes):
        measured.clear()
        features = imaging_dataset(*manifest(folder, text, **changes), folder / "cache").features
        return features, len(measured)

    first, count = run()
    assert count == 3
    again, count = run(MANIFEST.replace("P2", "P9"), diagnosis="a mutation")
    assert count == 0
    pd.testing.assert_frame_equal(again, first)
    next((folder / "cache").iterdir()).write_bytes(b"")
    assert run()[1] == 1
    assert run(MANIFEST.replace("15 17 7", "15 16 7"))[1] == 1
    nrrd(folder / "scans/b", phantom(7)[0])
    assert run()[1] == 2
    assert run(bins=8)[1] == 3
