"""The variants of the kinds that hold data."""

from harness.cloud import ACCOUNT
from harness.field_cases.common import KEY, ROLE, Variant, arn, client
from harness.field_cases.rds import COPIES
from harness.kind_cases.rds import in_two_zones
from harness.tasks import REGION


def in_network(tasks, _):
    rds = client(tasks, "rds")
    rds.create_db_parameter_group(
        DBParameterGroupName="tuned", DBParameterGroupFamily="mysql8.0", Description="d"
    )
    rds.create_option_group(
        OptionGroupName="audited",
        EngineName="mysql",
        MajorEngineVersion="8.0",
        OptionGroupDescription="d",
    )
    return {
        "dbSubnetGroupName": tasks.make("rds.SubnetGroup", _name="own", **in_two_zones(tasks)).id,
        "vpcSecurityGroupIds": [tasks.make("ec2.SecurityGroup", name="db").id],
        "engine": "mysql",
        "parameterGroupName": "tuned",
        "optionGroupName": "audited",
        "publiclyAccessible": True,
        "networkType": "DUAL",
        "port": 6543,
    }


DATABASE = {
    "availabilityZone": f"{REGION}c",
    "backupTarget": "outposts",
    "characterSetName": "WE8ISO8859P1",
    "ncharCharacterSetName": "AL16UTF16",
    "customIamInstanceProfile": "AWSRDSCustomProfile",
    "timezone": "Europe/Oslo",
    "storageEncrypted": True,
    "kmsKeyId": KEY,
    "engineVersion": "16.3",
    "engineLifecycleSupport": "open-source-rds-extended-support-disabled",
    "allocatedStorage": 400,
    "maxAllocatedStorage": 500,
    "storageType": "gp3",
    "iops": 12000,
    "storageThroughput": 600,
    "dedicatedLogVolume": True,
    "autoMinorVersionUpgrade": False,
    "backupWindow": "01:00-02:00",
    "maintenanceWindow": "tue:04:00-tue:05:00",
    "caCertIdentifier": "rds-ca-ecc384-g1",
    "copyTagsToSnapshot": True,
    "customerOwnedIpEnabled": True,
    "databaseInsightsMode": "advanced",
    "domain": "d-0a1b2c3d4e",
    "domainIamRoleName": "directory",
    "enabledCloudwatchLogsExports": ["upgrade"],
    "iamDatabaseAuthenticationEnabled": True,
    "licenseModel": "bring-your-own-license",
    "monitoringInterval": 30,
    "monitoringRoleArn": ROLE,
    "performanceInsightsEnabled": True,
    "performanceInsightsKmsKeyId": KEY + "-insights",
    "performanceInsightsRetentionPeriod": 465,
    "skipFinalSnapshot": False,
    "finalSnapshotIdentifier": "last-words",
    "deleteAutomatedBackups": False,
}
OWN_DIRECTORY = {
    "domainAuthSecretArn": arn("secretsmanager", "secret:join"),
    "domainDnsIps": ["10.0.0.53", "10.0.1.53"],
    "domainFqdn": "corp.example.org",
    "domainOu": "OU=db",
}


def locked_bucket(tasks):
    name = f"locked-{next(tasks.serials)}"
    return tasks.make("s3.Bucket", _name=name, objectLockEnabled=True).id


HEADERS = {
    "contentDisposition": "attachment",
    "contentEncoding": "identity",
    "contentLanguage": "nb-NO",
    "websiteRedirect": "/moved",
    "serverSideEncryption": "aws:kms",
    "kmsKeyId": KEY,
    "bucketKeyEnabled": True,
    "acl": "public-read",
}
OBJECT = [
    Variant(HEADERS, shows={"SSEKMSKeyId": KEY}),
    Variant(
        lambda tasks, _: {
            "bucket": locked_bucket(tasks),
            "objectLockLegalHoldStatus": "ON",
            "objectLockMode": "GOVERNANCE",
            "objectLockRetainUntilDate": "2040-01-01T00:00:00Z",
            "forceDestroy": True,
        }
    ),
]
OWNED = [Variant({"expectedBucketOwner": ACCOUNT})]

VARIANTS = {
    "rds.Instance": [
        Variant(DATABASE),
        Variant(in_network),
        Variant(
            lambda tasks, _: {
                "passwordSecretRef": None,
                "manageMasterUserPassword": True,
                "masterUserSecretKmsKeyId": tasks.make("kms.Key").fields["arn"],
            }
        ),
        Variant(OWN_DIRECTORY),
        Variant({"dbName": None, "name": "ledger"}),
        Variant(
            {"engineVersion": "16.3", "allowMajorVersionUpgrade": True},
            edit={"engineVersion": "17.1"},
        ),
        *COPIES,
    ],
    "s3.Bucket": [
        Variant(
            {"objectLockEnabled": True, "bucketNamespace": "global", "forceDestroy": True},
            use=lambda it: it.tasks.make("s3.Object", bucket=it.id, key="left", content="behind"),
        )
    ],
    "s3.Object": OBJECT,
    "s3.BucketObject": OBJECT,
    "s3.BucketLifecycleConfiguration": OWNED,
    "s3.BucketServerSideEncryptionConfiguration": OWNED,
    "s3.BucketVersioning": OWNED,
    "s3.BucketPublicAccessBlock": [Variant({"skipDestroy": True})],
    "ecr.Repository": [
        Variant(
            {
                "imageTagMutability": "IMMUTABLE_WITH_EXCLUSION",
                "imageTagMutabilityExclusionFilter": [{"filter": "dev*", "filterType": "WILDCARD"}],
                "forceDelete": True,
            }
        )
    ],
    "secretsmanager.Secret": [
        Variant({"forceOverwriteReplicaSecret": True, "recoveryWindowInDays": 11})
    ],
    "secretsmanager.SecretVersion": [
        Variant(
            {"secretStringSecretRef": None, "secretBinarySecretRef": "AP8="},
            shows={"SecretBinary": b"\0\xff"},
        )
    ],
    "ssm.Parameter": [Variant({"valueSecretRef": None, "insecureValue": "in the open"})],
}

FORGOTTEN = {
    "rds.Instance": """
        backupTarget customIamInstanceProfile customerOwnedIpEnabled ncharCharacterSetName
        performanceInsightsEnabled timezone
    """,
}
