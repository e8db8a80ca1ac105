"""A strict fake of Google's APIs, its token endpoint and a metadata server.

Routes, parameters and bodies are checked against the discovery documents, not refold's tables.
api.py serves any API from its document, and apis/ has what each document can't say.
"""

from harness.gcp.protocol import NOT_FOUND_PAGE, PROJECT, Call, ReplyError, refusal, require
from harness.gcp.server import TOKEN, USER, Gcp, key_file

__all__ = ["NOT_FOUND_PAGE", "PROJECT", "TOKEN", "USER", "Call", "Gcp", "ReplyError"]
__all__ += ["key_file", "refusal", "require"]
