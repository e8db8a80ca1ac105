"""What upstream's examples assume to exist, such as a function's zip.

Each service's module has a function `provide(aws, google, document, kinds)`, which gets each of that
service's documents, and the names of all kinds in the file.
"""

from importlib import import_module
from pkgutil import iter_modules

MODULES = {module.name.rstrip("_"): module.name for module in iter_modules(__path__)}


def provide_what_is_assumed(aws, google, documents):
    kinds = {each["kind"] for each in documents}
    for each in documents:
        if name := MODULES.get(each["apiVersion"].partition(".")[0]):
            import_module(f"{__name__}.{name}").provide(aws, google, each, kinds)
