import csv
import re
import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest

from explainlab import UserError, backup
from explainlab.api.focus import export_focus_groups, focus_summary
from explainlab.study.focus import attendance
from tests.focus.room import Phone, go
from tests.support.console import words

U, I, A, N = "ungrouped", "influence", "assessment", "nested"  # noqa: E741


def test_a_session_is_stored_once_backed_up_and_erasable(backend, lab, hold, directory, tmp_path):
    group = hold()
    first, second = Phone(lab, group, 0), Phone(lab, group, 2)
    assert first.token in first.consent(role=3).text
    go(lab, group, "before")
    assert first.rank("before", U, I, A, N) == first.rank("before", I, U, A, N) == 200
    go(lab, group, "discuss")
    with ThreadPoolExecutor(4) as pool:
        sent = pool.map(lambda _: first.comment("Zoë\0 🙂", N, row="age", key="samekey1"), range(4))
    assert set(sent) == {200}
    assert second.comment("a-private-remark") == 200
    go(lab, group, "after")
    assert first.rank("after", N, A, I, U) == second.rank("after", N, I, A, U) == 200

    backup(directory, tmp_path / "copy" / "study.sqlite")
    summary = focus_summary(directory)
    assert summary.attendees == {"Attending physician": 1, "Nurse": 1}
    (found,) = summary.comparisons
    assert found.everyone.before.mean_ranks == {I: 1, U: 2, A: 3, N: 4}
    assert found.everyone.after.mean_ranks == {N: 1, I: 2.5, A: 2.5, U: 4}
    assert (found.paired, found.change) == (1, {N: -3, A: -1, I: 2, U: 2})
    assert [(c.text, c.variant, c.row_label) for c in summary.comments] == [
        ("Zoë\0 🙂", N, "Age"),
        ("a-private-remark", None, None),
    ]
    with closing(sqlite3.connect(tmp_path / "copy" / "study.sqlite")) as copy:
        assert copy.execute("SELECT count(*) FROM remarks").fetchone() == (6,)

    assert second.ask("erase", {}).json == {"erased": True}
    assert second.comment("again") == 403
    assert focus_summary(directory).attendees == {"Attending physician": 1}
    assert not any(b"a-private-remark" in f.read_bytes() for f in directory.glob("study.sqlite*"))
    assert "G1-03" in second.consent(role=1).text
    assert "G1-01 is erased" in words(lab.post(f"/focus/groups/{group.code}/erase/1").text)
    assert focus_summary(directory).comments == []


def test_the_discussion_cannot_change_a_first_ranking(lab, hold, directory):
    group = hold()
    go(lab, group, "end")
    go(lab, group, "lobby")
    prompt, offline = Phone(lab, group), Phone(lab, group)
    assert prompt.rank("before", U, I, A, N) == 422
    go(lab, group, "before")
    prompt.rank("before", U, I, A, N)
    assert prompt.rank("after", U, I, A, N) == 422
    go(lab, group, "discuss")
    go(lab, group, "before")
    assert prompt.rank("before", N, A, I, U) == offline.rank("before", U, I, A, N) == 200
    (found,) = focus_summary(directory).comparisons
    assert (found.everyone.before.firsts[U], found.late, found.preferred) == (2, 1, [])
    assert "1 first ranking arrived after" in lab.read("/focus/summary/live")


def test_a_first_ranking_changed_too_late_is_exported_but_not_counted(lab, hold, directory):
    group = hold()
    phone = Phone(lab, group)
    go(lab, group, "before")
    assert phone.rank("before", U, I, A, N) == 200
    go(lab, group, "discuss")
    assert phone.rank("before", N, A, I, U) == 200
    (found,) = focus_summary(directory).comparisons
    assert found.everyone.before.mean_ranks == {U: 1, I: 2, A: 3, N: 4}
    export_focus_groups(directory, directory / "out")
    with (directory / "out/focus-rankings.csv").open(encoding="utf-8-sig") as file:
        revised = [row["variant"] for row in csv.DictReader(file) if row["phase"] == "revised"]
    assert revised == [N, A, I, U]


def test_a_late_first_ranking_can_be_corrected(lab, hold, directory):
    group = hold()
    phone = Phone(lab, group)
    go(lab, group, "discuss")  # One press too many.
    go(lab, group, "before")
    assert phone.rank("before", U, I, A, N) == phone.rank("before", N, A, I, U) == 200
    (found,) = focus_summary(directory).comparisons
    assert (found.everyone.before.mean_ranks, found.late) == ({N: 1, A: 2, I: 3, U: 4}, 1)


def test_what_no_page_would_send_is_refused(lab, hold):
    group = hold()
    phone = Phone(lab, group)
    go(lab, group, "end")
    for remark in (
        {"kind": "before", "places": [0, 1, 2]},
        {"kind": "after", "places": [0, 1, 2, 2]},
        {"kind": "comment", "text": " \n"},
        {"kind": "comment", "text": "x" * 4001},
        {"kind": "comment", "text": "x", "place": 4},
        {"kind": "comment", "text": "x", "patient": 3},
        {"kind": "comment", "text": "x", "row": "age"},
        {"kind": "comment", "text": "x", "patient": 0, "place": 0, "row": "nothing"},
    ):
        assert phone.send(**remark) == 422, remark
    assert phone.comment("A last thought") == 200
    assert len(phone.ask("plan").json["sent"]) == 1


def test_the_ways_in(lab, hold, directory, monkeypatch):
    group, client = hold(), lab.app.test_client()
    assert client.get("/").location == "/focus/"
    assert "leads to the focus groups" in lab.read("/")
    typed = f" {group.code[:4]}-{group.code[4:]}".lower()
    assert client.get("/focus/", query_string={"code": typed}).location == f"/focus/{group.code}"
    assert client.get("/focus/22222222").status_code == 404
    assert client.get(f"/lab/focus/groups/{group.code}/screen").status_code == 403

    shy = Phone(lab, group, role=None)
    assert "Nothing has been recorded" in shy.consent(decision="decline").text
    assert shy.consent().status_code == shy.consent(role=9).status_code == 400
    with pytest.raises(UserError, match="Nobody has attended"):
        focus_summary(directory)
    with monkeypatch.context() as patch:
        patch.setattr(attendance, "MOST_ATTENDEES", 0)
        assert shy.consent(role=0).status_code == 403
    go(lab, group, "end")
    assert shy.consent(role=0).status_code == client.get(shy.address).status_code == 403


def test_the_room_sees_neither_names_nor_what_others_sent(lab, hold):
    group = hold()
    first, second = Phone(lab, group), Phone(lab, group)
    go(lab, group, "compare")
    first.comment("between-us")
    screen = lab.get(f"/focus/groups/{group.code}/screen").text
    assert "Comments: 1" in screen
    for page in (screen, second.ask("plan").text):
        assert not any(word in page for word in ("between-us", U, N))


def test_rehearsals_stay_apart_and_only_they_can_be_deleted_with_data(lab, hold, directory):
    rehearsal, live = hold("pilot"), hold()
    assert rehearsal.script.names == live.script.names
    Phone(lab, rehearsal).comment("only trying")
    Phone(lab, live).comment("for real")
    assert [c.text for c in focus_summary(directory).comments] == ["for real"]
    assert lab.post(f"/focus/groups/{live.code}/delete").status_code == 400
    assert "pilot-G1 is deleted" in words(lab.post(f"/focus/groups/{rehearsal.code}/delete").text)
    with pytest.raises(UserError, match="--mode live"):
        focus_summary(directory, mode="pilot")


def test_pages_keep_to_the_policy_and_to_a_path_prefix(lab, hold):
    group = hold()
    phone, own = Phone(lab, group), f"/lab/focus/groups/{group.code}"
    pages = [(lab.client, path) for path in (own, f"{own}/screen", "/lab/focus/summary/live")]
    pages += [(lab.client, "/focus/"), (lab.client, phone.address), (phone.client, phone.address)]
    for client, path in pages:
        page = client.get(path, base_url="http://localhost/heart/")
        assert page.status_code == 200, path
        assert not re.search(r'<style|\sstyle=|(href|src|action|api)="/(?!heart/)', page.text), path
