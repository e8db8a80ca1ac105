"""`refold ui`: its server, and the live page in Chromium."""

import json
import os
import socket
import subprocess
from contextlib import ExitStack
from http.client import HTTPConnection
from pathlib import Path

import pytest

from harness.browser import PHONE, Browser
from harness.cloudtrail import ANN, api_call
from harness.manifests import manifest, submit
from harness.ports import HOST, free_port, listening
from harness.proxy.replies import json_reply
from harness.refold import external_name
from harness.replay_page import EXAMPLE, HOSTILE, screenshot, search, selected
from harness.teams import network, secret, team
from harness.waiting import PATIENCE, wait_until

PAUSED = {"crossplane.io/paused": "true"}
VPC = manifest("ec2.VPC", "shop", cidrBlock="10.0.0.0/16", tags={"tier": "web"})
in_the_browser = pytest.mark.sampled(1, group="browser")


class Ui:
    """A running `refold ui`, which gets no credentials."""

    def __init__(self, refold, *flags, port=None):
        self.port = port or free_port()
        self.url = f"http://{HOST}:{self.port}/"
        env = refold.env
        refold.env = {name: value for name, value in env.items() if "_KEY" not in name}
        self.process = refold.start("ui", "--listen", f"{HOST}:{self.port}", *flags)
        refold.env = env
        wait_until(lambda: self.process.status is not None or listening(self.port), "the listener")

    def ask(self, path, method="GET", **more):
        connection = HTTPConnection(HOST, self.port, timeout=PATIENCE)
        connection.request(method, path, **more)
        with connection.getresponse() as reply:
            reply.text = reply.read().decode()
        return reply

    def records(self, first=0):
        return json.loads(self.ask(f"/records/{first}").text)

    def until(self, text, first=0):
        return wait_until(lambda: text in str(found := self.records(first)) and found, text)


@pytest.fixture(scope="module")
def chromium(tmp_path_factory):
    running = Browser(tmp_path_factory.mktemp("chromium"))
    yield running
    running.close()


@pytest.fixture
def browser(chromium, refold):
    """The page may log no error, and must leave before its server does."""
    yield chromium
    chromium.evaluate("0")
    problems = list(chromium.problems)
    chromium.open("about:blank")
    assert problems == []


def visit(browser, url, *args):
    browser.open(url, *args)
    wait_until(lambda: "event" in browser.texts("#summary")[0], "the records")


def paused_vpc(name):
    return manifest("ec2.VPC", name, PAUSED, cidrBlock="10.0.0.0/16")


def test_it_only_reads_and_only_answers_to_its_own_name(refold):
    refold.run("init")
    before = refold.history("--void")
    ui = Ui(refold)
    page = ui.ask("/")
    assert page.status == 200
    policy = page.headers["Content-Security-Policy"].split("; ")
    assert {"default-src 'none'", "connect-src 'self'", "frame-ancestors 'none'"} <= set(policy)
    assert "unsafe" not in str(policy)
    assert ui.ask("/records/0").headers["Cross-Origin-Resource-Policy"] == "same-origin"
    assert (ui.ask("/", "HEAD").status, ui.ask("/", "HEAD").text) == (200, "")
    assert {ui.ask("/", verb).status for verb in ("POST", "PUT", "DELETE", "OPTIONS")} == {405}
    wrong = ("/metrics", "/records/", "/records/-1", "/records/1x", "/records/" + "9" * 30)
    assert {ui.ask(path).status for path in wrong} == {404}
    assert ui.records(10**9)["records"] == []

    def statuses(*hosts):
        return {ui.ask("/records/0", headers={"Host": host}).status for host in hosts}

    assert statuses("localhost", "LocalHost:9000", "[::1]:8181", "[::1]", HOST) == {200}
    assert statuses("", "example.com:8181", "localhost.example.com", f"{HOST}.example.com") == {403}
    ui.process.stop()
    assert ui.process.stderr == f"the page is at {ui.url}\n"
    assert refold.history("--void") == before
    assert not Path(refold.log, "keys").exists()


def test_it_follows_a_log_beside_its_writers_and_sends_only_what_is_new(served):
    refold = served
    submit(refold, "apply", paused_vpc("first"))
    ui = Ui(refold)
    first = wait_until(lambda: (found := ui.records())["caughtUp"] and found, "the fold")
    secret = {"apiVersion": "v1", "kind": "Secret", "metadata": {"name": "s", "namespace": "a"}}
    submit(refold, "apply", paused_vpc("second"))
    new = ui.until("VPC/second", first["next"])
    assert "VPC/first" not in str(new)
    workers = json.loads(refold.run("status", "-o", "json").stdout)["workers"]
    assert not [each for each in workers if each["name"].endswith(f"-{ui.process.pid}")]
    if "://" not in refold.log:  # which has a key file of its own
        submit(refold, "apply", secret | {"stringData": {"password": "hunter2"}})
        shown = str(ui.until("(secret)"))
        assert not [text for text in ("hunter2", "aHVudGVyMg", "sealed") if text in shown]


@pytest.mark.skipif(not os.environ.get("REFOLD_FULL"), reason="starts a broker twice")
def test_it_outlasts_an_outage_of_kafka(browser, refold, private_broker):
    refold.env["REFOLD_LOG"] = private_broker.fresh_log()
    refold.run("init", "--partitions", "1", "--replication", "1")
    ui = Ui(refold)
    visit(browser, ui.url)
    private_broker.stop()
    wait_until(lambda: "can't read the log" in browser.texts("#notices")[0], "a notice")
    private_broker.start()
    refold.run("apply", "-f", EXAMPLE.parent / "inbox/definition.yaml", "--no-wait")
    refold.run("worker", "--once")
    wait_until(lambda: browser.texts(".row"), "the new resource")
    browser.until("#notices p", [])


def test_it_makes_no_log_and_reports_a_bad_address(refold):
    address = f"{HOST}:{free_port()}"
    assert "no log" in refold.run("ui", "--listen", address, status=None).stderr
    assert not Path(refold.log).exists()
    del refold.env["REFOLD_LOG"]
    assert refold.run("ui", "--listen", address, status=None).status != 0
    assert not (refold.home / ".refold").exists()
    refold.run("init")
    assert "write HOST:PORT" in refold.run("ui", "--listen", "8181", status=2).stderr
    taken = f"{HOST}:{Ui(refold).port}"
    assert "already in use" in refold.run("ui", "--listen", taken, status=1).stderr


def test_it_warns_when_it_is_not_on_loopback(refold):
    refold.run("init")
    process = refold.start("ui", "--listen", f":{free_port()}")
    wait_until(lambda: "the page is at" in process.stderr, "the start")
    process.stop()
    assert "is not loopback, and the page has no login" in process.stderr


def test_slow_clients_do_not_stall_it(refold):
    refold.run("init")
    ui = Ui(refold)
    with ExitStack() as stack:
        for number in range(200):
            slow = stack.enter_context(socket.create_connection((HOST, ui.port), PATIENCE))
            slow.sendall(b"GET / HTTP/1.1\r\nHost: localhost\r\n" + b"\r\n" * (number % 2))
        submit(refold, "apply", paused_vpc("late"))
        ui.until("VPC/late")


@in_the_browser
def test_it_opens_on_what_needs_a_person_and_its_commands_work(browser, refold, cloud, proxy):
    cloud.client("s3").create_bucket(Bucket="assets")
    lost = manifest("ec2.Subnet", "lost", cidrBlock="10.0.1.0/24", vpcIdRef={"name": "shpo"})
    submit(refold, "apply", VPC, flags=("--actor", "ci"))
    submit(refold, "apply", manifest("s3.Bucket", "assets"), lost, status=1)
    refold.run("pause")
    tags = [{"Key": "tier", "Value": "by-hand"}]
    cloud.client("ec2").create_tags(Resources=[external_name(refold.get("vpc", "shop"))], Tags=tags)
    refold.run("worker", "--once", status=None)
    ui = Ui(refold, "--log", refold.log)
    visit(browser, ui.url)
    screenshot(browser, "ui-attention")
    groups = {
        name: browser.texts(f".{name} .item > a") for name in ("approval", "stuck", "drifted")
    }
    assert groups == {
        "approval": ["Bucket/assets"],
        "stuck": ["Subnet/lost"],
        "drifted": ["VPC/shop"],
    }
    assert "VPC/shpo" in browser.texts(".stuck .cause")[0]
    assert browser.texts(".drifted .cause")[0].startswith("tags.tier")
    assert browser.texts(".drifted .outcome")[0].startswith("Not repaired")
    assert "paused" in browser.texts("#notices")[0]
    visit(browser, ui.url, "light", PHONE)
    screenshot(browser, "ui-phone-attention")

    refold.run("resume")
    commands = browser.texts("#attention code")
    assert commands[0] == f"refold approve Bucket assets --generation 1 --log {refold.log}"
    browser.click(".approval .command button")
    assert browser.evaluate("getSelection().toString()") == commands[0]
    env = refold.env | {"PATH": f"{refold.binary.parent}:{os.environ['PATH']}", "REFOLD_LOG": ""}
    for command in commands:
        subprocess.run(["bash", "-c", command], env=env, check=True, capture_output=True)
    refold.run("worker", "--once", status=None)
    browser.until("#needy", ["1"])
    wait_until(lambda: browser.texts(".mended .outcome"), "the repair")
    assert browser.texts(".mended .outcome")[0].startswith("Repaired after")
    browser.click(".mended .item > a")
    browser.until(".event b", ["Observed (drift)"])


@in_the_browser
def test_its_approval_names_the_team_that_may_give_it(browser, refold, cloud):
    shop = team("shop")
    shop["spec"]["approvedBy"] = ["platform"]
    submit(refold, "apply", shop)
    vpc = network("shop", "old")
    found = cloud.client("ec2").create_vpc(CidrBlock="10.0.0.0/16")["Vpc"]["VpcId"]
    vpc["metadata"]["annotations"] = {"crossplane.io/external-name": found}
    source = {"apiVersion": "v1", "kind": "Secret", "name": "key"}
    vpc["spec"]["fieldsFrom"] = [
        {"from": source, "fieldPath": "metadata.name", "toField": "tags.a"}
    ]
    submit(refold, "apply", secret("shop", "key"), vpc, flags=("--team", "shop"), status=1)
    visit(browser, Ui(refold).url)
    command = "refold approve VPC old -n shop --generation 1 --seen 3"
    browser.until("#attention code", [command])
    submit(refold, "apply", team("platform"))
    browser.until("#attention code", [f"{command} --team platform"])
    refold.run(*browser.texts("#attention code")[0].split()[1:])


@in_the_browser
def test_an_error_that_may_pass_is_stuck_only_after_a_minute(browser, refold, proxy):
    proxy.when("CreateVpc", times=None).throttle()
    submit(refold, "apply", VPC, flags=("--no-wait",))
    worker, ui = refold.start("worker"), Ui(refold)
    visit(browser, ui.url)
    browser.until("#error b", ["1"])
    worker.stop()

    def stuck():
        return json.loads(refold.run("status", "-o", "json").stdout)["resources"]["stuck"]

    assert (browser.texts(".calm"), stuck()) == (["Nothing needs a person."], 0)
    refold.skip(60)
    visit(browser, Ui(refold).url)
    assert (browser.texts(".stuck .item > a"), stuck()) == (["VPC/shop"], 1)


@in_the_browser
def test_a_drift_that_needs_no_repair_needs_nobody(browser, refold, cloud):
    initial = {"initProvider": {"delaySeconds": 5}}
    submit(refold, "apply", manifest("sqs.Queue", "jobs", spec=initial))
    sqs = cloud.client("sqs")
    url = sqs.get_queue_url(QueueName="jobs")["QueueUrl"]
    sqs.set_queue_attributes(QueueUrl=url, Attributes={"DelaySeconds": "60"})
    refold.run("worker", "--once")
    visit(browser, Ui(refold).url)
    assert browser.texts(".mended .outcome") == ["Needed no repair: it still matches its manifest."]
    assert browser.texts(".calm") == ["Nothing needs a person."]


@in_the_browser
def test_items_of_other_resources_are_no_drift_of_their_parent(browser, refold, cloud):
    def policy(action):
        allow = {"Effect": "Allow", "Action": action, "Resource": "*"}
        return json.dumps({"Version": "2012-10-17", "Statement": [allow]})

    own = [{"name": "own", "policy": policy("s3:GetObject")}]
    trust = {"Effect": "Allow", "Action": "sts:AssumeRole", "Principal": {"Service": "ec2.aws"}}
    role = manifest(
        "iam.Role", "app", assumeRolePolicy=json.dumps({"Statement": [trust]}), inlinePolicy=own
    )
    extra = manifest("iam.RolePolicy", "extra", roleRef={"name": "app"}, policy=policy("sqs:*"))
    for each in (role, extra):
        del each["spec"]["forProvider"]["region"]
    submit(refold, "apply", role, extra)
    refold.run("worker", "--once")
    assert refold.history("--type", "drift") == []

    iam = cloud.client("iam")
    iam.tag_role(RoleName="app", Tags=[{"Key": "unmanaged", "Value": "by-hand"}])
    refold.run("worker", "--once")
    visit(browser, Ui(refold).url)
    assert browser.texts(".mended .outcome") == ["Needed no repair: it still matches its manifest."]

    refold.run("pause")
    iam.put_role_policy(RoleName="app", PolicyName="nobodys", PolicyDocument=policy("ec2:*"))
    refold.run("worker", "--once", status=None)
    browser.until(".drifted .item > a", ["Role/app"])

    refold.run("resume")
    refold.run("worker", "--once")
    submit(refold, "delete", extra)
    refold.run("worker", "--once")
    assert len(refold.history("--type", "drift")) == 2


@in_the_browser
def test_cards_name_the_team_behind_a_claim_or_a_dependency(browser, refold, cloud):
    def within(kind, name, **fields):
        made = manifest(kind, name, **fields)
        made["apiVersion"] = made["apiVersion"].replace(".aws.", ".aws.m.")
        made["metadata"]["namespace"] = "shop"
        return made

    def origin(label):
        visit(browser, f"{ui.url}#resource={label}")
        return browser.texts(".event .origin")[0]

    team = {"apiVersion": "refold.io/v1", "kind": "Team", "metadata": {"name": "shop"}}
    submit(refold, "apply", team | {"spec": {"namespaces": ["shop"]}})
    vpc = within("ec2.VPC", "net", cidrBlock="10.0.0.0/16")
    submit(refold, "apply", vpc, within("ec2.RouteTable", "main", vpcIdRef={"name": "net"}))
    vpc["spec"]["forProvider"]["cidrBlock"] = "10.1.0.0/16"
    submit(refold, "apply", vpc, flags=("--team", "shop", "--actor", "ann", "--request-id", "pr-1"))
    refold.run("apply", "-f", EXAMPLE.parent / "inbox", "--actor", "bob", "--request-id", "pr-2")
    ui = Ui(refold)
    assert origin("RouteTable/shop/main").startswith(
        "Asked for by ann of team shop (request pr-1) on VPC/shop/net, at "
    )
    (queue,) = refold.run("get", "queue.sqs", "-o", "name").stdout.split()[:1]
    assert origin(queue).startswith("Asked for by bob (request pr-2) on Inbox/")


@in_the_browser
def test_a_drift_names_who_made_it(browser, refold, cloud, proxy):
    sqs = cloud.client("sqs")
    queue = sqs.create_queue(QueueName="changes")["QueueUrl"]
    submit(refold, "apply", manifest("iam.User", "app", tags={"team": "shop"}))
    visit(browser, Ui(refold).url)
    cloud.client("iam").tag_user(UserName="app", Tags=[{"Key": "team", "Value": "by-hand"}])
    sqs.send_message(QueueUrl=queue, MessageBody=api_call("iam:TagUser", {"userName": "app"}))
    # moto answers one call at a time, so no long poll may wait there.
    proxy.when("ReceiveMessage", nth=2, times=None).do(lambda *_: json_reply({}))
    refold.start("worker", "--changes-queue", queue, "--poll", "0", "--visibility-window", "0s")
    browser.until(".mended .principal", [f"{ANN} called TagUser"])


@in_the_browser
def test_namesakes_get_their_groups(browser, refold):
    namespaced = paused_vpc("a") | {"apiVersion": "ec2.aws.m.upbound.io/v1beta1"}
    namespaced["metadata"]["namespace"] = "shop"
    groups = [manifest(f"{each}.Group", "a", PAUSED) for each in ("iam", "cloudwatchlogs")]
    del groups[0]["spec"]["forProvider"]["region"]
    submit(refold, "apply", namespaced, *groups)
    visit(browser, Ui(refold).url)
    assert browser.texts(".row") == [
        "Group.cloudwatchlogs.aws.upbound.io/a",
        "Group.iam.aws.upbound.io/a",
        "VPC/shop/a",
    ]
    for command in browser.evaluate("view.lanes.map((lane) => commandText('why', lane.key))"):
        assert "paused" in refold.run(*command.split()[1:]).stdout


@in_the_browser
def test_odd_names_stay_text_in_links_and_commands(browser, refold):
    name = "a&at=1:1#'$(x)\"<img src=x onerror=window.ran=1>\u202e"
    refold.run("init")
    visit(browser, Ui(refold).url)
    assert browser.texts(".calm") == ["Nothing needs a person."]
    lost = manifest("ec2.Subnet", "lost", cidrBlock="10.0.1.0/24", vpcIdRef={"name": name})
    submit(refold, "apply", lost, flags=("--actor", HOSTILE[2]), status=1)
    browser.until("#needy", ["1"])
    assert HOSTILE[2] in browser.texts(".stuck .origin")[0]
    browser.click(".stuck .item > a")
    shown = "VPC/" + name.replace("\u202e", "\\u202e")
    browser.until("#graph .blocker", [shown])
    browser.click("#graph .blocker")
    visit(browser, browser.evaluate("location.href"))
    assert (selected(browser), browser.texts("#notices p")) == (shown, [])
    assert "\u202e" not in browser.texts("main")[0]

    key = json.dumps(f"role.rbac.authorization.k8s.io/ns/{name}")
    command = browser.evaluate(f"commandText('why', {key})")
    assert command.isascii()
    script = f'refold() {{ printf %s "$3"; }}; {command}'
    run = subprocess.run(["bash", "-c", script], env={"LANG": "C.UTF-8"}, capture_output=True)
    assert run.stdout.decode() == name
    assert browser.evaluate("[window.ran ?? 0, document.images.length]") == [0, 0]


@in_the_browser
def test_a_lost_server_is_shown_and_a_new_one_is_followed(browser, refold):
    submit(refold, "apply", paused_vpc("a"), paused_vpc("b"))
    ui = Ui(refold)
    visit(browser, f"{ui.url}#resource=VPC/b")
    browser.click(".step")
    moment = browser.texts(".event small")
    ui.process.kill()
    wait_until(lambda: "No answer from refold ui" in browser.texts("#notices")[0], "a notice")
    submit(refold, "apply", paused_vpc("c"))
    Ui(refold, port=ui.port)
    browser.until(".row", ["VPC/a", "VPC/b", "VPC/c"])
    assert (selected(browser), browser.texts(".event small")) == ("VPC/b", moment)
    assert browser.texts("#notices p") == []
    browser.problems[:] = [each for each in browser.problems if "net::ERR_" not in str(each)]


def test_five_thousand_resources_on_a_desktop_and_a_phone(browser, refold):
    ref = {"vpcIdRef": {"name": "shop"}}
    subnets = [
        manifest("ec2.Subnet", f"net-{n}", PAUSED, cidrBlock="10.0.0.0/24", **ref)
        for n in range(4999)
    ]
    items = {"apiVersion": "v1", "kind": "List", "items": [VPC, *subnets]}
    (refold.home / "many.json").write_text(json.dumps(items))
    refold.run("apply", "-f", "many.json", "--actor", "platform-ci")
    ui = Ui(refold)
    visit(browser, ui.url)
    assert browser.texts("#summary")[0].startswith("5,000 resources")
    assert len(ui.ask("/records/0").text) < 300_000
    search(browser, "NET-4998")
    assert browser.texts(".row") == ["Subnet/net-4998"]
    browser.press("Escape")
    browser.click("#graph button")
    assert browser.texts("#graph .more") == ["and 4,996 more"]
    screenshot(browser, "ui-5000")
    browser.click("#graph .more")
    assert browser.texts("#graph .more") == ["and 4,946 more"]

    def reading():
        panel = browser.evaluate("document.getElementById('panel').scrollTop")
        return browser.texts(".row, #now, #card"), panel

    browser.press(*["PageUp"] * 10, "ArrowLeft")
    browser.evaluate("document.getElementById('panel').scrollTop = 40")
    before, order = reading(), "frames.map(positionOf).join()"
    assert selected(browser) in before[0]
    assert len(before[0]) < 40
    browser.requests.clear()
    submit(refold, "apply", manifest("s3.Bucket", "above-the-rest"))
    wait_until(lambda: browser.texts("#summary")[0].startswith("5,001"), "the bucket")
    assert reading() == before
    assert min(int(url.rsplit("/", 1)[1]) for url in browser.requests) > 10_000
    browser.click("#live")
    browser.until("#current", ["Bucket/above-the-rest: ready (above-the-rest)"])

    followed = browser.evaluate(order)
    visit(browser, f"{ui.url}#resource=VPC/shop&show=timeline", "dark", PHONE)
    assert browser.evaluate(order) == followed
    assert 3 < len(browser.texts(".row")) < 15
    screenshot(browser, "ui-5000-phone-timeline")
    browser.click(".row[aria-selected=true] .name")
    assert browser.boxes(".event")[0]["bottom"] < PHONE[1] / 2
    assert browser.evaluate("document.documentElement.scrollWidth") == PHONE[0]
    screenshot(browser, "ui-5000-phone-resource")
