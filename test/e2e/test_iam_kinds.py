"""What the generic tests can't see of group memberships and service-linked roles."""

import json

from harness.kind_cases import CASES
from harness.kind_cases.common import policy
from harness.manifests import submit
from harness.proxy.replies import Reply


def membership(name, *groups):
    return {
        "apiVersion": "iam.aws.upbound.io/v1beta1",
        "kind": "UserGroupMembership",
        "metadata": {"name": name},
        "spec": {"forProvider": {"user": "joiner", "groups": list(groups)}},
    }


def groups_of_user(cloud):
    groups = cloud.client("iam").list_groups_for_user(UserName="joiner")["Groups"]
    return sorted(each["GroupName"] for each in groups)


def test_a_membership_leaves_other_groups_alone(refold, tasks, cloud):
    CASES["iam.UserGroupMembership"].parents(tasks)
    cloud.client("iam").add_user_to_group(UserName="joiner", GroupName="guests")
    submit(refold, "apply", membership("one", "staff"), membership("two", "admins"))
    submit(refold, "delete", membership("one", "staff"))
    assert groups_of_user(cloud) == ["admins", "guests"]
    assert (
        "exists already" in submit(refold, "apply", membership("three", "guests"), status=1).stderr
    )


def test_undoing_an_edit_that_never_finished_leaves_what_it_joined(refold, tasks, proxy, cloud):
    CASES["iam.UserGroupMembership"].parents(tasks)
    submit(refold, "apply", membership("one", "staff"))
    proxy.when(lambda call: call.params.get("GroupName") == "guests").fail(
        "AccessDenied", "no", 403
    )
    edit = json.dumps(membership("one", "admins", "guests"))
    refold.run("apply", "-f", "-", stdin=edit, status=1)
    assert groups_of_user(cloud) == ["admins", "staff"]
    submit(refold, "apply", membership("one", "staff"))
    assert groups_of_user(cloud) == ["staff"]


def test_a_linked_role_that_is_in_use_says_by_what(tasks, proxy):
    role = tasks.make("iam.ServiceLinkedRole", awsServiceName="autoscaling.amazonaws.com")
    call = "GetServiceLinkedRoleDeletionStatus"
    users = "<RoleUsageList><member><Resources><member>fleet</member></Resources></member>"
    result = (
        f"<Status>FAILED</Status><Reason><Reason>In use</Reason>{users}</RoleUsageList></Reason>"
    )
    body = f"<{call}Response><{call}Result>{result}</{call}Result></{call}Response>"
    proxy.when(call).do(lambda *_: Reply(200, [], body.encode()))
    polled = role.attempt("poll", result=role.attempt("delete")["result"])
    assert polled["message"].endswith("In use; if this lasts, delete fleet")


def test_a_group_goes_together_with_its_members_and_policies(refold, cloud):
    def iam(kind, **fields):
        return membership("it") | {"kind": kind, "spec": {"forProvider": fields}}

    it = {"name": "it"}
    everything = [
        iam("Group"),
        iam("User"),
        iam("Policy", policy=policy("s3:*")),
        iam("GroupPolicyAttachment", groupRef=it, policyArnRef=it),
        iam("UserGroupMembership", userRef=it, groupRefs=[it]),
    ]
    submit(refold, "apply", *everything)
    assert cloud.client("iam").get_group(GroupName="it")["Users"]
    submit(refold, "delete", *everything)
    assert cloud.client("iam").list_groups()["Groups"] == []
