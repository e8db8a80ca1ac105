"""The case of a service-linked role."""

from harness.kind_cases.common import Case, nothing

CASES = {
    "iam.ServiceLinkedRole": Case(
        nothing,
        lambda n: {
            "awsServiceName": "autoscaling.amazonaws.com",
            "customSuffix": f"fleet_{n}",
            "description": "scales",
        },
        lambda iam, it: [iam.get_role(RoleName=it.id.rpartition("/")[2])["Role"]],
        [({"description": "scales up"}, {"Description": "scales up"})],
    )
}
