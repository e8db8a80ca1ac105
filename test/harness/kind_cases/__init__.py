"""For each kind: inputs, edits, and how the object is seen without refold.

Each service has a module here with its own CASES, or GCP_CASES. test_whole_life.py and
test_kind_calls.py run them.
"""

from importlib import import_module
from pkgutil import iter_modules


def _gathered(table):
    modules = [import_module(f"{__name__}.{module.name}") for module in iter_modules(__path__)]
    return {kind: each for module in modules for kind, each in getattr(module, table, {}).items()}


CASES = _gathered("CASES")
GCP_CASES = _gathered("GCP_CASES")
# Kinds that never write to a cloud have no case. Each names the file that tests it.
WRITELESS = _gathered("WRITELESS")
