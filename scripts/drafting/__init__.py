"""The parts of scripts/draft-kind. Each source gives facts alone, never prose or code."""

from typing import Any

Table = dict[str, Any]
FieldPath = tuple[str, ...]  # from the top of forProvider, without list indexes
