"""The lab: the pages for researchers and designers. Everything under /lab needs sign-in."""

import secrets

from flask import Blueprint, abort, redirect, render_template, request, session, url_for
from flask.blueprints import BlueprintSetupState
from flask.typing import ResponseReturnValue

from explainlab.errors import UserError
from explainlab.study.focus.sources import leads_to_groups
from explainlab.webapp.lab import (
    display,
    focus,
    kinds,
    links,
    overview,
    participants,
    preview,
    recruitment,
    results,
    workbench,
)
from explainlab.webapp.lab.desk import Desk
from explainlab.webapp.site import site
from explainlab.webapp.workshop import StillWorking

routes = Blueprint("lab", __name__, url_prefix="/lab")
for area in (overview, participants, recruitment, links, preview, workbench, kinds, focus, results):
    routes.register_blueprint(area.routes)


@routes.record_once
def set_up(state: BlueprintSetupState) -> None:
    state.app.extensions["lab"] = Desk.of(state.app.extensions["explainlab"])
    state.app.jinja_env.filters.update(display.FILTERS)


@routes.before_request
def require_sign_in() -> None:
    key = site().database.key("lab")
    signing_in = request.endpoint == "lab.sign_in"
    offered = request.args.get("key", "") if signing_in else session.get("lab", "")
    if not secrets.compare_digest(offered.encode(), key.encode()):
        abort(403, "To open the lab, use the sign-in link that “explainlab serve” prints.")


@routes.get("/sign-in")
def sign_in() -> ResponseReturnValue:
    session["lab"] = request.args["key"]
    groups = leads_to_groups(site().flow.current_build().protocol)
    return redirect(url_for("lab.focus.page" if groups else "lab.overview.page"), 303)


@routes.post("/sign-out")
def sign_out() -> ResponseReturnValue:
    del session["lab"]
    return render_template("notice.html", heading="Signed out", text="You may close this window.")


@routes.context_processor
def current_study() -> dict[str, object]:
    return {"build": site().flow.current_build(), "with_query": display.with_query}


@routes.errorhandler(UserError)
def mistake(error: UserError) -> ResponseReturnValue:
    return render_template("lab/notice.html", heading="That did not work", text=str(error)), 400


@routes.errorhandler(StillWorking)
def still_working(_: StillWorking) -> ResponseReturnValue:
    text = "This page will appear as soon as it is ready."
    return render_template("lab/notice.html", heading="Working…", text=text), 202, {"Refresh": "2"}
