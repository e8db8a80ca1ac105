"""The cases of the kinds that live in an EKS cluster, apart from node groups."""

from harness.kind_cases.common import Case, corrected
from harness.kind_cases.eks import CLUSTER, ROLE, SUBNETS, with_tag_list

POLICIES = [
    f"arn:aws:eks::aws:cluster-access-policy/AmazonEKS{name}Policy"
    for name in ("View", "Edit", "Admin")
]
IDENTITY = {"serviceAccount": "aws-node", "roleArn": ROLE}


def in_cluster(tasks):
    return {"clusterName": tasks.make("eks.Cluster", _name=tasks.unused("parent"), **CLUSTER).id}


def in_entry(tasks):
    return tasks.make("eks.AccessEntry", principalArn=ROLE, **in_cluster(tasks)).inputs


def named(it, *fields):
    return {name: it.inputs[name] for name in ("clusterName", *fields)}


def look_at_addon(_, it):
    addon = corrected(it).describe_addon(**named(it, "addonName"))["addon"]
    return with_tag_list(addon | {"identities": len(addon.get("podIdentityAssociations", []))})


def look_at_entry(_, it):
    found = corrected(it).describe_access_entry(**named(it, "principalArn"))
    return with_tag_list(found["accessEntry"])


def look_at_policy(_, it):
    found = corrected(it).list_associated_access_policies(**named(it, "principalArn"))
    return [
        p for p in found["associatedAccessPolicies"] if p["policyArn"] == it.inputs["policyArn"]
    ]


def look_at_identity(_, it):
    found = corrected(it).describe_pod_identity_association(associationId=it.id, **named(it))
    return with_tag_list(found["association"])


def look_at_profile(_, it):
    found = corrected(it).describe_fargate_profile(fargateProfileName=it.id, **named(it))
    return with_tag_list(found["fargateProfile"])


CASES = {
    "eks.Addon": Case(
        in_cluster,
        lambda n: {"addonName": f"addon-{n}", "addonVersion": "v1.1.0-eksbuild.1"},
        look_at_addon,
        [
            (
                {"addonVersion": "v1.2.0-eksbuild.1", "serviceAccountRoleArn": ROLE},
                {"addonVersion": "v1.2.0-eksbuild.1", "serviceAccountRoleArn": ROLE},
            ),
            (
                {"configurationValues": "replicaCount: 3\n", "podIdentityAssociation": [IDENTITY]},
                {"configurationValues": "replicaCount: 3\n", "identities": 1},
            ),
            (
                {"configurationValues": None, "podIdentityAssociation": []},
                {"serviceAccountRoleArn": ROLE, "identities": 0},
            ),
        ],
        in_moto=False,
    ),
    "eks.AccessEntry": Case(
        in_cluster,
        lambda n: {"principalArn": f"{ROLE}/team/{n}", "kubernetesGroups": ["readers"]},
        look_at_entry,
        [
            (
                {"kubernetesGroups": ["writers"], "userName": "ann"},
                {"kubernetesGroups": ["writers"], "username": "ann", "type": "STANDARD"},
            )
        ],
        in_moto=False,
    ),
    "eks.AccessPolicyAssociation": Case(
        in_entry,
        lambda n: {"policyArn": POLICIES[n], "accessScope": {"type": "cluster"}},
        look_at_policy,
        [
            ({"accessScope": scope}, {"accessScope": scope})
            for scope in [{"type": "namespace", "namespaces": ["shop", "web"]}]
        ],
        in_moto=False,
    ),
    "eks.PodIdentityAssociation": Case(
        in_cluster,
        lambda n: {"namespace": "shop", "serviceAccount": f"app-{n}", "roleArn": ROLE},
        look_at_identity,
        [
            (edit, edit)
            for edit in [{"roleArn": f"{ROLE}2", "targetRoleArn": ROLE, "disableSessionTags": True}]
        ],
        in_moto=False,
    ),
    "eks.FargateProfile": Case(
        in_cluster,
        lambda n: {
            "_name": f"f{n}",
            "podExecutionRoleArn": ROLE,
            "selector": [{"namespace": "shop", "labels": {"tier": "web"}}, {"namespace": "jobs"}],
            "subnetIds": SUBNETS,
        },
        look_at_profile,
        [({}, {"subnets": SUBNETS})],
        in_moto=False,  # which can't tag it
    ),
}
WRITELESS = {"eks.ClusterAuth": "test_cluster_auth.py"}
