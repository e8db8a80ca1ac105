"""The cases of RDS's kinds."""

from harness.cloud import ACCOUNT
from harness.kind_cases.common import Case, corrected, in_vpc, nothing
from harness.tasks import REGION


def in_two_zones(tasks):
    vpc = in_vpc(tasks)
    subnets = [
        tasks.make("ec2.Subnet", cidrBlock=f"10.0.{n}.0/24", availabilityZone=REGION + zone, **vpc)
        for n, zone in enumerate("ab")
    ]
    return {"subnetIds": [each.id for each in subnets]}


def look_at_group(rds, it):
    [group] = rds.describe_db_subnet_groups(DBSubnetGroupName=it.id)["DBSubnetGroups"]
    tags = rds.list_tags_for_resource(ResourceName=group["DBSubnetGroupArn"])["TagList"]
    return [group | {"Tags": tags}]


def look_at_instance(rds, it):
    found = rds.describe_db_instances(DBInstanceIdentifier=it.inputs["identifier"])
    return [each | {"Tags": each["TagList"]} for each in found["DBInstances"]]


def aurora(name):
    return {
        "_name": name,
        "engine": "aurora-postgresql",
        "masterUsername": "admin1",
        "masterPasswordSecretRef": "first-secret",
        "skipFinalSnapshot": True,
        "applyImmediately": True,
    }


def in_cluster(tasks):
    return {"clusterIdentifier": tasks.make("rds.Cluster", **aurora(tasks.unused("parent"))).id}


def look_at_cluster(_, it):
    found = corrected(it).describe_db_clusters(DBClusterIdentifier=it.id)
    return [each | {"Tags": each["TagList"]} for each in found["DBClusters"]]


def look_at_member(_, it):
    found = corrected(it).describe_db_instances(DBInstanceIdentifier=it.id)
    return [each | {"Tags": each["TagList"]} for each in found["DBInstances"]]


def with_tags(rds, found, arn):
    tags = rds.list_tags_for_resource
    return [each | {"Tags": tags(ResourceName=each[arn])["TagList"]} for each in found]


def look_at_parameters(_, it):
    rds, of_cluster = corrected(it), "Cluster" in it.kind
    group, db = (
        ("DBClusterParameterGroup", "db_cluster") if of_cluster else ("DBParameterGroup", "db")
    )
    name = {f"{group}Name": it.id}
    found = getattr(rds, f"describe_{db}_parameter_groups")(**name)[f"{group}s"]
    listed = getattr(rds, f"describe_{db}_parameters")(**name, Source="user")["Parameters"]
    values = {each["ParameterName"]: each.get("ParameterValue") for each in listed}
    return [each | {"Values": values} for each in with_tags(rds, found, f"{group}Arn")]


def parameters(**values):
    return {"parameter": [{"name": name, "value": value} for name, value in values.items()]}


def parameter_group(family):
    return Case(
        nothing,
        lambda n: {"_name": f"tuned-{n}", "family": family} | parameters(work_mem="8192"),
        look_at_parameters,
        [
            ({}, {"Values": {"work_mem": "8192"}}),
            (parameters(work_mem="4096", jit="0"), {"Values": {"work_mem": "4096", "jit": "0"}}),
            (parameters(jit="1"), {"Values": {"jit": "1"}}),
        ],
    )


def look_at_options(_, it):
    rds = corrected(it)
    found = rds.describe_option_groups(OptionGroupName=it.id)["OptionGroupsList"]
    return [
        each | {"Names": sorted(option["OptionName"] for option in each["Options"])}
        for each in with_tags(rds, found, "OptionGroupArn")
    ]


def proxy_named(name):
    secret = f"arn:aws:secretsmanager:{REGION}:{ACCOUNT}:secret:login"
    return {
        "_name": name,
        "engineFamily": "POSTGRESQL",
        "roleArn": f"arn:aws:iam::{ACCOUNT}:role/proxy",
        "auth": [{"authScheme": "SECRETS", "iamAuth": "DISABLED", "secretArn": secret}],
    }


def proxy_subnets(tasks):
    return {"vpcSubnetIds": in_two_zones(tasks)["subnetIds"]}


def in_proxy(tasks):
    inputs = proxy_named(tasks.unused("front")) | proxy_subnets(tasks)
    return {"dbProxyName": tasks.make("rds.Proxy", **inputs).id}


def look_at_proxy(_, it):
    rds = corrected(it)
    return with_tags(rds, rds.describe_db_proxies(DBProxyName=it.id)["DBProxies"], "DBProxyArn")


def look_at_pool(_, it):
    """A pool with a new proxy's settings doesn't count."""
    groups = corrected(it).describe_db_proxy_target_groups(DBProxyName=it.inputs["dbProxyName"])
    pools = [each["ConnectionPoolConfig"] for each in groups["TargetGroups"]]
    return [each for each in pools if each["MaxConnectionsPercent"] != 100]


def look_at_target(rds, it):
    name = it.inputs.get("dbClusterIdentifier") or it.inputs["dbInstanceIdentifier"]
    targets = rds.describe_db_proxy_targets(DBProxyName=it.inputs["dbProxyName"])["Targets"]
    return [each for each in targets if each["RdsResourceId"] == name]


CASES = {
    "rds.Cluster": Case(
        nothing,
        lambda n: aurora(f"orders-{n}") | {"databaseName": "orders", "backupRetentionPeriod": 3},
        look_at_cluster,
        [
            ({}, {"MasterUsername": "admin1", "DatabaseName": "orders"}),
            (
                {"backupRetentionPeriod": 9, "deletionProtection": True},
                {"BackupRetentionPeriod": 9, "DeletionProtection": True},
            ),
            (
                {"deletionProtection": False, "enableHttpEndpoint": True},
                {"DeletionProtection": False, "HttpEndpointEnabled": True},
            ),
            ({"masterPasswordSecretRef": "second-secret"}, {}),
        ],
    ),
    "rds.ClusterInstance": Case(
        in_cluster,
        lambda n: (
            {"_name": f"server-{n}", "engine": "aurora-postgresql"}
            | {"instanceClass": "db.r6g.large", "applyImmediately": True}
        ),
        look_at_member,
        [
            ({}, {"PubliclyAccessible": False, "PromotionTier": 0}),
            ({"instanceClass": "db.serverless"}, {"DBInstanceClass": "db.serverless"}),
            ({"promotionTier": 2}, {"PromotionTier": 2}),
        ],
    ),
    "rds.ParameterGroup": parameter_group("postgres16"),
    "rds.ClusterParameterGroup": parameter_group("aurora-postgresql16"),
    "rds.OptionGroup": Case(
        nothing,
        lambda n: (
            {"_name": f"extras-{n}", "engineName": "sqlserver-ee", "majorEngineVersion": "15.00"}
            | {"option": [{"optionName": "SSIS"}]}
        ),
        look_at_options,
        [({"option": [{"optionName": "SSRS"}]}, {"Names": ["SSRS"]})],
    ),
    "rds.Proxy": Case(
        proxy_subnets,
        lambda n: proxy_named(f"pool-{n}") | {"idleClientTimeout": 900},
        look_at_proxy,
        [
            (
                {"requireTls": True, "idleClientTimeout": 600},
                {"RequireTLS": True, "IdleClientTimeout": 600},
            )
        ],
    ),
    "rds.ProxyDefaultTargetGroup": Case(
        in_proxy,
        lambda n: {"connectionPoolConfig": {"maxConnectionsPercent": 80}},
        look_at_pool,
        [
            (
                {"connectionPoolConfig": {"maxConnectionsPercent": 70, "initQuery": "SET x=1"}},
                {"MaxConnectionsPercent": 70, "InitQuery": "SET x=1"},
            )
        ],
    ),
    "rds.ProxyTarget": Case(
        lambda tasks: (
            in_proxy(tasks) | {"dbClusterIdentifier": in_cluster(tasks)["clusterIdentifier"]}
        ),
        lambda n: {"targetGroupName": "default"},
        look_at_target,
        [({}, {"Type": "TRACKED_CLUSTER"})],
    ),
    "rds.SubnetGroup": Case(
        in_two_zones,
        lambda n: {"_name": f"group-{n}"},
        look_at_group,
        [({"description": "data"}, {"DBSubnetGroupDescription": "data"})],
    ),
    "rds.Instance": Case(
        nothing,
        lambda n: (
            {"identifier": f"orders-{n}", "engine": "postgres", "instanceClass": "db.t3.micro"}
            | {"allocatedStorage": 20, "username": "admin1", "passwordSecretRef": "first-secret"}
            | {"skipFinalSnapshot": True, "applyImmediately": True, "dbName": "orders"}
        ),
        look_at_instance,
        [
            ({}, {"MasterUsername": "admin1", "DBName": "orders", "PubliclyAccessible": False}),
            ({"instanceClass": "db.t3.large"}, {"DBInstanceClass": "db.t3.large"}),
            ({"allocatedStorage": 30, "multiAz": True}, {"AllocatedStorage": 30, "MultiAZ": True}),
            ({"backupRetentionPeriod": 9}, {"BackupRetentionPeriod": 9}),
            ({"deletionProtection": True}, {"DeletionProtection": True}),
            ({"deletionProtection": False}, {"DeletionProtection": False}),
            ({"passwordSecretRef": "second-secret"}, {}),
        ],
    ),
}
