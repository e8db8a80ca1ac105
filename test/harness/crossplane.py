"""An estate as Crossplane leaves it: built with boto3, tagged, exported, and as git has it."""

import io
import json
import re
import uuid
import zipfile
from typing import Any

from harness.cloud import Cloud
from harness.manifests import EXTERNAL_NAME, manifest
from harness.proxy.server import Proxy

TRUST = json.dumps(
    {
        "Version": "2012-10-17",
        "Statement": [
            {
                "Effect": "Allow",
                "Principal": {"Service": "lambda.amazonaws.com"},
                "Action": "sts:AssumeRole",
            }
        ],
    }
)
READ = json.dumps(
    {
        "Version": "2012-10-17",
        "Statement": [{"Effect": "Allow", "Action": "s3:GetObject", "Resource": "*"}],
    }
)
MADE_UP = "20240102030405060700000001"  # how Terraform ends a name or an id of its own
TAGGING = re.compile("CreateTags|Tag(Role|Policy|Resource|Queue)|PutBucketTagging|ChangeTagsFor")


def assert_only_tagged(proxy: Proxy) -> None:
    assert proxy.writes
    assert [call for call in proxy.writes if not TAGGING.match(call.operation)] == [], proxy.writes


def tags(kind: str, name: str) -> dict[str, str]:
    service, _, short = kind.partition(".")
    return {
        "crossplane-kind": f"{short.lower()}.{service}.aws.upbound.io",
        "crossplane-name": name,
        "crossplane-providerconfig": "default",
    }


def tag_list(kind: str, name: str, prefix: str = "") -> list[dict[str, str]]:
    return [{f"{prefix}Key": k, f"{prefix}Value": v} for k, v in tags(kind, name).items()]


def exported(lean: Any, external_name: str | None, late: Any) -> Any:
    """With what the API server and the provider add. A lost external name takes the rest along."""
    created = {"crossplane.io/external-create-pending": "2024-01-02T03:04:05Z"}
    named = {EXTERNAL_NAME: external_name} if external_name else {}
    metadata = lean["metadata"] | {
        "annotations": lean["metadata"]["annotations"] | created | named,
        "uid": str(uuid.uuid5(uuid.NAMESPACE_DNS, lean["metadata"]["name"])),
        "creationTimestamp": "2024-01-02T03:04:05Z",
        "finalizers": ["finalizer.managedresource.crossplane.io"],
        "generation": 3,
        "resourceVersion": "8675",
    }
    spec = {
        "deletionPolicy": "Delete",
        "initProvider": {},
        "managementPolicies": ["*"],
        "providerConfigRef": {"name": "default"},
        "forProvider": lean["spec"]["forProvider"] | late,
    }
    status = {"atProvider": {"id": external_name}, "conditions": []}
    return lean | {"metadata": metadata, "spec": spec, "status": status}


class Estate:
    """`export` is what kubectl prints, with every third external name lost; `lean` is in git."""

    def __init__(self, cloud: Cloud, lost: int) -> None:
        self.cloud, self.lost = cloud, lost
        self.export: list[Any] = []
        self.lean: list[Any] = []
        self._network()
        self._identity()
        self._data()

    def _add(
        self, kind: str, name: str, id_: str, fields: Any, late: Any, tagged: bool = True
    ) -> None:
        """`late` is what late initialisation wrote into the spec."""
        lean = manifest(kind, name)
        lean["spec"]["forProvider"] |= fields
        if kind.startswith("iam."):
            del lean["spec"]["forProvider"]["region"]
        is_lost = len(self.lean) % 3 == self.lost
        late = ({} if is_lost else late) | ({"tags": tags(kind, name)} if tagged else {})
        self.lean.append(lean)
        self.export.append(exported(lean, None if is_lost else id_, late))

    def _network(self) -> None:
        ec2 = self.cloud.client("ec2")

        def tagged(type_: str, kind: str, name: str) -> Any:
            return {"TagSpecifications": [{"ResourceType": type_, "Tags": tag_list(kind, name)}]}

        ec2.create_vpc(CidrBlock="10.4.0.0/16", **tagged("vpc", "ec2.VPC", "another"))
        vpc = ec2.create_vpc(CidrBlock="10.4.0.0/16", **tagged("vpc", "ec2.VPC", "main"))["Vpc"][
            "VpcId"
        ]
        late = {
            "enableDnsSupport": True,
            "instanceTenancy": "default",
            "ipv6CidrBlock": "",
            "ipv6NetmaskLength": 0,
        }
        self._add("ec2.VPC", "main", vpc, {"cidrBlock": "10.4.0.0/16"}, late)
        in_vpc, resolved = {"vpcIdRef": {"name": "main"}}, {"vpcId": vpc}

        subnet = ec2.create_subnet(
            VpcId=vpc, CidrBlock="10.4.1.0/24", **tagged("subnet", "ec2.Subnet", "a")
        )["Subnet"]
        late = {"availabilityZone": subnet["AvailabilityZone"], "outpostArn": ""}
        self._add(
            "ec2.Subnet",
            "a",
            subnet["SubnetId"],
            in_vpc | {"cidrBlock": "10.4.1.0/24"},
            resolved | late,
        )

        reply = ec2.create_internet_gateway(
            **tagged("internet-gateway", "ec2.InternetGateway", "out")
        )
        gateway = reply["InternetGateway"]["InternetGatewayId"]
        ec2.attach_internet_gateway(InternetGatewayId=gateway, VpcId=vpc)
        self._add("ec2.InternetGateway", "out", gateway, in_vpc, resolved)

        reply = ec2.create_route_table(
            VpcId=vpc, **tagged("route-table", "ec2.RouteTable", "public")
        )
        table = reply["RouteTable"]["RouteTableId"]
        self._add("ec2.RouteTable", "public", table, in_vpc, resolved)
        in_table = {"routeTableIdRef": {"name": "public"}}
        ec2.create_route(RouteTableId=table, DestinationCidrBlock="0.0.0.0/0", GatewayId=gateway)
        fields = in_table | {"destinationCidrBlock": "0.0.0.0/0", "gatewayIdRef": {"name": "out"}}
        late = {"routeTableId": table, "gatewayId": gateway}
        self._add("ec2.Route", "all", f"r-{table}1080289494", fields, late, tagged=False)
        link = ec2.associate_route_table(RouteTableId=table, SubnetId=subnet["SubnetId"])[
            "AssociationId"
        ]
        fields = in_table | {"subnetIdRef": {"name": "a"}}
        self._add(
            "ec2.RouteTableAssociation", "a", link, fields, {"routeTableId": table}, tagged=False
        )

        name = f"terraform-{MADE_UP}"
        group = ec2.create_security_group(
            VpcId=vpc,
            GroupName=name,
            Description="Managed by Terraform",
            **tagged("security-group", "ec2.SecurityGroup", "web"),
        )["GroupId"]
        late = {"name": name, "description": "Managed by Terraform", "revokeRulesOnDelete": False}
        self._add("ec2.SecurityGroup", "web", group, in_vpc, resolved | late)
        ec2.authorize_security_group_ingress(
            GroupId=group, IpProtocol="tcp", FromPort=443, ToPort=443, CidrIp="10.0.0.0/8"
        )
        fields = {
            "securityGroupIdRef": {"name": "web"},
            "type": "ingress",
            "protocol": "tcp",
            "fromPort": 443,
            "toPort": 443,
            "cidrBlocks": ["10.0.0.0/8"],
        }
        late = {"securityGroupId": group, "self": False, "ipv6CidrBlocks": [], "description": ""}
        self._add("ec2.SecurityGroupRule", "https", "sgrule-2846152370", fields, late, tagged=False)

        address = ec2.allocate_address(Domain="vpc", **tagged("elastic-ip", "ec2.EIP", "nat"))[
            "AllocationId"
        ]
        self._add(
            "ec2.EIP", "nat", address, {"domain": "vpc"}, {"instance": "", "networkInterface": ""}
        )

    def _identity(self) -> None:
        iam = self.cloud.client("iam")
        role = iam.create_role(
            RoleName="app", AssumeRolePolicyDocument=TRUST, Tags=tag_list("iam.Role", "app")
        )
        self.role = role["Role"]["Arn"]
        reply = iam.create_policy(
            PolicyName="read", PolicyDocument=READ, Tags=tag_list("iam.Policy", "read")
        )
        policy = reply["Policy"]["Arn"]
        iam.attach_role_policy(RoleName="app", PolicyArn=policy)
        late = {
            "maxSessionDuration": 3600,
            "path": "/",
            "description": "",
            "inlinePolicy": [{}],
            "managedPolicyArns": [policy],
            "forceDetachPolicies": False,
        }
        self._add("iam.Role", "app", "app", {"assumeRolePolicy": TRUST}, late)
        self._add("iam.Policy", "read", "read", {"policy": READ}, {"path": "/"})
        fields = {"roleRef": {"name": "app"}, "policyArnRef": {"name": "read"}}
        late = {"role": "app", "policyArn": policy}
        self._add("iam.RolePolicyAttachment", "read", f"app-{MADE_UP}", fields, late, tagged=False)

    def _data(self) -> None:
        s3, code = self.cloud.client("s3"), io.BytesIO()
        s3.create_bucket(Bucket="shop-code")
        s3.put_bucket_tagging(
            Bucket="shop-code", Tagging={"TagSet": tag_list("s3.Bucket", "shop-code")}
        )
        self._add(
            "s3.Bucket",
            "shop-code",
            "shop-code",
            {},
            {"objectLockEnabled": False, "forceDestroy": False},
        )
        s3.put_bucket_versioning(Bucket="shop-code", VersioningConfiguration={"Status": "Enabled"})
        fields = {
            "bucketRef": {"name": "shop-code"},
            "versioningConfiguration": [{"status": "Enabled"}],
        }
        late = {"bucket": "shop-code", "expectedBucketOwner": ""}
        self._add("s3.BucketVersioning", "shop-code", "shop-code", fields, late, tagged=False)

        with zipfile.ZipFile(code, "w") as archive:
            archive.writestr("index.py", "")
        s3.put_object(Bucket="shop-code", Key="app.zip", Body=code.getvalue())
        self.cloud.client("lambda").create_function(
            FunctionName="app",
            Role=self.role,
            Runtime="python3.12",
            Handler="index.run",
            Code={"S3Bucket": "shop-code", "S3Key": "app.zip"},
            Tags=tags("lambda.Function", "app"),
        )
        fields = {
            "roleRef": {"name": "app"},
            "runtime": "python3.12",
            "handler": "index.run",
            "s3Bucket": "shop-code",
            "s3Key": "app.zip",
        }
        late = {
            "architectures": ["x86_64"],
            "ephemeralStorage": [{"size": 512}],
            "memorySize": 128,
            "packageType": "Zip",
            "reservedConcurrentExecutions": -1,
            "timeout": 3,
            "tracingConfig": [{"mode": "PassThrough"}],
        }
        self._add("lambda.Function", "app", "app", fields, late)

        url = self.cloud.client("sqs").create_queue(
            QueueName="jobs", tags=tags("sqs.Queue", "jobs")
        )["QueueUrl"]
        late = {
            "kmsDataKeyReusePeriodSeconds": 300,
            "messageRetentionSeconds": 345600,
            "visibilityTimeoutSeconds": 30,
            "policy": "",
        }
        self._add("sqs.Queue", "jobs", url, {"name": "jobs"}, late)

        key = self.cloud.client("kms").create_key(
            KeyUsage="ENCRYPT_DECRYPT", Tags=tag_list("kms.Key", "data", "Tag")
        )["KeyMetadata"]["KeyId"]
        late = {
            "customerMasterKeySpec": "SYMMETRIC_DEFAULT",
            "isEnabled": True,
            "keyUsage": "ENCRYPT_DECRYPT",
        }
        self._add("kms.Key", "data", key, {"deletionWindowInDays": 7}, late)

        route53 = self.cloud.client("route53")
        zones = [
            route53.create_hosted_zone(Name="shop.example", CallerReference=str(n))
            for n in range(2)
        ]
        zone = zones[1]["HostedZone"]["Id"].rpartition("/")[2]
        route53.change_tags_for_resource(
            ResourceType="hostedzone", ResourceId=zone, AddTags=tag_list("route53.Zone", "shop")
        )
        self._add("route53.Zone", "shop", zone, {"name": "shop.example"}, {"comment": ""})

    def as_list(self) -> str:
        return json.dumps({"apiVersion": "v1", "kind": "List", "items": self.export}, indent=4)
