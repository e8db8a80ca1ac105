"""What the variants share."""

from collections.abc import Callable
from dataclasses import dataclass, field

from harness.cloud import ACCOUNT, Cloud
from harness.tasks import REGION

GLOBAL = ("iam", "route53")
# test_gcp_resources.py draws a value for every field in these kinds' files, and reads it back.
SAMPLED = {"storage.Bucket", "pubsub.Topic", "pubsub.Subscription"}


@dataclass
class Variant:
    """One more object of a kind, with its case's parents and inputs."""

    inputs: dict | Callable  # or (tasks, parents) -> inputs. None takes one of the case's away
    edit: dict = field(default_factory=dict)  # inputs that follow the create
    shows: dict = field(default_factory=dict)  # members that the case's `look` then finds
    use: Callable = lambda it: None  # puts something in the way of the delete
    refused: bool = False  # moto can't make it, or lacks what it names


def some_tags(file):
    names = [name for name, each in file["fields"].items() if each.get("update") == "tags"]
    return {name: {"team": "checkout"} for name in names}


def arn(service, resource):
    return f"arn:aws:{service}:{'' if service in GLOBAL else REGION}:{ACCOUNT}:{resource}"


def client(tasks, service):
    return Cloud(tasks.endpoint).client(service, "us-east-1" if service in GLOBAL else REGION)


KEY = arn("kms", "key/1234abcd")
ROLE = arn("iam", "role/helper")
OUTPOST = arn("outposts", "outpost/op-0a1")
