"""The fields of the kinds that live in an EKS cluster, apart from node groups."""

from harness.field_cases.common import Variant

VARIANTS = {
    "eks.Addon": [
        Variant(
            {
                "namespaceConfig": {"namespace": "tools"},
                "resolveConflictsOnCreate": "OVERWRITE",
                "resolveConflictsOnUpdate": "PRESERVE",
                "preserve": True,
            },
            edit={"configurationValues": '{"replicaCount": 1}'},
        ),
        Variant({"resolveConflicts": "OVERWRITE"}),
    ],
    "eks.AccessEntry": [Variant({"type": "EC2_LINUX", "kubernetesGroups": None})],
}
