"""What a proxy stands in, and what its pool and its target name."""


def make_proxy(aws, region, name):
    subnets = aws.client("ec2", region).describe_subnets()["Subnets"][:2]
    aws.client("rds", region).create_db_proxy(
        DBProxyName=name,
        EngineFamily="POSTGRESQL",
        Auth=[{"AuthScheme": "SECRETS"}],
        RoleArn="arn:aws:iam::123456789012:role/proxy",
        VpcSubnetIds=[each["SubnetId"] for each in subnets],
    )


def provide(aws, google, document, kinds):
    fields = document["spec"]["forProvider"]
    if "dbProxyName" in fields and "Proxy" not in kinds:
        make_proxy(aws, fields["region"], fields["dbProxyName"])
    if "dbClusterIdentifier" in fields and "Cluster" not in kinds:
        aws.client("rds", fields["region"]).create_db_cluster(
            DBClusterIdentifier=fields["dbClusterIdentifier"],
            Engine="aurora-postgresql",
            MasterUsername="admin1",
            MasterUserPassword="first-secret",
        )
