import re

from explainlab.study.recruitment import links
from tests.support.people import answers, join

VALUES = {
    **{"participant": "P001", "number": 1, "action": "erase", "mode": "live", "link_id": 1},
    **{"first": 1, "last": 1, "source": "1-1", "start": 0, "index": 1, "code": "ABCD2345"},
}


def lab_routes(app):
    addresses = app.url_map.bind("localhost")
    for rule in app.url_map.iter_rules():
        if rule.rule.startswith("/lab"):
            values = {**VALUES, "kind": "pilot" if "links" in rule.rule else "data"}
            for method in sorted(rule.methods):
                arguments = {name: values[name] for name in rule.arguments}
                yield method, addresses.build(rule.endpoint, arguments, method)


def test_every_route_needs_sign_in(sqlite_lab):
    join(sqlite_lab.flow)
    stranger = sqlite_lab.app.test_client()
    # A participant has a valid CSRF token, so that alone must not be enough.
    token = re.search(r'"csrf_token" value="(.*?)"', stranger.get("/").text)[1]
    headers = {"X-CSRFToken": token, "X-Run-Token": "0123456789" + token}
    routes = list(lab_routes(sqlite_lab.app))
    assert len({path for _, path in routes}) > 30
    for method, path in routes:
        assert stranger.open(path, method=method, headers=headers).status_code == 403, path


def test_every_post_needs_a_csrf_token(sqlite_lab):
    join(sqlite_lab.flow)
    before = sqlite_lab.read("/log")
    posts = [path for method, path in lab_routes(sqlite_lab.app) if method == "POST"]
    assert len(posts) >= 11
    form = {"participant": "P001", "reason": "x", "state": "closed"}
    for path in posts:
        for token in ({}, {"csrf_token": "wrong"}):
            response = sqlite_lab.client.post(path, data=form | token)
            assert response.status_code == 400, path
            assert re.search("CSRF|expired", response.text), path
    assert sqlite_lab.read("/log") == before


def test_pages_keep_to_the_policy_and_to_a_path_prefix(sqlite_lab):
    lab = sqlite_lab
    run = join(lab.flow)
    lab.flow.record(run, answers(lab.flow, run))
    for kind in ("invitation", "pilot", "kiosk"):
        links.create(lab.database, kind)
    slow = re.compile("report|/displays|/model|downloads/|/api/|sign-in|/csv|/sheet|/focus/[gs]")
    pages = [path for method, path in lab_routes(lab.app) if method == "GET"]
    for path in (path for path in pages if not slow.search(path)):
        response = lab.client.get(path, base_url="http://localhost/heart/")
        assert response.status_code == 200, path
        assert "unsafe" not in response.headers["Content-Security-Policy"]
        assert not re.search(
            r'<style|\sstyle=|\son\w+=|<script(?![^>]*(src=|/json"))', response.text
        )
        assert not re.search(r'(href|src|action)="/(?!heart/)', response.text), path
        for form in re.findall(r'<form[^>]*method="post".*?</form>', response.text, re.DOTALL):
            assert 'name="csrf_token"' in form, path


def test_addresses_that_name_nothing_are_not_found(lab):
    join(lab.flow)
    for path in (
        *("/participants/P002", "/participants/X001", "/participants/P" + "9" * 30),
        *("/participants/P001/trials/1", "/participants/P001/trials/0", "/participants/P%00"),
        *("/preview/2-1/0/", "/preview/1-0/0/", "/preview/1-1/999/", f"/links/1-{2**40}"),
    ):
        assert lab.get(path).status_code == 404, path
    odd = f"?page={10**30}&search=%00'%25&status=%00&flag=x&mode=x"
    assert "Nobody matches" in lab.read(f"/participants{odd}")
    assert "P001" in lab.read("/participants?page=-1")
