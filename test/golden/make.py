"""Stages a life with every type of event against moto, and keeps its journal as the golden log."""

import json
import os
import shutil
import tempfile
from datetime import UTC, datetime
from pathlib import Path

from harness import exports
from harness.cloud import Cloud
from harness.compositions import instance, pipeline, xrd
from harness.functions import FunctionServer, passing_on
from harness.logs import DESIRED, LogClient
from harness.manifests import EXTERNAL_NAME, manifest, submit
from harness.proxy.server import Proxy
from harness.refold import Refold
from harness.servers import Moto

HERE = Path(__file__).parent
BUILD = HERE.parents[1] / os.environ.get("REFOLD_BUILD", "build")
FORMAT = 2


def stage_a_function(refold: Refold) -> None:
    user = {"resource": manifest("iam.User", "ada"), "ready": "READY_TRUE"}
    desired = {"resources": {"user": user}}
    function = FunctionServer("function-team", lambda ask: passing_on(ask, desired=desired)).start()
    try:
        manifests = xrd("XTeam"), pipeline("XTeam", function.name), instance("XTeam", "one")
        submit(refold, "apply", *manifests, flags=tuple(function.flags))
        submit(refold, "delete", manifests[-1])
    finally:
        function.stop()


def stage_a_team(refold: Refold) -> None:
    """With a saved plan, a patch and a rollback."""
    refold.run("init", "--team", "shop")
    team = {"apiVersion": "refold.io/v1", "kind": "Team", "metadata": {"name": "shop"}}
    submit(refold, "apply", team | {"spec": {"namespaces": ["shop"]}})
    user = manifest("iam.User", "eve") | {"apiVersion": "iam.aws.m.upbound.io/v1beta1"}
    as_team = ("--team", "shop", "-n", "shop")
    submit(refold, "plan", user, flags=(*as_team, "--out", "plan.json"))
    refold.run("apply", "--plan", "plan.json", "--team", "shop")
    moment = datetime.now(UTC).isoformat()
    refold.run("label", "user", "eve", "tier=app", *as_team)
    refold.run("rollback", "--to", moment, *as_team)


def stage(refold: Refold, proxy: Proxy, cloud: Cloud) -> None:
    refold.run("init", "--partitions", "4")
    subnet = manifest("ec2.Subnet", "a", cidrBlock="10.0.1.0/24", vpcIdRef={"name": "core"})
    subnet["spec"]["forProvider"]["availabilityZone"] = "us-east-1a"
    submit(refold, "apply", manifest("ec2.VPC", "core", cidrBlock="10.0.0.0/16"), subnet)
    subnet["spec"]["forProvider"]["availabilityZone"] = "us-east-1f"  # no room for both
    submit(refold, "apply", subnet)
    submit(refold, "apply", manifest("ec2.VPC", "core", cidrBlock="10.0.0.0/17", tags={"é": "ü"}))
    refold.run("delete", "vpc", "core", status=1)  # the subnet uses it
    submit(refold, "apply", manifest("ec2.VPC", "core", cidrBlock="10.0.0.0/17"))

    table = manifest("ec2.RouteTable", "public", vpcIdRef={"name": "core"})
    gateway = manifest("ec2.InternetGateway", "out", vpcIdRef={"name": "core"})
    ends = {"routeTableIdRef": {"name": "public"}, "gatewayIdRef": {"name": "out"}}
    route = manifest("ec2.Route", "out", destinationCidrBlock="0.0.0.0/0", **ends)
    submit(refold, "apply", table, gateway, route)  # a sweep finds the route in the table

    proxy.at_write().drop_request()
    submit(refold, "apply", manifest("s3.Bucket", "first", {EXTERNAL_NAME: "shared"}))
    submit(refold, "apply", manifest("s3.Bucket", "second", {EXTERNAL_NAME: "shared"}), status=1)
    refold.run("delete", "bucket", "first")
    refold.run("worker", "--once")

    cloud.client("s3").create_bucket(Bucket="by-hand")
    submit(refold, "apply", manifest("s3.Bucket", "by-hand"), status=1)
    refold.run("approve", "bucket", "by-hand")
    refold.run("pause")
    refold.run("resume")
    stage_a_function(refold)
    stage_a_team(refold)

    producer = LogClient(BUILD, refold.log, "write")
    producer.do("append", DESIRED, 0, "nonsense")
    producer.next("appended")
    producer.close()
    refold.run("worker", "--once")

    refold.run("export", "move.avro")
    refold.env["REFOLD_LOG"] += "-moved"
    refold.run("import", "move.avro")
    submit(refold, "delete", subnet)
    refold.run("worker", "--once")


def keep(refold: Refold) -> None:
    refold.run("export", "golden.avro")
    log = Path(shutil.copyfile(refold.home / "golden.avro", HERE / f"format-{FORMAT}.avro"))
    record = json.loads(refold.run("replay", "-o", "json").stdout)
    record["types"] = sorted({entry["type"] for entry in exports.read(log)})
    log.with_suffix(".json").write_text(json.dumps(record, indent=2) + "\n")


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        moto = Moto(Path(folder))
        moto.start()
        proxy = Proxy(moto.url)
        proxy.start()
        refold = Refold(BUILD / "refold", Path(folder), proxy.url)
        refold.env["REFOLD_ACTOR"] = "golden"
        try:
            cloud = Cloud(moto.url)
            cloud.client("ec2").describe_vpcs()  # moto is slow to load a service
            cloud.client("s3").list_buckets()
            stage(refold, proxy, cloud)
            keep(refold)
        finally:
            proxy.stop()
            moto.stop()
            refold.close()


if __name__ == "__main__":
    main()
