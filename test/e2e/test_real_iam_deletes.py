"""IAM deletes that must first take a role out of its profiles, or a user out of its groups."""

import pytest

from harness.checks import clear_line
from harness.cloud import Cloud
from harness.kind_cases.common import policy, trust
from harness.manifests import manifest, submit


def role(**fields):
    return manifest("iam.Role", "app", assumeRolePolicy=trust("ec2"), **fields)


@pytest.fixture
def iam(cloud):
    return cloud.client("iam")


def put_in_profile(iam, name="web", **members):
    iam.create_instance_profile(InstanceProfileName=name, **members)
    iam.add_role_to_instance_profile(InstanceProfileName=name, RoleName="app")


def put_in_group(iam, name="staff"):
    iam.create_group(GroupName=name)
    iam.add_user_to_group(GroupName=name, UserName="ann")


def test_a_delete_takes_a_role_out_of_its_profiles_and_a_user_out_of_its_groups(refold, iam):
    both = role(), manifest("iam.User", "ann")
    submit(refold, "apply", *both)
    for name in ("one", "two"):
        put_in_profile(iam, name)
        put_in_group(iam, name)
    submit(refold, "delete", *both)
    assert iam.list_roles()["Roles"] == iam.list_users()["Users"] == []
    assert len(iam.list_instance_profiles()["InstanceProfiles"]) == 2
    assert len(iam.list_groups()["Groups"]) == 2


def test_a_replacement_leaves_a_role_in_its_profile(refold, proxy, iam):
    allowed = {"refold.io/replace": "allow"}
    submit(refold, "apply", role(annotations=allowed))
    put_in_profile(iam)
    writes = len(proxy.writes)
    held = submit(refold, "apply", role(annotations=allowed, path="/new/"), status=1)
    clear_line(held, "because of the instance profile web, so nothing was changed")
    assert len(proxy.writes) == writes


@pytest.mark.parametrize("tag", ["refold-log", "crossplane-kind"])
def test_a_profile_that_another_controller_manages_keeps_its_role(tasks, iam, tag):
    it = tasks.make("iam.Role", _name="app", assumeRolePolicy=trust("ec2"))
    put_in_profile(iam, "theirs", Tags=[{"Key": tag, "Value": "other"}])
    put_in_profile(iam, "web")
    assert [user.get("idle") for user in it.do("users")["result"]] == [None, True]
    assert it.attempt("delete")["outcome"] == "refused"
    assert len(iam.list_instance_profiles_for_role(RoleName="app")["InstanceProfiles"]) == 2


@pytest.mark.parametrize("keys_are_hidden", [False, True])
def test_a_user_who_cannot_be_deleted_stays_in_its_groups(tasks, proxy, iam, keys_are_hidden):
    user = tasks.make("iam.User", _name="ann")
    put_in_group(iam)
    iam.create_access_key(UserName="ann")
    if keys_are_hidden:
        proxy.when("ListAccessKeys").fail("AccessDenied", "No.", 403)
    assert "DeleteConflict" in user.attempt("delete")["message"]
    assert iam.list_groups_for_user(UserName="ann")["Groups"]


def test_a_user_is_deleted_without_permission_to_list_its_groups(tasks, proxy, iam):
    user = tasks.make("iam.User", _name="ann")
    denied = proxy.when("ListGroupsForUser").fail("AccessDenied", "No.", 403)
    user.do("delete")
    assert denied.hits
    assert iam.list_users()["Users"] == []


def test_force_removes_every_credential_before_any_policy(tasks, proxy, iam):
    user = tasks.make("iam.User", _name="ann")
    put_in_group(iam)
    iam.create_access_key(UserName="ann")
    iam.put_user_policy(UserName="ann", PolicyName="own", PolicyDocument=policy("s3:*"))
    Cloud(proxy.url).client("iam").create_service_specific_credential(
        UserName="ann", ServiceName="codecommit.amazonaws.com"
    )
    user.do("users")  # upstream needs the right to list these credentials only with forceDestroy
    assert proxy.calls_to("ListServiceSpecificCredentials") == []
    user.inputs["forceDestroy"] = True
    user.do("delete")
    assert [call.operation for call in proxy.writes[-5:]] == [
        "DeleteAccessKey",
        "DeleteServiceSpecificCredential",
        "RemoveUserFromGroup",
        "DeleteUserPolicy",
        "DeleteUser",
    ]


@pytest.mark.parametrize("endpoint", ["moto"], indirect=True)
def test_a_forced_delete_works_on_the_emulator_that_users_run(tasks, iam):
    tasks.make("iam.User", _name="ann", forceDestroy=True).do("delete")
    assert iam.list_users()["Users"] == []


def test_a_users_replacement_is_not_held_for_its_own_membership(refold, iam):
    def manifests(name):
        annotations = {"refold.io/replace": "allow", "crossplane.io/external-name": name}
        refs = {"userRef": {"name": "ann"}, "groupRefs": [{"name": "staff"}]}
        membership = manifest("iam.UserGroupMembership", "ann", **refs)
        user = manifest("iam.User", "ann", annotations=annotations)
        return user, manifest("iam.Group", "staff"), membership

    submit(refold, "apply", *manifests("ann"))
    submit(refold, "apply", *manifests("anna"))
    assert [each["UserName"] for each in iam.get_group(GroupName="staff")["Users"]] == ["anna"]
