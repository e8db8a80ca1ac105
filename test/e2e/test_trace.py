"""Crossplane's habits: `get claim|composite|managed`, and `trace`."""

import json
import re

from harness.compositions import VERSION, composition, instance, template, xrd
from harness.manifests import manifest, submit

INNER = {"apiVersion": VERSION, "kind": "XInner", "metadata": {}}
USER = manifest("iam.User", "")


def platform(*more):
    return [
        xrd("XTeam", "Team"),
        xrd("XInner"),
        composition("XTeam", template("inner", INNER), *more),
        composition("XInner", template("member", USER)),
        instance("Team", "shop"),
    ]


def kinds(refold, *words):
    listed = json.loads(refold.run("get", *words, "-o", "json").stdout)
    return sorted(each["kind"] for each in listed["items"])


def rows(refold, *words):
    """The cells of each line of `trace`, without the generated parts of names."""
    lines = refold.run("trace", *words).stdout.splitlines()[1:]
    return [re.split(r"(?<=[^ │]) {3,}", re.sub(r"/shop-\S+", "", line)) for line in lines]


def test_categories_stand_for_their_kinds(refold):
    submit(refold, "apply", *platform())
    for word in ("claim", "claims"):
        assert kinds(refold, word) == ["Team"]
    for word in ("composite", "Composites"):
        assert kinds(refold, word) == ["XInner", "XTeam"]
    assert kinds(refold, "managed") == ["User"]
    assert kinds(refold, "managed,claim") == ["Team", "User"]
    assert kinds(refold, "claim", "-n", "other") == []
    assert refold.run("get", "claim").stdout.splitlines()[1].split()[:2] == ["shop", "Team"]
    assert "takes no name" in refold.run("delete", "claim", "shop", status=2).stderr

    submit(refold, "apply", xrd("XOther", "Claim"))
    assert kinds(refold, "claim") == []


def test_trace_shows_the_tree_and_where_the_trouble_is(refold):
    submit(refold, "apply", *platform())
    healthy = [
        ["Team/default/shop", "-", "True", "True", "Available"],
        ["└─ XTeam", "-", "True", "True", "Available"],
        ["   └─ XInner", "inner", "True", "True", "Available"],
        ["      └─ User", "member", "True", "True", "Available"],
    ]
    assert rows(refold, "team", "shop") == rows(refold, "claims", "-A") == healthy
    node, chain = json.loads(refold.run("trace", "team/shop", "-o", "json").stdout), []
    while node:
        chain.append(node["object"]["kind"])
        node = node["children"] and node["children"][0]
    assert chain == ["Team", "XTeam", "XInner", "User"]

    last = refold.history()[-1]
    lost = manifest("iam.UserPolicyAttachment", "", policyArnRef={"name": "lost"}, user="nobody")
    submit(refold, "apply", *platform(template("grant\x1b[2J", lost)), status=1)
    assert "\x1b" not in refold.run("trace", "team", "shop").stdout
    (grant,) = (row for row in rows(refold, "team", "shop") if "Attachment" in row[0])
    assert grant[2:4] == ["False", "False"]
    assert re.match(r"WaitingForReference: .*Policy/lost", grant[4])
    at = f"{last['partition']}:{last['offset']}"
    assert len(rows(refold, "team", "shop", "--at", at)) == len(healthy)
    assert "did you mean shop" in refold.run("trace", "team", "shoq", status=1).stderr


def test_a_command_that_cannot_show_revisions_does_not_say_that_there_are_none(refold):
    submit(refold, "apply", *platform()[:-1])
    for command in ("trace", "describe", "history"):
        said = refold.run(command, "compositionrevisions", status=1).stderr
        assert said.startswith("error: only `refold get` takes")
