"""What the emulated clouds hold, read without refold."""

from contextlib import suppress

import jmespath

from harness.services import by_service

SERVICES = by_service("examples")


def fields_of(document):
    return document.get("spec", {}).get("forProvider", {})


def parts_of(client, listings, name):
    for each in listings:
        reply = getattr(client, each["call"])(**{each["by"]: name})
        yield from (f"{name}/{part}" for part in jmespath.search(each["at"], reply))


def listed(service, client):
    for operation, path in SERVICES[service]["listings"].items():
        scope = {"Scope": "Local"} if operation == "list_policies" else {}
        for name in jmespath.search(path, getattr(client, operation)(**scope)) or []:
            if operation == "list_keys":
                if "DeletionDate" in client.describe_key(KeyId=name)["KeyMetadata"]:
                    continue
            elif operation == "describe_repositories":
                with suppress(client.exceptions.LifecyclePolicyNotFoundException):
                    yield client.get_lifecycle_policy(repositoryName=name.partition("/")[2])[
                        "lifecyclePolicyText"
                    ]
            yield name
            yield from parts_of(client, SERVICES[service].get("parts", {}).get(operation, []), name)


def inventory(aws, google, documents):
    """What the clouds hold in the documents' services and regions, read without refold."""
    places = {
        (each["apiVersion"].partition(".")[0], fields_of(each).get("region", "us-east-1"))
        for each in documents
        if ".aws." in each["apiVersion"]
    }
    found = {name for place in places for name in listed(place[0], aws.client(*place))}
    return found.union(google.accounts, *(each.inventory() for each in google.services.values()))
