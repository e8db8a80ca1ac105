permissions:
  - {calls: ["Create*", "Restore*"], also: [rds:AddTagsToResource]}
  - {calls: ["Create*", "Restore*"], also: [iam:CreateServiceLinkedRole], to: [rds.amazonaws.com]}
  - calls: &databases ["CreateDBInstance*", CreateDBCluster, "Restore*"]
    for: [monitoringRoleArn, domainIamRoleName, customIamInstanceProfile, ingestionRole]
    also: [iam:PassRole]
    to: [rds.amazonaws.com, monitoring.rds.amazonaws.com]
  - {calls: *databases, for: [kmsKeyId, "*KmsKeyId"], also: [kms:CreateGrant, kms:Decrypt, kms:DescribeKey, kms:GenerateDataKey]}
  - calls: *databases
    for: [manageMasterUserPassword]
    also: [kms:DescribeKey, secretsmanager:CreateSecret, secretsmanager:RotateSecret, secretsmanager:TagResource]
  - {calls: [DeleteDBInstance], for: [finalSnapshotIdentifier], also: [rds:CreateDBSnapshot]}
  - {calls: [DeleteDBCluster], for: [finalSnapshotIdentifier], also: [rds:CreateDBClusterSnapshot]}
  - {calls: [CreateDBCluster, "RestoreDBCluster*"], for: [dbClusterInstanceClass], also: [rds:CreateDBInstance]}
  - {calls: [DeleteDBCluster], for: [dbClusterInstanceClass], also: [rds:DeleteDBInstance]}
  - {calls: [ModifyDBCluster], for: [dbClusterInstanceClass, dbInstanceParameterGroupName], also: [rds:ModifyDBInstance]}
  - {calls: [CreateDBProxy, ModifyDBProxy], also: [iam:PassRole], to: [rds.amazonaws.com]}
  - {calls: [ModifyOptionGroup], for: [optionSettings], also: [iam:PassRole], to: [rds.amazonaws.com]}

calls:
  tags: {read: TagList, keys: TagKeys, set: AddTagsToResource, remove: RemoveTagsFromResource}

errors:
  - {codes: [AuthorizationNotFound], is: denied}
  - {codes: [InvalidDB*State, InvalidDB*StateFault, InvalidGlobalClusterStateFault, InvalidOptionGroupStateFault, InvalidResourceStateFault], is: not yet}
  - codes: [InvalidParameterValue]
    saying: IAM role ARN value is invalid
    is: not yet
    advice: &role if this lasts, check the role, its trust policy and its permissions
  - {codes: [InvalidParameterValue], saying: ENHANCED_MONITORING, is: not yet, advice: *role}
  - {codes: [InvalidParameterValue], saying: S3_SNAPSHOT_INGESTION, is: not yet, advice: *role}
  - {codes: [InvalidParameterValue], saying: S3 bucket cannot be, is: not yet, advice: "if this lasts, check the bucket and ingestionRole"}
  - {codes: [ValidationError], saying: couldn't fetch the role from instance profile, is: not yet, advice: *role}
  - codes: [InvalidParameterCombination]
    saying: previous storage change is being optimized
    is: not yet
    advice: refold will try again, though this can take hours
  - {codes: [InsufficientDBInstanceCapacity, InsufficientDBClusterCapacityFault], is: not yet, advice: "if this lasts, choose another instanceClass or zone"}
  - {codes: [DBSnapshotAlreadyExists, DBClusterSnapshotAlreadyExistsFault], is: invalid, advice: choose another finalSnapshotIdentifier}
  - {codes: [DBProxyTargetAlreadyRegisteredFault], is: conflict}
  # To any other call, these codes are about something that the object names, such as its source.
  - {codes: [DBInstanceNotFound], calls: [DescribeDBInstances, ModifyDBInstance, DeleteDBInstance, "*Tags*Resource"], is: absent}
  - {codes: [DBClusterNotFoundFault], calls: [DescribeDBClusters, ModifyDBCluster, DeleteDBCluster, "*Tags*Resource"], is: absent}
  - {codes: [DBSubnetGroupNotFoundFault], calls: ["*SubnetGroup*", "*Tags*Resource"], is: absent}
  - {codes: [DBParameterGroupNotFound], calls: ["*ParameterGroup*"], is: absent}
  - {codes: [OptionGroupNotFoundFault], calls: ["*OptionGroup*"], is: absent}
  - {codes: [DBProxyNotFoundFault, "DBProxyTarget*NotFoundFault"], calls: ["De*", ModifyDBProxy], is: absent}
