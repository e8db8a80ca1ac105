Cluster:
  names: {_name: Name}
  differs:
    encryptionConfig: AssociateEncryptionConfig adds it to a cluster that has none.
NodeGroup:
  names: {_name: NodegroupName, nodeRoleArn: NodeRole, subnetIds: Subnets}
AccessPolicyAssociation: {type: null}
FargateProfile:
  names: {_name: FargateProfileName, selector: Selectors, subnetIds: Subnets}
