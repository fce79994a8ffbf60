"""A facilitator and attendees, through Flask's test client."""

import csv
import re
import secrets

from tests.support.studies import make_study


def focus_study(directory):
    return make_study(directory, template="focus-group")


def table(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def go(lab, group, kind):
    step = next(n for n, step in enumerate(group.script.steps) if step.kind == kind)
    assert lab.post(f"/focus/groups/{group.code}/screen", step=step).status_code == 200


class Phone:
    def __init__(self, lab, group, role=0):
        self.client, self.group = lab.app.test_client(), group
        self.address = f"/focus/{group.code}"
        self.form = re.search(r'"csrf_token" value="(.*?)"', self.client.get(self.address).text)[1]
        if role is not None:
            self.token = re.search(r'data-token="(.*?)"', self.consent(role=role).text)[1]

    def consent(self, **fields):
        form = {"csrf_token": self.form, "decision": "agree", **fields}
        return self.client.post(self.address, data=form, follow_redirects=True)

    def ask(self, path, payload=None):
        method = self.client.get if payload is None else self.client.post
        return method(f"/api/focus/{path}", json=payload, headers={"X-Attendee-Token": self.token})

    def send(self, **remark):
        return self.ask("remarks", {"key": secrets.token_hex(8), **remark}).status_code

    def rank(self, phase, *names):
        return self.send(kind=phase, places=[self.group.script.names.index(n) for n in names])

    def comment(self, text, variant=None, **more):
        where = {"patient": 0, "place": self.group.script.names.index(variant)} if variant else {}
        return self.send(kind="comment", text=text, **where, **more)
