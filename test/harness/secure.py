"""A broker with TLS, mTLS and SASL listeners and its authorizer on."""

import uuid
from collections.abc import Iterable, Sequence
from pathlib import Path

from confluent_kafka import admin

from harness.certificates import certify
from harness.ports import HOST, free_port
from harness.servers import Broker
from harness.upkeep import finish
from harness.waiting import wait_until

PASSWORD = "correct-horse-battery"
KEY_PASSWORD = "staple-of-the-key"
USERS = ("root", "init", "producer", "apply", "reader", "status", "worker", "shop", "bank")
LISTENERS = {"TLS": "SSL", "MTLS": "SSL", "SASL": "SASL_SSL"}
MODULES = "org.apache.kafka.common.security"

# An operation, and a topic's or the group's name without the prefix.
Grant = tuple[str, str]


class SecureBroker(Broker):
    """`root`, and whoever comes without a name, may do anything; others need ACLs."""

    def __init__(self, folder: Path) -> None:
        super().__init__(folder)
        self.ports = {name: free_port() for name in LISTENERS}
        certify(folder, "ca")
        certify(folder, "stranger")
        signed = ("-CA", "ca.crt", "-CAkey", "ca.key", "-addext", "basicConstraints=CA:FALSE")
        certify(folder, "broker", *signed, "-addext", f"subjectAltName=IP:{HOST}")
        certify(folder, "root", *signed, key=("-passout", f"pass:{KEY_PASSWORD}"))
        (folder / "broker.pem").write_text(
            (folder / "broker.key").read_text() + (folder / "broker.crt").read_text()
        )

    def command(self) -> Sequence[str | Path]:
        protocols = {"PLAINTEXT": "PLAINTEXT", "CONTROLLER": "PLAINTEXT"} | LISTENERS
        users = " ".join(f'user_{user}="{PASSWORD}"' for user in USERS)
        properties = {
            "listener.security.protocol.map": ",".join(map(":".join, protocols.items())),
            "authorizer.class.name": "org.apache.kafka.metadata.authorizer.StandardAuthorizer",
            "super.users": "User:ANONYMOUS;User:root;User:CN=root",
            "ssl.keystore.type": "PEM",
            "ssl.keystore.location": self.folder / "broker.pem",
            "ssl.truststore.type": "PEM",
            "ssl.truststore.location": self.folder / "ca.crt",
            "listener.name.mtls.ssl.client.auth": "required",
            "sasl.enabled.mechanisms": "PLAIN,SCRAM-SHA-512",
            "listener.name.sasl.plain.sasl.jaas.config": (
                f"{MODULES}.plain.PlainLoginModule required {users};"
            ),
            "listener.name.sasl.scram-sha-512.sasl.jaas.config": (
                f"{MODULES}.scram.ScramLoginModule required;"
            ),
        }
        command = list(super().command())
        for name, port in self.ports.items():
            command += ["--listener", f"{name}:{port}"]
        for name, value in properties.items():
            command += ["-X", f"{name}={value}"]
        return command

    def start(self) -> None:
        super().start()
        self.admin = admin.AdminClient({"bootstrap.servers": self.address, "log_level": 0})
        scram = admin.ScramCredentialInfo(admin.ScramMechanism.SCRAM_SHA_512, 4096)
        credential = admin.UserScramCredentialUpsertion("root", scram, PASSWORD.encode())
        finish(self.admin.alter_user_scram_credentials([credential]))

    def log_at(self, listener: str, prefix: str = "") -> str:
        return f"kafka://{HOST}:{self.ports[listener]}/{prefix or 't' + uuid.uuid4().hex[:12]}"

    def properties(self, listener: str, user: str = "root") -> dict[str, str]:
        """What a client of that listener needs."""
        own = {
            "TLS": {},
            "MTLS": {
                "ssl.certificate.location": str(self.folder / "root.crt"),
                "ssl.key.location": str(self.folder / "root.key"),
                "ssl.key.password": KEY_PASSWORD,
            },
            "SASL": {"sasl.mechanism": "PLAIN", "sasl.username": user, "sasl.password": PASSWORD},
        }
        authority = str(self.folder / "ca.crt")
        return {"security.protocol": LISTENERS[listener], "ssl.ca.location": authority} | own[
            listener
        ]

    def grant(self, user: str, prefix: str, grants: Iterable[Grant]) -> None:
        operations = {
            name.replace("_", ""): operation
            for name, operation in admin.AclOperation.__members__.items()
        }
        bindings = [
            admin.AclBinding(
                admin.ResourceType.GROUP if name == "workers" else admin.ResourceType.TOPIC,
                f"{prefix}.{name}",
                admin.ResourcePatternType.LITERAL,
                f"User:{user}",
                "*",
                operations[operation.upper()],
                admin.AclPermissionType.ALLOW,
            )
            for operation, name in grants
        ]
        if bindings:
            finish(self.admin.create_acls(bindings))
        everything = admin.AclBindingFilter("any", None, "any", f"User:{user}", None, "any", "any")
        wait_until(
            lambda: set(bindings) <= set(self.admin.describe_acls(everything).result()), "the ACLs"
        )
