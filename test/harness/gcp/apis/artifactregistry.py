"""Artifact Registry's repositories."""

from typing import ClassVar

from harness.gcp.api import Api, Collection
from harness.gcp.protocol import require

MODES = {
    "remoteRepositoryConfig": "REMOTE_REPOSITORY",
    "virtualRepositoryConfig": "VIRTUAL_REPOSITORY",
}


class ArtifactRegistry(Api):
    NAME = "artifactregistry"
    COLLECTIONS: ClassVar = {
        "projects.locations.repositories": Collection(
            "query.repositoryId",
            r"[a-z]([-a-z0-9]{0,61}[a-z0-9])?",
            defaults={"mode": "STANDARD_REPOSITORY"},
            required=("format",),
            fixed={"format", "mode", "kmsKeyName", "mavenConfig"},
        ),
        "projects.locations.operations": Collection(),
    }

    def repositories_stored(self, path, new, old):
        _, project, _, location, _, name = path.split("/")
        new["registryUri"] = f"{location}-{new['format'].lower()}.pkg.dev/{project}/{name}"
        for member, mode in MODES.items():
            require(member not in new or new["mode"] == mode, f"{member} needs the mode {mode}")
        new.get("remoteRepositoryConfig", {}).pop("disableUpstreamValidation", None)  # input only
        for key, policy in new.get("cleanupPolicies", {}).items():
            require(policy.get("id") == key, "A policy's id must be its key")
            require(
                ("condition" in policy) != ("mostRecentVersions" in policy), "Give one condition"
            )
