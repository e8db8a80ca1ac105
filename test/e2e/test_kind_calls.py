"""Each kind's calls, without the engine, against moto. boto3 checks what they did.

To cover a new kind, add it to its service's file in harness/kind_cases/. Its edits are run by
test_whole_life.py.
"""

import json
import subprocess

import pytest

from harness.cloud import tags_of
from harness.kind_cases import CASES
from harness.kind_cases.common import BOUNDARY, in_vpc, policy, trust, where
from harness.tasks import REGION, Managed, kind_file

TAGS = {"team": "a=b/c ü+@", "old": "x"}


def shown(cloud, it):
    return CASES[it.kind].shown(cloud, it)


def shown_tags(cloud, it):
    [tags] = {json.dumps(tags_of(each["Tags"]), sort_keys=True) for each in shown(cloud, it)}
    return json.loads(tags)


def as_tags(owner_tags):
    return {f"refold-{name}": value for name, value in owner_tags.items()}


def planned(tasks, kind, **inputs):
    return Managed(tasks, kind, CASES[kind].parents(tasks) | CASES[kind].inputs(0) | inputs)


def kinds_where(test):
    return [kind for kind in CASES if test(kind_file(kind))]


@pytest.mark.sampled(10)
@pytest.mark.parametrize("kind", CASES)
def test_an_object_is_found_and_is_made_and_deleted_only_once(tasks, cloud, kind):
    it = planned(tasks, kind)
    unborn = dict(it.identity)
    assert it.do("find")["found"]["presence"] == "absent"

    it.create()
    found = it.do("find", identity=unborn)["found"]
    assert (found["id"], found["presence"]) == (it.id, "ready")
    by_id = {"token": it.owner_tags["token"]} if kind == "secretsmanager.SecretVersion" else None
    assert found.get("marks") == (it.owner_tags if "tagging" in it.file else by_id)
    if it.file.get("listable"):
        assert [each["id"] for each in it.do("list")["listed"]] == [it.id]
        assert it.do("list", marks={"log": "l*"})["listed"] == []
    if it.file["repeat"] == "key" and kind != "iam.RolePolicyAttachment":
        assert it.attempt("create", identity=unborn).get("fault") in ("conflict", "invalid")

    it.converge()
    it.do("delete")
    assert not shown(cloud, it)
    assert it.read()["found"]["presence"] == "absent"
    again = it.attempt("delete")
    expected = ("done", None) if CASES[kind].deletes_twice else ("refused", "absent")
    assert (again["outcome"], again.get("fault")) == expected


@pytest.mark.sampled(10)
@pytest.mark.parametrize("kind", kinds_where(lambda file: "tags" in file["fields"]))
def test_tags_and_orphaning(tasks, cloud, kind):
    it = planned(tasks, kind, tags=TAGS)
    it.create()
    assert shown_tags(cloud, it) == TAGS | as_tags(it.owner_tags)
    assert "tags" not in it.converge()

    it.do("update", call="tags", changes={"tags": {"to": {"theirs": "kept"}}})
    it.owner_tags["uid"] = "1-1"
    assert it.converge(tags={"team": "b"}) == ["tags"]
    assert shown_tags(cloud, it) == {"team": "b", "theirs": "kept"} | as_tags(it.owner_tags)

    it.do("orphan")
    assert shown_tags(cloud, it) == {"team": "b", "theirs": "kept"}
    assert "marks" not in it.read()["found"]


@pytest.mark.sampled(10)
@pytest.mark.parametrize("kind", kinds_where(lambda file: "batch" in file["calls"].get("read", {})))
def test_a_batch_shares_a_call_and_confirms_an_absence(tasks, proxy, kind):
    case = CASES[kind]
    shared = case.inputs(0) != case.inputs(1) and case.parents(tasks)  # else they differ by parent
    made = [tasks.make(kind, **(shared or case.parents(tasks)), **case.inputs(n)) for n in range(3)]
    reads = [it.task("read", background=True) for it in made]
    proxy.calls.clear()
    assert [each["found"]["fields"] for each in tasks.run(reads)] == [it.fields for it in made]
    assert len(proxy.calls_to(made[0].file["calls"]["read"]["call"])) == 1

    made[1].do("delete")
    reads[1] = made[1].task("read", background=True)  # with the delete's result
    assert [each["found"]["presence"] for each in tasks.run(reads)] == ["ready", "absent", "ready"]


@pytest.mark.parametrize(("kind", "call"), [("iam.User", "GetUser"), ("iam.Role", "GetRole")])
def test_a_sweep_lists_iam_and_reads_only_what_changed(tasks, proxy, kind, call):
    made = [tasks.make(kind, tags={"a": "b"}, **CASES[kind].inputs(n)) for n in range(20)]
    made[0].do("update", call="tags", changes={"tags": {"to": {"a": "c"}}})
    proxy.calls.clear()
    results = tasks.run([it.task("read", background=True) for it in made])
    assert [each["differs"] for each in results] == [[["tags", "tags"]]] + [[]] * 19
    assert len(proxy.calls_to(call)) == 1


@pytest.mark.parametrize("endpoint", ["moto"], indirect=True)
@pytest.mark.sampled(10)
@pytest.mark.parametrize("kind", [kind for kind in CASES if CASES[kind].in_moto])
def test_the_basics_work_on_plain_moto(tasks, cloud, kind):
    it = planned(tasks, kind)
    unborn = dict(it.identity)
    assert it.do("find")["found"]["presence"] == "absent"
    it.create()
    assert it.do("find", identity=unborn)["found"]["id"] == it.id
    it.converge()
    if it.file.get("listable"):
        assert [each["id"] for each in it.do("list")["listed"]] == [it.id]
    if it.file.get("tagging") == "always":
        it.do("update", call="tags")
        assert it.read()["found"]["marks"] == it.owner_tags
    it.do("delete")
    assert it.read()["found"]["presence"] == "absent"
    assert not shown(cloud, it)


def test_a_group_loses_its_open_egress(tasks, cloud):
    group = planned(tasks, "ec2.SecurityGroup")
    group.create()
    assert shown(cloud, group)[0]["IpPermissionsEgress"]
    group.do("update", call="defaultEgress")
    assert not shown(cloud, group)[0]["IpPermissionsEgress"]


@pytest.mark.parametrize("direction", ["ingress", "egress"])
def test_a_rule_gets_back_a_source_and_spares_its_neighbour(tasks, cloud, direction):
    rule = planned(tasks, "ec2.SecurityGroupRule", type=direction, self=True)
    rule.create()
    neighbour = {"cidrBlocks": ["10.9.0.0/16"], "ipv6CidrBlocks": [], "self": False}
    tasks.make(rule.kind, **rule.inputs | neighbour)
    [lost] = [each for each in shown(cloud, rule) if each.get("CidrIpv4") == "10.1.0.0/16"]
    revoke = getattr(cloud.client("ec2", REGION), f"revoke_security_group_{direction}")
    revoke(GroupId=lost["GroupId"], SecurityGroupRuleIds=[lost["SecurityGroupRuleId"]])
    assert rule.converge() == ["sources"]
    assert len(shown(cloud, rule)) == 5
    rule.do("delete")
    assert [each["CidrIpv4"] for each in shown(cloud, rule)] == ["10.9.0.0/16"]


def test_an_acl_takes_subnets_and_hands_them_back(tasks, cloud):
    vpc = in_vpc(tasks)
    subnets = [tasks.make("ec2.Subnet", cidrBlock=f"10.0.{n}.0/24", **vpc).id for n in range(3)]
    acl = tasks.make("ec2.NetworkACL", subnetIds=subnets[:2], **vpc)
    acl.converge(subnetIds=subnets[1:])
    assert {each["SubnetId"] for each in shown(cloud, acl)[0]["Associations"]} == set(subnets[1:])
    acl.do("delete")
    acls = cloud.client("ec2", REGION).describe_network_acls(**where("vpc-id", vpc["vpcId"]))
    assert [len(each["Associations"]) for each in acls["NetworkAcls"]] == [3]


@pytest.mark.parametrize("edit", [{"description": "new"}, {"maxSessionDuration": 4000}])
def test_a_roles_unmanaged_setting_survives_an_edit_of_the_other(tasks, cloud, edit):
    role = planned(tasks, "iam.Role")
    role.create()
    cloud.client("iam").update_role(RoleName=role.id, Description="old", MaxSessionDuration=7200)
    role.converge(**edit)
    wanted = {"description": "old", "maxSessionDuration": 7200} | edit
    [seen] = shown(cloud, role)
    assert [seen.get("Description"), seen["MaxSessionDuration"]] == list(wanted.values())


@pytest.mark.parametrize(
    ("names", "said"), [([""], "without a name"), (["Read", "read"], "two policies named read")]
)
def test_inline_policies_need_names_of_their_own(build, names, said):
    inline = [{"name": name, "policy": policy("s3:*")} for name in names]
    manifest = {
        "apiVersion": "iam.aws.upbound.io/v1beta1",
        "kind": "Role",
        "metadata": {"name": "app"},
        "spec": {"forProvider": {"assumeRolePolicy": trust("ec2"), "inlinePolicy": inline}},
    }
    command = [build / "refold", "validate", "-f", "-"]
    done = subprocess.run(
        command, input=json.dumps(manifest), capture_output=True, text=True, check=False
    )
    assert done.returncode == 2
    assert said in done.stderr


def fill_bucket(s3, name):
    s3.put_bucket_versioning(Bucket=name, VersioningConfiguration={"Status": "Enabled"})
    s3.put_object(Bucket=name, Key="a&b", Body=b"1")
    s3.delete_object(Bucket=name, Key="a&b")


def fill_user(iam, name):
    iam.create_access_key(UserName=name)
    iam.attach_user_policy(UserName=name, PolicyArn=BOUNDARY)
    iam.put_user_policy(UserName=name, PolicyName="p", PolicyDocument=policy("s3:*"))


def fill_role(iam, name):
    iam.attach_role_policy(RoleName=name, PolicyArn=BOUNDARY)
    iam.create_instance_profile(InstanceProfileName="p")
    iam.add_role_to_instance_profile(InstanceProfileName="p", RoleName=name)


def fill_repository(ecr, name):
    manifest = {"mediaType": "application/vnd.oci.image.manifest.v1+json", "layers": []}
    ecr.put_image(repositoryName=name, imageManifest=json.dumps(manifest), imageTag="1")


@pytest.mark.parametrize(
    ("kind", "fill", "force"),
    [
        ("s3.Bucket", fill_bucket, "forceDestroy"),
        ("iam.User", fill_user, "forceDestroy"),
        ("iam.Role", fill_role, "forceDetachPolicies"),
        ("ecr.Repository", fill_repository, "forceDelete"),
    ],
)
def test_only_force_deletes_what_is_in_use(tasks, cloud, kind, fill, force):
    it = planned(tasks, kind)
    it.create()
    fill(cloud.client(kind.split(".")[0], REGION), it.id)
    assert f"set {force}: true" in it.attempt("delete")["message"]
    assert shown(cloud, it)
    it.inputs[force] = True
    it.do("delete")
    assert not shown(cloud, it)


def test_another_accounts_bucket_is_foreign(tasks, cloud):
    bucket = planned(tasks, "s3.Bucket")
    cloud.client("s3", account="999999999999").create_bucket(Bucket=bucket.inputs["_name"])
    assert bucket.read()["found"]["presence"] == "foreign"
    assert bucket.attempt("delete")["fault"] == "absent"


@pytest.mark.parametrize("endpoint", ["proxy", "moto"], indirect=True)
def test_a_bucket_in_us_east_1_is_never_created_twice(tasks, cloud):
    bucket = planned(tasks, "s3.Bucket", tags={"a": "b"})
    bucket.identity["region"] = "us-east-1"
    bucket.create()
    assert bucket.attempt("create")["fault"] == "conflict"
    bucket.converge()
    assert shown_tags(cloud, bucket) == {"a": "b"} | as_tags(bucket.owner_tags)


def test_of_duplicates_the_same_one_is_always_found(tasks, proxy):
    vpc = planned(tasks, "ec2.VPC")
    proxy.when("CreateVpc", times=3).drop_reply()
    assert [vpc.attempt("create")["outcome"] for _ in range(3)] == ["unknown"] * 3
    duplicates = [each["id"] for each in vpc.do("list")["listed"]]
    assert len(duplicates) == 3
    assert vpc.do("find")["found"]["id"] == min(duplicates)


def test_a_group_without_a_vpc_is_found_in_the_default_one(tasks):
    elsewhere = tasks.make("ec2.SecurityGroup", name="web", **in_vpc(tasks))
    group = Managed(tasks, elsewhere.kind, {"name": "web"})
    unborn = dict(group.identity)
    assert group.read()["found"]["presence"] == "absent"
    group.create()
    assert group.do("read", identity=unborn)["found"]["id"] == group.id


def test_a_group_may_revoke_its_rules_before_it_goes(tasks, proxy, cloud):
    group = planned(tasks, "ec2.SecurityGroup", revokeRulesOnDelete=True)
    group.create()
    tasks.make(
        "ec2.SecurityGroupRule",
        securityGroupId=group.id,
        **CASES["ec2.SecurityGroupRule"].inputs(0),
    )
    proxy.calls.clear()
    group.do("delete")
    assert [call.operation for call in proxy.writes] == [
        "RevokeSecurityGroupIngress",
        "RevokeSecurityGroupEgress",
        "DeleteSecurityGroup",
    ]
    assert not shown(cloud, group)


@pytest.mark.parametrize("endpoint", ["proxy", "moto"], indirect=True)
def test_rules_of_every_protocol_and_source_read_back(tasks):
    vpc = in_vpc(tasks)
    group, peer = (tasks.make("ec2.SecurityGroup", name=name, **vpc) for name in "ab")
    group.do("update", call="defaultEgress")
    for inputs in [
        {"type": "egress", "protocol": "all", "cidrBlocks": ["0.0.0.0/0"], "description": "out"},
        {"protocol": "icmp", "fromPort": -1, "toPort": -1, "cidrBlocks": ["10.0.0.0/8"]},
        {"protocol": "6", "fromPort": 22, "toPort": 22, "sourceSecurityGroupId": peer.id},
        {"protocol": "udp", "toPort": 65535, "self": True},
    ]:
        usual = {"securityGroupId": group.id, "type": "ingress", "fromPort": 0, "toPort": 0}
        rule = tasks.make("ec2.SecurityGroupRule", **usual | inputs)
        assert rule.read()["found"]["marks"] == rule.owner_tags
        rule.do("delete")
        assert rule.read()["found"]["presence"] == "absent"


def test_an_object_is_repaired_and_takes_only_its_own_versions(tasks, cloud):
    it, s3 = planned(tasks, "s3.Object"), cloud.client("s3", REGION)
    bucket, key = it.inputs["bucket"], it.inputs["key"]
    s3.put_bucket_versioning(Bucket=bucket, VersioningConfiguration={"Status": "Enabled"})
    it.create()
    for each in (key, f"{key}.bak"):
        s3.put_object(Bucket=bucket, Key=each, Body=b"by hand")
    assert it.converge() == ["object"]
    assert shown(cloud, it)[0]["Body"] == b"hello\n"
    it.do("delete")
    left = s3.list_object_versions(Bucket=bucket)
    assert [each["Key"] for each in left["Versions"] + left.get("DeleteMarkers", [])] == [
        f"{key}.bak"
    ]


def test_an_objects_acl_and_locks(tasks, cloud):
    bucket = tasks.make("s3.Bucket", _name="locked", objectLockEnabled=True).id
    it = tasks.make("s3.Object", bucket=bucket, key="k", content="c")
    it.converge(acl="public-read")
    assert len(cloud.client("s3").get_object_acl(Bucket=bucket, Key="k")["Grants"]) == 2
    assert it.converge(objectLockLegalHoldStatus="ON") == ["legalHold"]
    until = {
        "objectLockMode": "GOVERNANCE",
        "objectLockRetainUntilDate": "2999-01-01T01:00:00+01:00",
    }
    assert it.converge(**until) == ["retention"]
    assert shown(cloud, it)[0]["ObjectLockRetainUntilDate"].year == 2999
