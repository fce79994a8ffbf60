"""What guards every request: size limits, safe cookies, CSRF checks and security headers."""

from datetime import timedelta

from flask import Blueprint, Flask, Request, Response, abort, request
from flask.sessions import SecureCookieSession, SecureCookieSessionInterface
from flask_wtf.csrf import CSRFError, CSRFProtect

from explainlab.study.storage.database import Database

MAX_REQUEST_BYTES = 256 * 1024
HEADERS = {
    "Content-Security-Policy": "default-src 'none'; script-src 'self'; style-src 'self'; "
    "font-src 'self'; img-src 'self' data:; connect-src 'self'; form-action 'self'; "
    "base-uri 'none'; frame-ancestors 'none'",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Permissions-Policy": "camera=(), microphone=(), geolocation=()",
    "X-Robots-Tag": "noindex",
    "Cache-Control": "no-store",
}


class _Sessions(SecureCookieSessionInterface):
    def open_session(self, app: Flask, request: Request) -> SecureCookieSession | None:
        # The API knows people by their token alone, so a cookie gives another site no hold on it.
        return None if request.path.startswith("/api/") else super().open_session(app, request)


def protect(app: Flask, database: Database, api: Blueprint) -> None:
    app.config.update(
        SECRET_KEY=database.key("cookies"),
        # Cookies ignore the port, so studies on one computer need their own names.
        SESSION_COOKIE_NAME=f"explainlab-{database.key('cookie name')[:8]}",
        SESSION_COOKIE_SAMESITE="Lax",
        SESSION_REFRESH_EACH_REQUEST=False,
        PERMANENT_SESSION_LIFETIME=timedelta(days=30),
        # A consent form may lie open for as long as its reader likes.
        WTF_CSRF_TIME_LIMIT=None,
        WTF_CSRF_CHECK_DEFAULT=False,
        # This would demand a Referer, which privacy settings and hospital proxies remove.
        WTF_CSRF_SSL_STRICT=False,
        MAX_CONTENT_LENGTH=MAX_REQUEST_BYTES,
    )
    app.session_interface = _Sessions()
    csrf = CSRFProtect(app)

    @app.before_request
    def check() -> None:
        if (request.content_length or 0) > MAX_REQUEST_BYTES:
            abort(413)
        if request.method in ("GET", "HEAD") or not app.config["WTF_CSRF_ENABLED"]:
            return
        # The API's token comes in a header, which other sites cannot forge.
        if request.blueprint == api.name:
            return
        # A neighbouring subdomain could plant a cookie together with its matching token.
        if request.headers.get("Sec-Fetch-Site") in ("cross-site", "same-site"):
            raise CSRFError("The form was sent from another site.")
        csrf.protect(apply_exemptions=True)

    app.after_request(_add_headers)


def _add_headers(response: Response) -> Response:
    present = {name for name, _ in response.headers}
    response.headers.extend([pair for pair in HEADERS.items() if pair[0] not in present])
    return response
