"""Stock boto3 clients, which tests use to check the cloud and to change it by hand."""

from functools import cache, lru_cache
from typing import Any

import boto3
import botocore.session
from botocore.config import Config

# Where botocore's name isn't the kinds' group, or the name that calls are signed for.
API_NAMES = {
    "appautoscaling": "application-autoscaling",
    "cloudwatchevents": "events",
    "cloudwatchlogs": "logs",
    "elasticfilesystem": "efs",
    "elasticloadbalancing": "elbv2",
    "monitoring": "cloudwatch",
    "tagging": "resourcegroupstaggingapi",
}
ACCOUNT = "123456789012"  # moto's
ACCESS_KEY = "AKIAREFOLDTESTS00000"
SECRET_KEY = "not-a-real-secret"


@cache
def _session() -> Any:
    """One for the process, since it caches the service models. It reads no user's settings."""
    nowhere = (None, None, "/dev/null", None)
    settings = {
        "profile": (None, None, None, None),
        "config_file": nowhere,
        "credentials_file": nowhere,
    }
    return boto3.Session(botocore_session=botocore.session.Session(settings))


def service_model(service: str) -> Any:
    return _session()._session.get_service_model(API_NAMES.get(service, service))


class Cloud:
    """The AWS behind one endpoint. Clients never retry."""

    def __init__(self, url: str, key: str = ACCESS_KEY, secret: str = SECRET_KEY) -> None:
        self.url = url
        self._key = key
        self._secret = secret

    def client(self, service: str, region: str = "us-east-1", account: str = ACCOUNT) -> Any:
        return _client(self.url, self._key, self._secret, service, region, account)


@lru_cache(maxsize=128)
def _client(url: str, key: str, secret: str, service: str, region: str, account: str) -> Any:
    """Shared between tests, since making one costs as much as ten calls."""
    client = _session().client(
        API_NAMES.get(service, service),
        region_name=region,
        endpoint_url=url,
        aws_access_key_id=key,
        aws_secret_access_key=secret,
        config=Config(retries={"total_max_attempts": 1}, proxies={}),
    )

    def choose_account(request: Any, **_: Any) -> None:
        request.headers["x-moto-account-id"] = account

    if account != ACCOUNT:
        client.meta.events.register("before-sign", choose_account)
    return client


def tags_of(tags: list[dict[str, str]]) -> dict[str, str]:
    return {tag["Key"]: tag.get("Value", "") for tag in tags}


def user_tags(tags: list[dict[str, str]]) -> dict[str, str]:
    return without_refolds(tags_of(tags))


def without_refolds(tags: dict[str, str]) -> dict[str, str]:
    """Without the tags that refold adds."""
    ours = ("refold-", "crossplane-")
    return {key: value for key, value in tags.items() if not key.startswith(ours)}
