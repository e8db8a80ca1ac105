"""Reads and rewrites exports with fastavro, by the format that docs/reference/log.md gives."""

import hashlib
import io
from pathlib import Path
from typing import Any

import fastavro

Entry = dict[str, Any]


def read(path: Path) -> list[Entry]:
    with path.open("rb") as file:
        return list(fastavro.reader(file))  # type: ignore[arg-type]


def position(entry: Entry) -> str:
    return f"{entry['partition']}:{entry['offset']}"


def rewrite(source: Path, target: Path, entries: list[Entry], digest: str | None = None) -> Path:
    """Writes an export like `source` with these entries, under a checksum that matches."""
    with source.open("rb") as file:
        reader = fastavro.reader(file)
    metadata = {key: value for key, value in reader.metadata.items() if key.startswith("refold.")}
    metadata["refold.digest"] = digest or metadata["refold.digest"]
    schema: Any = fastavro.parse_schema(reader.writer_schema)  # type: ignore[arg-type]

    def typed(entry: Entry) -> Entry:
        named = entry | {"event": (f"io.refold.v1.{entry['type']}", entry["event"])}
        whole, head = io.BytesIO(), io.BytesIO()
        fastavro.schemaless_writer(whole, schema, named | {"size": 0})
        for number in (entry["partition"], entry["offset"]):
            fastavro.schemaless_writer(head, "long", number)
        return named | {"size": whole.tell() - head.tell() - 3}  # less type, size and branch

    out = io.BytesIO()
    fastavro.writer(out, schema, map(typed, entries), metadata=metadata)
    before, after = out.getvalue().split(metadata["refold.sha256"].encode(), 1)
    target.write_bytes(before + hashlib.sha256(before + after).hexdigest().encode() + after)
    return target
