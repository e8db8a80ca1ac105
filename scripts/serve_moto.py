"""moto's server, taking one request at a time. scripts/dev-cloud runs it.

moto is not thread-safe, and refold makes many calls at once.
"""

import gc
import os
import signal
import sys
import threading
from collections.abc import Iterable
from functools import cache
from wsgiref.types import StartResponse, WSGIEnvironment

import botocore.session
from flask import Flask
from moto import backends
from moto.core import responses
from moto.core.responses import ActionResult
from moto.events.exceptions import ResourceNotFoundException
from moto.events.models import EventsBackend
from moto.iam.responses import IamResponse
from moto.moto_server.werkzeug_app import DomainDispatcherApplication, create_backend_app
from moto.s3.models import FakeBucket, S3Backend
from moto.utilities.tagging_service import TaggingService
from werkzeug.serving import run_simple


def drop_tags_with_their_bucket() -> None:
    """moto gives them to the next bucket of that name, which then looks like someone else's."""
    delete_bucket = S3Backend.delete_bucket

    def delete_with_tags(backend: S3Backend, bucket_name: str) -> FakeBucket | None:
        deleted = delete_bucket(backend, bucket_name)
        if deleted:
            backend.tagger.delete_all_tags_for_resource(deleted.arn)
        return deleted

    S3Backend.delete_bucket = delete_with_tags


def list_no_service_credentials(_: IamResponse) -> ActionResult:
    """moto lacks this call, which the forced delete of a user makes."""
    return ActionResult({"ServiceSpecificCredentials": []})


def find_event_tags_by_arn() -> None:
    """moto goes by the last part alone, so a rule's tags hide those of a bus with its name."""

    def tagger(backend: EventsBackend, arn: str) -> TaggingService:
        buses = backend.event_buses.values()
        if not any(each.arn == arn for bus in buses for each in (bus, *bus.rules.values())):
            raise ResourceNotFoundException(f"{arn} does not exist.")
        return backend.tagger

    for name in ("list_tags_for_resource", "tag_resource", "untag_resource"):
        method = getattr(
            TaggingService, name.replace("untag_resource", "untag_resource_using_names")
        )
        setattr(
            EventsBackend,
            name,
            lambda self, arn, *more, call=method: call(tagger(self, arn), arn, *more),
        )


def remember_constants() -> None:
    """moto works these out again for each request, which is much of what a request costs."""
    modules = frozenset(backends.list_of_moto_modules())
    backends.list_of_moto_modules = lambda: modules
    responses.method_names_from_class = cache(responses.method_names_from_class)
    botocore.session.create_loader = cache(botocore.session.create_loader)


def create_app(service: str) -> Flask:
    """Without Flask's debug mode, which defines a class for each request."""
    app: Flask = create_backend_app(service)
    app.debug = False
    app.config["PROPAGATE_EXCEPTIONS"] = True
    return app


def main(port: str) -> None:
    gc.set_threshold(100_000)  # each full collection walks every service's model
    remember_constants()
    drop_tags_with_their_bucket()
    find_event_tags_by_arn()
    IamResponse.list_service_specific_credentials = list_no_service_credentials
    os.environ["MOTO_PORT"] = port
    moto = DomainDispatcherApplication(create_app)
    lock = threading.Lock()

    def one_at_a_time(environ: WSGIEnvironment, start: StartResponse) -> Iterable[bytes]:
        with lock:
            body: Iterable[bytes] = moto(environ, start)
        return body

    signal.signal(signal.SIGTERM, lambda *_: sys.exit(0))
    run_simple("127.0.0.1", int(port), one_at_a_time, threaded=True)


if __name__ == "__main__":
    main(sys.argv[1])
