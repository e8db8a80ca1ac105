"""What the services' cases share."""

import json
from collections.abc import Callable
from dataclasses import dataclass, field

from botocore.exceptions import ClientError

from harness.cloud import ACCOUNT, Cloud
from harness.tasks import REGION

ESCAPED = {"Resource": "arn:aws:s3:::a/b+c%20d"}
BOUNDARY = f"arn:aws:iam::{ACCOUNT}:policy/boundary"


def policy(action, **members):
    statement = {"Effect": "Allow", "Action": [action]} | (members or {"Resource": "*"})
    return json.dumps({"Version": "2012-10-17", "Statement": [statement]})


def trust(service):
    return policy("sts:AssumeRole", Principal={"Service": f"{service}.amazonaws.com"})


# What a case's objects live in. Each gives the inputs that name it.
def nothing(tasks):
    return {}


def in_vpc(tasks):
    return {"vpcId": tasks.make("ec2.VPC", cidrBlock="10.0.0.0/16").id}


def in_subnet(tasks):
    return {"subnetId": tasks.make("ec2.Subnet", cidrBlock="10.0.0.0/20", **in_vpc(tasks)).id}


def in_bucket(tasks):
    return {"bucket": tasks.make("s3.Bucket", _name=tasks.unused("parent")).id}


@dataclass
class Case:
    """An object is replaced by inputs(1) or, if no immutable input differs there, by new parents."""

    parents: Callable  # (tasks) -> inputs
    inputs: Callable  # (n) -> the other inputs of the nth object
    look: Callable  # (boto3 client, Managed) -> a list of what AWS shows of it
    edits: list = field(
        default_factory=list
    )  # (inputs, members that AWS then shows); None removes an input
    deletes_twice: bool = False  # AWS answers a delete of what isn't there with success
    comes_back: bool = True  # once deleted, it can be made again from the same inputs
    # (boto3 client, Managed) -> the ids of all its kind there. Needed where neither a key keeps an
    # object unique nor the kind is listable.
    ids: Callable | None = None
    stays: bool = False  # the cloud can't delete it
    in_moto: bool = True  # False if its basic calls work only through the corrections

    def shown(self, cloud, it):
        """What look() gives, and nothing for an object that AWS doesn't know."""
        client = cloud.client(it.kind.split(".")[0], it.identity["region"] or REGION)
        try:
            return self.look(client, it) or []
        except ClientError as refusal:
            code = refusal.response["Error"]["Code"]
            if not any(word in code for word in ("NotFound", "NoSuch", "404")):
                raise
            return []


def corrected(it):
    """A client that passes through the corrections, for what moto itself doesn't keep."""
    return Cloud(it.tasks.endpoint).client(
        it.kind.split(".")[0], it.identity["region"] or "us-east-1"
    )


def where(name, value):
    return {"Filters": [{"Name": name, "Values": [value]}]}


def tag_list(tags):
    return [{"Key": key, "Value": value} for key, value in tags.items()]
