"""Work for the workshop's process, which alone imports the heavy libraries."""

from functools import lru_cache
from pathlib import Path
from typing import Any

from explainlab.models.settings import ModelSettings
from explainlab.progress import quietly
from explainlab.study.flow import Flow
from explainlab.study.folder import STUDY_FILE, StudyFolder
from explainlab.study.monitoring import flags
from explainlab.study.protocol import Mode
from explainlab.study.settings import StudySettings
from explainlab.study.storage import builds, copying
from explainlab.study.storage.database import Database
from explainlab.study.workbench import open_workbench
from explainlab.webapp.lab.handover import scratch

_workbench = lru_cache(maxsize=2)(open_workbench)


def build(directory: Path, amend: str | None) -> None:
    from explainlab.study.build import freeze

    folder = StudyFolder(directory)
    protocol, assets = freeze(folder, folder.toml(STUDY_FILE, StudySettings), quietly)
    with Database(directory) as database, database.exclusive() as connection:
        builds.save(connection, protocol, assets, folder.files, amend)


def model_card(directory: Path, build_id: int) -> dict[str, Any]:
    from explainlab.charts.render import to_svg
    from explainlab.displays.performance import calibration_chart, roc_chart

    card = _workbench(directory, build_id).card
    shown = card.shown
    value = {name: metric.value or 0 for name, metric in shown.metrics.items()}
    threshold = (1 - value["specificity"], value["sensitivity"])
    roc = roc_chart(shown.roc.fpr, shown.roc.tpr, threshold, f"AUROC {value['auroc']:.2f}")
    bins = [(b.predicted, b.observed, b.low, b.high) for b in shown.calibration]
    predicted, observed, low, high = zip(*bins, strict=True)
    pairs = "; ".join(f"{b[0]:.0%} predicted, {b[1]:.0%} observed" for b in bins)
    return {
        "card": card.model_dump(),
        "roc": to_svg(roc, "ROC curve", f"The area under the curve is {value['auroc']:.2f}."),
        "calibration": to_svg(
            calibration_chart(predicted, observed, low, high), "Calibration plot", pairs
        ),
    }


def compare_kinds(directory: Path, build_id: int) -> dict[str, Any]:
    from explainlab.charts.render import to_svg
    from explainlab.models.comparison import compare
    from explainlab.study import kinds
    from explainlab.study.easel import Easel

    with Database(directory) as database, database.read() as connection:
        settings = builds.load(connection, build_id).protocol.settings
    model = ModelSettings.model_validate(settings["model"])
    found = compare(Easel.open(directory, build_id).source.dataset, model, settings["seed"])
    return {
        "lead": found.lead,
        "notes": found.notes,
        "cells": found.cells(),
        "csv": kinds.csv(found),
        "plot": to_svg(kinds.chart(found), kinds.TITLE, kinds.description(found)),
    }


def report(directory: Path, mode: Mode) -> str:
    from explainlab.analysis.run import analyse
    from explainlab.study.export.folder import export

    with scratch() as name, Database(directory) as database:
        export(database, Path(name), mode)
        analyse(Path(name), Path(name))
        return (Path(name) / "report.html").read_text(encoding="utf-8")


def data(out: Path, directory: Path, mode: Mode) -> None:
    from explainlab.study.export.archive import write_data

    with Database(directory) as database:
        write_data(database, out, mode)


def archive(out: Path, directory: Path, mode: Mode) -> None:
    from explainlab.study.export.archive import write_archive

    with Database(directory) as database:
        write_archive(database, out, mode)


def backup(out: Path, directory: Path) -> None:
    with Database(directory) as database:
        copying.backup(database, out)


def check_flags(directory: Path, run_ids: list[int]) -> flags.Checked:
    with Database(directory) as database:
        return flags.check(database, run_ids, Flow(database).build)


def qr_codes(addresses: tuple[str, ...]) -> list[str]:
    import segno

    codes = (segno.make_qr(address, error="m") for address in addresses)
    return [code.svg_inline(omitsize=True, light="#fff", title="QR code") for code in codes]
