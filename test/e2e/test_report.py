"""The page of `replay --html`, read in Chromium."""

import re
from types import SimpleNamespace

import pytest

from harness.browser import PHONE, Browser
from harness.manifests import manifest, submit
from harness.refold import external_name
from harness.replay_page import HOSTILE, fields, screenshot, search, selected, stage_incident
from harness.waiting import wait_until

RULE, SUBNET = "SecurityGroupRule/shop-web-https", "Subnet/shop-a"
of_the_incident = pytest.mark.sampled(3, group="incident")
of_its_own_log = pytest.mark.sampled(1, group="own log")


@pytest.fixture(scope="module")
def browser(tmp_path_factory):
    running = Browser(tmp_path_factory.mktemp("chromium"))
    yield running
    running.close()


@pytest.fixture
def page(browser, refold):
    """Writes the page and opens it. It may load nothing else, and log no error."""
    path = refold.home / "page.html"

    def opened(*args):
        refold.run("replay", "--html", path)
        browser.open(path.as_uri(), *args)
        return path

    yield opened
    browser.evaluate("0")
    assert browser.problems == []
    assert browser.requests == [path.as_uri()]


@pytest.fixture(scope="module")
def staged():
    return SimpleNamespace(url=None)


@pytest.fixture
def incident(request, staged, browser, tmp_path_factory):
    """The page of one incident, which is staged for the first test that needs it."""
    if not staged.url:
        refold, *others = map(request.getfixturevalue, ("refold", "cloud", "proxy", "edit"))
        staged.old = stage_incident(refold, *others)
        staged.subnet = refold.get("Subnet", "shop-a")
        staged.vpc = refold.get("VPC", "shop")
        path = tmp_path_factory.mktemp("incident") / "page.html"
        refold.run("replay", "--html", path)
        staged.url = path.as_uri()
    browser.open(staged.url)
    yield staged
    browser.evaluate("0")
    assert browser.problems == []


def place(browser):
    return selected(browser), browser.texts("#now"), browser.texts(".event b")


@of_the_incident
def test_an_incident_can_be_read_by_keyboard(browser, incident):
    old, new = incident.old, external_name(incident.subnet)
    assert selected(browser) == RULE
    assert browser.texts(".event b") == ["Observed (drift)"]
    assert browser.texts("#graph button") == ["VPC/shop", "SecurityGroup/shop-web", RULE]

    browser.press("n")
    assert selected(browser) == SUBNET
    assert "(replacement)" in browser.texts(".event b")[0]
    assert fields(browser, "facts")["Generation"] == "2"
    browser.press("[")
    assert browser.texts(".event b") == ["Applied"]
    assert "10.20.1.0/24" in browser.texts("del")
    assert "10.20.2.0/24" in browser.texts("ins")
    assert fields(browser, "facts")["External name"] == old

    browser.press("[", "b", "End")
    assert fields(browser, "diff")["External name"] == old + new
    assert fields(browser, "seen")["arn"] == incident.subnet["status"]["atProvider"]["arn"]
    screenshot(browser, "replay")
    browser.press("b")
    browser.click("#slider", across=0)
    assert "External name" not in fields(browser, "facts")


@of_the_incident
def test_links_reloads_and_back_keep_the_place(browser, incident):
    first = place(browser)
    browser.press("n")
    second, link = place(browser), browser.evaluate("location.href")
    assert re.search(r"#resource=subnet.ec2.aws.upbound.io/shop-a&at=\d+:\d+", link)
    assert browser.evaluate("document.querySelector('.event small a').href") == link
    browser.evaluate("history.back()")
    wait_until(lambda: place(browser) == first, "the first place")
    browser.open(link)
    assert place(browser) == second

    browser.press("b", "]", "]")
    search(browser, "shop-a")
    third, compared = place(browser), fields(browser, "diff")
    browser.open(browser.evaluate("location.href"))
    assert (place(browser), fields(browser, "diff")) == (third, compared)
    assert browser.evaluate("document.getElementById('search').value") == "shop-a"


@of_the_incident
def test_a_link_may_be_written_by_hand_and_says_if_it_is_wrong(browser, incident):
    time = browser.texts(".event small a")[0]
    browser.open(f"{incident.url}#resource=VPC/shop&at={time}")
    assert (selected(browser), browser.texts("#now")) == ("VPC/shop", [time[11:23]])
    assert browser.texts("#notices p") == []
    browser.open(f"{incident.url}#resource=VPC/shpo&at=soon&show=%E0%A4%A")
    assert browser.texts("#notices p") == [
        "This log has nothing for the link's resource=VPC/shpo and at=soon."
    ]


@of_the_incident
def test_no_line_of_the_graph_passes_behind_a_box(browser, incident):
    browser.press("End", "PageUp")
    seen = 0
    for _ in browser.texts(".row"):
        boxes = browser.boxes("#graph button")
        for line in browser.boxes("#graph path"):
            seen += 1
            left, right = line["left"] + 1, line["right"] - 1
            assert all(box["right"] < left or right < box["left"] for box in boxes)
        browser.press("ArrowDown")
    assert seen > 10


@of_the_incident
def test_cards_say_who_asked_and_what_became_of_a_drift(browser, incident):
    assert re.fullmatch(r"Repaired after \d+ m?s\.", browser.texts(".event .outcome")[0])
    assert re.search(r" · partition \d+, offset \d+$", browser.texts(".event small")[0])
    browser.press("]")
    assert browser.texts(".event .origin")[0].startswith("Follows drift, found at ")
    browser.press("n")
    assert browser.texts(".event .origin")[0].startswith("Asked for by team-a")
    browser.press("End")  # the old subnet's removal is part of the same work
    assert browser.texts(".event .origin")[0].startswith("Asked for by team-a")


@of_the_incident
def test_a_jump_shows_the_top_of_the_details(browser, incident):
    scrolled = "document.getElementById('panel').scrollTop"
    browser.press("n")
    browser.evaluate(f"{scrolled} = 1e4")
    assert browser.evaluate(scrolled) > 0
    browser.click(".step:last-child")
    assert browser.evaluate(scrolled) == 0


@of_the_incident
def test_a_filter_counts_lanes_and_goes_to_its_mark_and_esc_clears_it(browser, incident):
    everything = browser.texts(".row")
    browser.press("End", "PageUp")
    browser.click("#drift")
    assert browser.texts(".row") == [RULE]
    assert browser.texts(".event b") == ["Observed (drift)"]
    browser.press("/")
    browser.type("https")
    browser.press("Escape")
    assert browser.texts(".row") == everything
    assert browser.texts("#filters [aria-pressed=true]") == []
    browser.click("#error")  # the subnet's create failed twice
    assert (browser.texts(".row"), browser.texts("#error b")) == ([SUBNET], ["1"])


@of_the_incident
def test_a_search_finds_the_owner_of_an_id_and_marks_it(browser, incident):
    vpc = external_name(incident.vpc)
    search(browser, vpc)
    assert browser.texts(".row") == ["SecurityGroup/shop-web", SUBNET, "VPC/shop"]
    assert selected(browser) == "VPC/shop"
    assert set(browser.texts("#details mark")) == {vpc}
    browser.press("Escape", "End")
    search(browser, incident.old)  # which is now only in the subnet's past
    assert browser.texts(".row") == [SUBNET]
    assert incident.old in browser.texts("#fields mark") + browser.texts("#card mark")


@of_the_incident
def test_a_search_for_a_time_goes_there(browser, incident):
    before, time = place(browser), browser.texts(".event small a")[0]
    for written in (time, time[11:23]):
        browser.press("End")
        search(browser, written)
        assert place(browser) == before
        assert len(browser.texts(".row")) > 5


@of_the_incident
def test_a_comparison_reads_forwards_and_lists_what_differs(browser, incident):
    browser.press("n", "[", "[", "b", "End")
    forwards = browser.texts("#fields h3")[0], fields(browser, "diff")
    browser.press("b", "b", "Home", "n", "n", "[", "[")  # the same moments, the later one first
    assert (browser.texts("#fields h3")[0], fields(browser, "diff")) == forwards
    assert "10.20.1.0/24" in browser.texts("del")
    browser.press("b", "Home", "n", "b", "End")  # from the drift on
    browser.click("#show-differences")
    assert browser.texts("#differences .item a") == [RULE, SUBNET]
    assert "cidrBlock" in browser.texts("#differences .item p")[1]
    screenshot(browser, "replay-compare")
    browser.press("b", "b", "Home")
    assert browser.texts("#differences .item p").count("Added") == 8


@of_the_incident
def test_stepping_keeps_the_resource_which_has_buttons_of_its_own(browser, incident):
    start = place(browser)
    browser.click("#later")
    assert browser.texts(".event b") == ["Intended"]
    browser.click("#earlier")
    assert place(browser) == start
    browser.press(*["ArrowLeft"] * 30)
    assert selected(browser) == RULE
    assert browser.texts("#now") < start[1]


@of_the_incident
def test_a_phone_shows_one_pane_and_a_finger_can_hit_a_mark(browser, incident):
    browser.open(incident.url, "light", PHONE)
    browser.click("#drift")
    (lane,) = browser.boxes(".row canvas")
    mark = lane["x"] + browser.evaluate("scale(1).xOf(view.moment)")
    browser.press("Home")
    browser.click_at(mark - 20, lane["y"] + lane["height"] / 2)
    assert browser.texts(".event b") == ["Observed (drift)"]
    assert browser.boxes(".event")[0]["bottom"] < PHONE[1] / 2
    assert browser.texts("#graph button") == ["SecurityGroup/shop-web"]
    assert browser.boxes("#graph button")[0]["width"] > 300
    assert min(box["height"] for box in browser.boxes("button")) >= 36
    assert browser.evaluate("document.documentElement.scrollWidth") == PHONE[0]


@of_its_own_log
def test_a_waiting_resource_shows_its_blocker_and_its_other_sources(browser, page, refold):
    paused = {"crossplane.io/paused": "true"}
    refs = {"subnetIdRef": {"name": "typo"}, "routeTableIdRef": {"name": "main"}}
    table = manifest("ec2.RouteTable", "main", paused, vpcId="vpc-1")
    submit(refold, "apply", table, manifest("ec2.RouteTableAssociation", "a", **refs), status=1)
    page()
    search(browser, "RouteTableAssociation/a")
    sources = browser.texts("#graph button")[:-1]
    assert sorted(sources) == ["RouteTable/main", "Subnet/typo"]
    assert browser.texts("#graph .blocker") == sources[:1]
    browser.click("#graph button[title^='Subnet/typo']")
    assert browser.texts(".event") == ["The log has never had this resource."]


def test_users_text_stays_text(browser, page, refold):
    notes = {f"note{n}": text for n, text in enumerate(HOSTILE)}
    tags = {HOSTILE[0]: "a\u202eb", "__proto__": "p", "key": "is ${sealed:v1:c2VhbGVk}!"}
    user = manifest("iam.User", "ada", annotations=notes, tags=tags)
    del user["spec"]["forProvider"]["region"]
    submit(refold, "apply", user, flags=("--no-wait", "--actor", HOSTILE[2]))
    refold.run("worker", "--once", status=None)
    path = page()
    browser.press("Home")
    asked = fields(browser, "asked")
    assert [asked[f"metadata.annotations.{key}"] for key in notes] == HOSTILE
    assert asked[f"tags[{HOSTILE[0]}]"] == "a\\u202eb"
    assert asked["tags.__proto__"] == "p"
    assert asked["tags.key"] == "is (secret)!"
    assert "c2VhbGVk" not in path.read_text()
    assert HOSTILE[2] in browser.texts(".event p")[0]
    assert browser.evaluate("[window.ran ?? 0, document.images.length]") == [0, 0]


@of_its_own_log
def test_a_deleted_resource_keeps_its_lane(browser, page, refold):
    vpc = manifest("ec2.VPC", "net", cidrBlock="10.0.0.0/16")
    submit(refold, "apply", vpc)
    submit(refold, "delete", vpc)
    page()
    assert browser.texts(".event b") == ["Deleted"]
    assert fields(browser, "asked") == {}
    assert "10.0.0.0/16" in browser.texts("del")
    browser.press("Home")
    assert fields(browser, "asked")["cidrBlock"] == "10.0.0.0/16"


@of_its_own_log
def test_an_empty_log_in_light_and_dark(browser, page, refold):
    refold.run("init")
    backgrounds = []
    for scheme in ("light", "dark"):
        page(scheme)
        browser.press("n", "p", "[", "]", "+", "b", "a", "d", "ArrowDown", "ArrowLeft", "End")
        assert browser.texts("#nothing") == ["The journal has no events to show."]
        backgrounds.append(browser.evaluate("getComputedStyle(document.body).backgroundColor"))
    assert backgrounds[0] != backgrounds[1]


@pytest.mark.parametrize("path", ["missing/page.html", "/dev/full"])
def test_a_file_that_cannot_be_written_is_an_error(refold, path):
    refold.run("init")
    run = refold.run("replay", "--html", path, status=None)
    assert run.status != 0
    assert f"cannot write {path}: No " in run.stderr
