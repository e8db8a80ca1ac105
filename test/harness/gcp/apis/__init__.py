"""One module for each API, with a subclass of Api."""

from importlib import import_module
from pkgutil import iter_modules

from harness.gcp.api import Api


def api_classes():
    modules = [import_module(f"{__name__}.{module.name}") for module in iter_modules(__path__)]
    found = {each for module in modules for each in vars(module).values() if isinstance(each, type)}
    return sorted((c for c in found if issubclass(c, Api) and c.NAME), key=lambda c: c.NAME)
