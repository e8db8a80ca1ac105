"""Takes AWS's free kinds through their life on a real account, and deletes what it made.

It uses the credentials that the AWS CLI would, and needs an administrator's permissions. Use an
account that holds nothing of value.
"""

import argparse
import re
import secrets
import shutil
import signal
import sys
from pathlib import Path

import boto3
from botocore.exceptions import BotoCoreError, ClientError

from live.estate import entries
from live.run import Run


def matching(pattern, words):
    def check(text):
        if not re.fullmatch(pattern, text):
            raise argparse.ArgumentTypeError(f"must be {words}")
        return text

    return check


def parser():
    flags = argparse.ArgumentParser("scripts/test --live", description=__doc__, allow_abbrev=False)
    account = matching(r"[0-9]{12}", "12 digits")
    flags.add_argument("--account", type=account, required=True, help="the credentials' account")
    flags.add_argument("--region", required=True, help="where to create the objects")
    prefix = matching(r"[a-z][a-z0-9-]{0,29}", "at most 30 small letters, digits and hyphens")
    flags.add_argument("--prefix", type=prefix, default="refold-live", help="starts every name")
    flags.add_argument("--out", type=Path, default="build/live", help="for the log and the report")
    flags.add_argument("--binary", type=Path, default="build/refold", help="the refold to test")
    return flags


def survey(flags, args):
    """What the manifests need to know of the account. Exits unless it is the one that was named."""
    try:
        session = boto3.Session(region_name=args.region)
        caller = session.client("sts").get_caller_identity()
        if caller["Account"] != args.account:
            flags.error(f"the credentials are for account {caller['Account']}, not {args.account}")
        ordinary = [{"Name": "zone-type", "Values": ["availability-zone"]}]
        zones = session.client("ec2").describe_availability_zones(Filters=ordinary)
    except (BotoCoreError, ClientError) as failure:
        flags.error(f"cannot check the account: {failure}")
    first, second, *_ = (zone["ZoneName"] for zone in zones["AvailabilityZones"])
    partition = caller["Arn"].split(":")[1]
    return {"account": args.account, "partition": partition, "zone_a": first, "zone_b": second}


def main():
    flags = parser()
    args = flags.parse_args()
    if not shutil.which(args.binary.resolve()):
        flags.error(f"--binary: there is no program {args.binary}; run make")
    facts = survey(flags, args)
    name = f"{args.prefix}-{secrets.token_hex(4)}"
    folder = args.out.resolve() / name
    folder.mkdir(parents=True)
    run = Run(
        args.binary.resolve(),
        folder,
        name,
        args.region,
        entries(name=name, region=args.region, **facts),
    )
    by_hand = f"{run.binary} delete -f {folder}/edited.json --log {folder}/log"
    print(f"if this run is killed, clean up with: {by_hand}", file=sys.stderr, flush=True)
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, run.interrupt)
    try:
        run.live()
    finally:
        clean = run.clean_up()
    (folder / "report.md").write_text(run.report(args.region, args.account))
    for kind, failure in sorted(run.failures.items()):
        print(f"{kind}: {failure}")
    if not clean:
        print(f"objects may be left in the account; delete them with: {by_hand}")
    print(f"the report is {folder}/report.md")
    print(f"{len(run.kinds) - len(run.failures)} passed, {len(run.failures)} failed")
    return 0 if clean and not run.failures else 1


sys.exit(main())
