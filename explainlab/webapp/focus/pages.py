"""The attendee's way in: the code, consent, and then the one page that follows the group."""

import secrets

from flask import Blueprint, redirect, render_template, request, session, url_for
from flask.typing import ResponseReturnValue
from flask_wtf.csrf import CSRFError

from explainlab.study.focus import attendance, groups
from explainlab.study.focus.groups import Group
from explainlab.study.strings import focus_strings
from explainlab.webapp import notices
from explainlab.webapp.site import site

routes = Blueprint("focus", __name__, url_prefix="/focus")


@routes.get("/", strict_slashes=False)
def door() -> ResponseReturnValue:
    """For those who cannot scan. Any other way in needs the group's code."""
    if "code" not in request.args:
        return _ask_for_code()
    if group := _find(request.args["code"]):
        return redirect(url_for(".room", code=group.code), 303)
    return _ask_for_code(request.args["code"]), 404


@routes.get("/<code>")
def room(code: str) -> ResponseReturnValue:
    """Stores nothing until consent, so a link previewer joins nobody."""
    if (group := _find(code)) is None:
        return _ask_for_code(code), 404
    token = _token(group)
    with site().database.read() as connection:
        attendee = attendance.find(connection, token)
    if attendee:
        return _page("phone", group, attendee=attendee, token=token)
    return _closed(group) if group.now.kind == "end" else _page("consent", group)


@routes.post("/<code>")
def consent(code: str) -> ResponseReturnValue:
    if (group := _find(code)) is None:
        return _ask_for_code(code), 404
    if request.form.get("decision") != "agree":
        site().flow.current_build()
        return notices.notice("declined")
    roles, chosen = group.script.roles, request.form.get("role", -1, type=int)
    if not 0 <= chosen < len(roles):
        return _page("consent", group, role_missing=True), 400
    try:
        attendance.join(site().database, group.code, _token(group), roles[chosen])
    except attendance.Closed:
        return _closed(group)
    return redirect(url_for(".room", code=group.code), 303)


@routes.errorhandler(CSRFError)
def ask_again(_: CSRFError) -> ResponseReturnValue:
    return notices.notice("expired", retry=notices.own_address()), 400


def _find(code: str) -> Group | None:
    with site().database.read() as connection:
        return groups.find(connection, code)


def _token(group: Group) -> str:
    """Settled before consent, so that a double tap or a second scan is the same person."""
    session.permanent = True
    browser = session.setdefault("browser", secrets.token_hex(16))
    return site().database.key(f"attendee {browser} {group.code}")


def _page(name: str, group: Group, **more: object) -> str:
    script = group.script
    return render_template(
        f"focus/{name}.html", group=group, script=script, language=script.language, **more
    )


def _closed(group: Group) -> ResponseReturnValue:
    say, language = group.script.say, group.script.language
    words = {"heading": say("closed_title"), "text": say("closed"), "language": language}
    return render_template("notice.html", **words), 403


def _ask_for_code(tried: str | None = None) -> str:
    """In the language of the newest group."""
    with site().database.read() as connection:
        script = groups.newest_script(connection)
    english = {key.removeprefix("focus."): text for key, text in focus_strings().items()}
    words, language = (script.strings, script.language) if script else (english, "en")
    return render_template("focus/door.html", words=words, language=language, tried=tried)
