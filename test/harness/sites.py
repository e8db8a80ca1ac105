"""Each cloud as life.py needs it: seen, changed by hand and interrupted without refold.

`it` is anything with a kind, its file, inputs and an id.
"""

import copy
from datetime import timedelta

import jmespath
from botocore import xform_name

from harness.cloud import tags_of
from harness.gcp import ReplyError, refusal
from harness.kind_cases import CASES, GCP_CASES
from harness.proxy.calls import TOKEN
from harness.proxy.lagging import Lagging
from harness.tasks import LOG, REGION, Managed


class AwsSite:
    cases = CASES

    def __init__(self, tasks, cloud, proxy):
        self.builder = tasks  # what a case's parents are made with
        self._cloud = cloud
        self._proxy = proxy
        proxy.max_skew = timedelta(days=1)

    @property
    def writes(self):
        return [call for call in self._proxy.writes if not self._is_by_hand(call)]

    def _is_by_hand(self, call):
        return not call.token or call.token.startswith(f"rf-{LOG}-")

    def at_each_write(self, dies):
        """dies(write, whether the cloud has acted) says whether the call ends there.

        A write is its operation and the names of its parameters.
        """

        def action(call, act):
            write = call.operation, *sorted(call.params)
            if dies(write, False):
                return None
            reply = act()
            return None if dies(write, True) else reply

        self._proxy.when(lambda c: c.mutating and not self._is_by_hand(c), times=None).do(action)

    def lag_by(self, lag):
        self._proxy.hiding = Lagging(lag)

    def _managed(self, it):
        managed = Managed(self.builder, it.kind, it.inputs)
        managed.identity |= {"id": it.id, "region": managed.identity["region"] and it.region}
        return managed

    def look(self, it):
        return CASES[it.kind].shown(self._cloud, self._managed(it))

    def tags(self, seen):
        return tags_of(seen["Tags"])

    def ids(self, it):
        """Of every object that could be a duplicate, or None where a key rules duplicates out."""
        client = self._cloud.client(it.kind.split(".")[0], it.region or REGION)
        if it.file.get("listable"):
            calls = it.file["calls"]
            reply = getattr(client, xform_name(calls["read"]["call"]))()
            items = calls["read"]["items"].replace("[*]", "[]")
            return jmespath.search(f"{items}[].{calls['id']}", reply)
        if ids := CASES[it.kind].ids:
            return ids(client, self._managed(it))
        assert it.file["repeat"] == "key", f"give the case of {it.kind} its `ids`"
        return None

    def remember(self):
        """Nothing: rewind() goes by the inputs."""

    def rewind(self, it, earlier):
        """Gives the object back some earlier inputs."""
        managed = self._managed(it)
        managed.owner_tags = managed.read()["found"].get("marks", managed.owner_tags)
        managed.converge(**earlier)

    def remove(self, it):
        managed = self._managed(it)
        managed.identity["locator"] = managed.read()["found"].get(
            "locator", managed.identity["locator"]
        )
        managed.do("delete")


class GcpSite:
    cases = GCP_CASES

    def __init__(self, gcp):
        self.builder = self._gcp = gcp
        self._stores = [gcp.accounts, gcp.policies, *(s.objects for s in gcp.services.values())]
        self._stores.append(gcp.services["storage"].contents)
        self._past = []

    @property
    def writes(self):
        return self._gcp.writes

    def at_each_write(self, dies):
        def hook(call, acted):
            if call.writes and dies((call.method["id"], *sorted(call.body)), acted):
                raise ReplyError(0)

        self._gcp.before = lambda call: hook(call, False)
        self._gcp.after = lambda call: hook(call, True)

    def lag_by(self, lag):
        truly = self._gcp.answer

        def outcome(*request):
            try:
                return 200, truly(*request)
            except ReplyError as error:
                return error.status, error.body

        def answer(verb, url, headers, data):
            if not lag.on or url.path == "/token":
                return truly(verb, url, headers, data)
            if lag.throttles():
                raise refusal(429, "Quota exceeded.")
            status, body = outcome(verb, url, headers, data)
            name = f"{verb} {url.geturl()} {TOKEN.sub('TOKEN', data.decode())}"
            if verb == "GET" or url.path.endswith(":getIamPolicy"):
                status, body = lag.reply(name, (status, body))
            elif status == 200:
                lag.wrote(name)
            if status != 200:
                raise ReplyError(status, body)
            return body

        self._gcp.answer = answer

    def look(self, it):
        return copy.deepcopy(GCP_CASES[it.kind].look(self._gcp, it))

    def tags(self, seen):
        return seen["labels"]

    def ids(self, it):
        if ids := GCP_CASES[it.kind].ids:
            return ids(self._gcp, it)
        assert it.file.get("key"), f"give the case of {it.kind} its `ids`"
        return None

    def remember(self):
        """Called before the create, and before each edit."""
        self._past.append(copy.deepcopy(self._stores))

    def _restore(self, past):
        for store, content in zip(self._stores, copy.deepcopy(past), strict=True):
            store.clear()
            store.update(content)

    def rewind(self, it, earlier):
        self._restore(self._past[1])

    def remove(self, it):
        self._restore(self._past[0])
