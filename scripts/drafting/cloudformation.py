"""The permissions of CloudFormation's handlers, which name the calls behind each step."""

import json
from pathlib import Path

Handlers = dict[str, list[str]]  # by step, such as `update`, its IAM actions


def read_handlers(folder: Path) -> dict[str, Handlers]:
    """By type, from a folder of resource schemas."""
    schemas = (json.loads(path.read_bytes()) for path in sorted(folder.glob("*.json")))
    return {
        schema["typeName"]: {k: v.get("permissions", []) for k, v in schema["handlers"].items()}
        for schema in schemas
        if "handlers" in schema
    }
