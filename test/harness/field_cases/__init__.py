"""Values for the fields that the cases in kind_cases/ leave out. test_field_coverage.py runs them.

Each module here has its own VARIANTS and FORGOTTEN, both by kind. FORGOTTEN names the fields that
moto refuses or doesn't keep, so that no read can show them. UNSENT names the accepted fields that no
request holds, which the service's notes must explain.
"""

from importlib import import_module
from pkgutil import iter_modules


def _gathered(table):
    modules = [import_module(f"{__name__}.{module.name}") for module in iter_modules(__path__)]
    return {kind: each for module in modules for kind, each in getattr(module, table, {}).items()}


VARIANTS = _gathered("VARIANTS")
FORGOTTEN = {kind: set(names.split()) for kind, names in _gathered("FORGOTTEN").items()}
UNSENT = {kind: set(names.split()) for kind, names in _gathered("UNSENT").items()}
