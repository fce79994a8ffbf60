"""The ways into a study, consent, and then the one page on which it runs."""

import secrets

from flask import Blueprint, redirect, render_template, request, session, url_for
from flask.typing import ResponseReturnValue
from flask_wtf.csrf import CSRFError

from explainlab.study.flow import UnknownRun
from explainlab.study.focus.sources import leads_to_groups
from explainlab.study.recruitment import admission, conduct, links, prolific, settings
from explainlab.study.recruitment.admission import Refused, Ticket
from explainlab.study.storage.database import FAILURES
from explainlab.study.storage.runs import Run
from explainlab.webapp import notices, seats, withdrawal
from explainlab.webapp.notices import notice
from explainlab.webapp.site import site

routes = Blueprint("entry", __name__)
routes.register_blueprint(withdrawal.routes)
for failure in FAILURES:
    routes.register_error_handler(failure, notices.not_stored)


@routes.get("/")
def welcome() -> ResponseReturnValue:
    if not seats.kiosk():
        # Somebody who began the experiment before the groups did can still finish it.
        if leads_to_groups(site().flow.current_build().protocol) and not seats.seated():
            return redirect(url_for("focus.door"), 303)
        return form()
    with site().database.read() as connection:
        in_force = links.find(connection, seats.kiosk()) is not None
    seats.start_afresh(seats.kiosk() if in_force else "")
    # Elsewhere, so that the Back button does not start afresh again.
    return redirect(url_for("entry.form"), 303)


@routes.get("/join/<key>")
def join(key: str) -> ResponseReturnValue:
    ticket = _link_ticket(key)
    if ticket.entry == "kiosk":
        seats.start_afresh(key)
        return redirect(url_for("entry.form"), 303)
    attempt = None if ticket.mode == "live" else secrets.token_hex(4)
    return redirect(url_for("entry.form", link=key, attempt=attempt), 303)


@routes.get("/resume/<key>")
def resume(key: str) -> ResponseReturnValue:
    try:
        return _seat(site().flow.run(key))
    except UnknownRun:
        raise Refused("bad_link") from None


@routes.get("/consent")
def form() -> ResponseReturnValue:
    """Stores nothing, so a link previewer uses nothing up."""
    build = site().flow.current_build()
    ticket, carried = _ticket()
    if found := _earlier_run(ticket):
        # In lab mode, Back or a reload must not renew the seat of somebody who has left.
        return redirect(url_for("entry.run"), 303) if ticket.entry == "kiosk" else _seat(found)
    try:
        with site().database.read() as connection:
            admission.check(connection, ticket)
    except Refused as refusal:
        if refusal.why != "full":
            raise
        conduct.expire(site().database)
        with site().database.read() as connection:
            admission.check(connection, ticket)
    facts = {"build": build, "protocol": build.protocol, "mode": ticket.mode}
    return render_template("consent.html", carried=carried, **facts)


@routes.post("/consent")
def consent() -> ResponseReturnValue:
    flow = site().flow
    build = flow.current_build()
    if "browser" not in session:
        return ask_again()
    ticket, _ = _ticket()
    if found := _earlier_run(ticket):
        return _seat(found)
    if request.form.get("decision") != "agree":
        return _declined(ticket)
    # After a rebuild, the text that they agreed to may no longer be the study's.
    if request.form.get("build") != build.digest:
        return ask_again()
    return _seat(flow.run(flow.consent(_token(ticket), build, ticket)))


@routes.get("/run")
def run() -> ResponseReturnValue:
    seat = request.args.get("seat", "live")
    found = seats.seated(seat)
    if found is None and seat != "live":
        # Sending a pilot on to the plain address would make them a live participant.
        raise Refused("bad_link")
    if found is None or seats.left_behind(found):
        return redirect(url_for("entry.welcome"), 303)
    protocol = site().flow.build(found.build_id).protocol
    return render_template("run.html", protocol=protocol, token=found.token)


@routes.errorhandler(CSRFError)
def ask_again(_: CSRFError | None = None) -> ResponseReturnValue:
    site().flow.current_build()
    return notice("expired", retry=notices.own_address()), 400


@routes.errorhandler(Refused)
def refused(refusal: Refused) -> ResponseReturnValue:
    site().flow.current_build()
    retry = notices.own_address() if refusal.why in ("paused", "full") else None
    return notice(refusal.why, retry=retry), 404 if refusal.why == "bad_link" else 403


def _link_ticket(key: str) -> Ticket:
    if secrets.compare_digest(key.encode(), site().database.key("join simulated").encode()):
        return Ticket("simulated")
    with site().database.read() as connection:
        if (link := links.find(connection, key)) is None:
            raise Refused("bad_link")
    return Ticket("pilot" if link.kind == "pilot" else "live", link)


def _ticket() -> tuple[Ticket, dict[str, str]]:
    """The ticket, and the fields that carry it. In the form, not the cookie: tabs may differ."""
    given = request.values
    if "link" in given:
        ticket = _link_ticket(given["link"])
        if ticket.entry == "kiosk":
            raise Refused("bad_link")
        return ticket, {"link": given["link"], "attempt": given.get("attempt", "")}
    if seats.kiosk():
        return _link_ticket(seats.kiosk()), {}
    with site().database.read() as connection:
        recruitment = settings.read(connection)
        recruit = prolific.recruit_from(given, recruitment)
        if recruit and (
            recruitment.entry == "prolific" or prolific.earlier_run(connection, recruit)
        ):
            return Ticket(recruit=recruit), recruit.parameters(recruitment)
    return Ticket(), {}


def _token(ticket: Ticket) -> str:
    return seats.token_for(
        ticket, request.values.get("attempt", "") if ticket.mode != "live" else ""
    )


def _earlier_run(ticket: Ticket) -> Run | None:
    if ticket.entry in ("anyone", "kiosk") and (found := seats.seated()):
        return found
    with site().database.read() as connection:
        return admission.earlier_run(connection, _token(ticket), ticket)


def _seat(found: Run) -> ResponseReturnValue:
    seats.sit(found)
    return redirect(seats.address_of(found), 303)


def _declined(ticket: Ticket) -> str:
    code = settings.load(site().database).no_consent_code if ticket.recruit else ""
    strings = site().flow.current_build().protocol.strings
    text = strings["declined_prolific" if code else "declined"]
    return notice("declined", text=text, kiosk=seats.kiosk(), **prolific.way_back(code, strings))
