"""Cloud KMS."""

from typing import ClassVar

from harness.gcp.api import Api, Collection
from harness.gcp.protocol import require

RINGS = "projects.locations.keyRings"
SHORT_NAME = r"[-\w]{1,63}"


class CloudKms(Api):
    NAME = "cloudkms"
    COLLECTIONS: ClassVar = {
        RINGS: Collection("query.keyRingId", SHORT_NAME),
        f"{RINGS}.cryptoKeys": Collection(
            "query.cryptoKeyId",
            SHORT_NAME,
            defaults={
                "destroyScheduledDuration": "2592000s",
                "versionTemplate": {"protectionLevel": "SOFTWARE"},
            },
            required=("purpose",),
            fixed={"purpose", "destroyScheduledDuration", "versionTemplate.protectionLevel"},
            in_parent=True,
        ),
        f"{RINGS}.cryptoKeys.cryptoKeyVersions": Collection(""),
    }

    def inventory(self):
        """Rings and keys stay for ever."""
        return [path for path, each in self.objects.items() if each.get("state") == "ENABLED"]

    def cryptoKeys_stored(self, path, new, old):
        symmetric, template = new["purpose"] == "ENCRYPT_DECRYPT", new["versionTemplate"]
        if symmetric:
            template.setdefault("algorithm", "GOOGLE_SYMMETRIC_ENCRYPTION")
        require("algorithm" in template, "An algorithm is required for this purpose")
        if period := new.get("rotationPeriod"):
            require(symmetric and float(period[:-1]) >= 86400, "Invalid rotation period")
            require("nextRotationTime" in new, "next_rotation_time is required with a period")

    def cryptoKeys_create(self, call):
        skips = call.query.get("skipInitialVersionCreation") == "true"
        require(skips or not call.body.get("importOnly"), "An import-only key has no first version")
        key = self.create(call)
        if not skips:
            version = {"name": f"{key['name']}/cryptoKeyVersions/1", "state": "ENABLED"}
            self.objects[version["name"]] = version
            key |= {"primary": dict(version)} if key["purpose"] == "ENCRYPT_DECRYPT" else {}
        return key

    def cryptoKeyVersions_destroy(self, call):
        version, key = self.find(call.path), self.find(call.path.rsplit("/", 2)[0])
        usable = version["state"] in ("ENABLED", "DISABLED")
        require(usable, f"Its current state is {version['state']}", code="FAILED_PRECONDITION")
        version["state"] = "DESTROY_SCHEDULED"
        if key.get("primary", {}).get("name") == call.path:
            key["primary"] = dict(version)
        return version
