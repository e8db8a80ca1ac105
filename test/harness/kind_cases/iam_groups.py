"""The cases of the kinds that link IAM's groups to policies and users."""

from harness.kind_cases.common import BOUNDARY, Case
from harness.kind_cases.iam import with_boundary

GROUPS = ["staff", "admins", "guests"]


def with_group(tasks):
    group = tasks.make("iam.Group", _name=tasks.unused("team")).id
    return {"group": group} | (with_boundary(tasks) if group == "team" else {})


def with_user_and_groups(tasks):
    user = tasks.make("iam.User", _name=tasks.unused("joiner")).id
    for name in GROUPS if user == "joiner" else []:
        tasks.make("iam.Group", _name=name)
    return {"user": user}


def look_at_groups(iam, it):
    groups = iam.list_groups_for_user(UserName=it.inputs["user"])["Groups"]
    names = sorted(each["GroupName"] for each in groups)
    return [{"Groups": names}] if names else []


CASES = {
    "iam.GroupPolicyAttachment": Case(
        with_group,
        lambda n: {"policyArn": BOUNDARY},
        lambda iam, it: iam.list_attached_group_policies(GroupName=it.inputs["group"])[
            "AttachedPolicies"
        ],
        [({}, {"PolicyArn": BOUNDARY})],
    ),
    "iam.UserGroupMembership": Case(
        with_user_and_groups,
        lambda n: {"_name": "member", "groups": ["staff"]},
        look_at_groups,
        [
            ({"groups": ["admins", "guests"]}, {"Groups": ["admins", "guests"]}),
            ({"groups": ["admins", "staff"]}, {"Groups": ["admins", "staff"]}),
        ],
    ),
}
