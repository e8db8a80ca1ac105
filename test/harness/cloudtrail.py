"""CloudTrail's events, as EventBridge puts them in a queue. No emulator makes them."""

import json
import uuid
from datetime import UTC, datetime
from typing import Any

from harness.cloud import ACCOUNT

ANN = f"arn:aws:sts::{ACCOUNT}:assumed-role/operator/ann"


def api_call(action: str, parameters: Any, region: str = "us-east-1", **more: Any) -> str:
    """`action` is like "ec2:CreateTags", and `more` replaces members of the record."""
    service, _, name = action.partition(":")
    now = datetime.now(UTC).strftime("%Y-%m-%dT%H:%M:%SZ")
    record = {
        "eventVersion": "1.10",
        "userIdentity": {"type": "AssumedRole", "arn": ANN, "accountId": ACCOUNT},
        "eventTime": now,
        "eventSource": f"{service}.amazonaws.com",
        "eventName": name,
        "awsRegion": region,
        "userAgent": "aws-cli/2.27.0",
        "requestParameters": parameters,
        "responseElements": None,
        "eventID": str(uuid.uuid4()),
        "readOnly": False,
        "eventType": "AwsApiCall",
        "recipientAccountId": ACCOUNT,
        "eventCategory": "Management",
    }
    return json.dumps(
        {
            "version": "0",
            "id": str(uuid.uuid4()),
            "detail-type": "AWS API Call via CloudTrail",
            "source": f"aws.{service}",
            "account": ACCOUNT,
            "time": now,
            "region": region,
            "resources": [],
            "detail": record | more,
        }
    )
