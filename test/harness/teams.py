"""Teams, and manifests in their namespaces."""

from typing import Any

from harness.manifests import REGION


def team(name: str, *namespaces: str) -> dict[str, Any]:
    """Its namespaces are those given, and the one with its own name."""
    return {
        "apiVersion": "refold.io/v1",
        "kind": "Team",
        "metadata": {"name": name},
        "spec": {"namespaces": [name, *namespaces]},
    }


def network(namespace: str, name: str, **fields: Any) -> dict[str, Any]:
    return {
        "apiVersion": "ec2.aws.m.upbound.io/v1beta1",
        "kind": "VPC",
        "metadata": {"name": name, "namespace": namespace},
        "spec": {"forProvider": {"region": REGION, "cidrBlock": "10.0.0.0/16", **fields}},
    }


def secret(namespace: str, name: str) -> dict[str, Any]:
    return {
        "apiVersion": "v1",
        "kind": "Secret",
        "metadata": {"name": name, "namespace": namespace},
        "stringData": {"value": "nobody-else-may-see-this"},
    }
