# Aurora PostgreSQL with a writer and a reader. refold generates the password.
apiVersion: ec2.aws.upbound.io/v1beta1
kind: SecurityGroup
metadata: {name: shop-database}
spec:
  forProvider:
    region: eu-north-1
    vpcIdRef: {name: shop}
    name: shop-database
    description: Aurora
---
apiVersion: ec2.aws.upbound.io/v1beta1
kind: SecurityGroupIngressRule
metadata: {name: shop-database}
spec:
  forProvider:
    region: eu-north-1
    securityGroupIdRef: {name: shop-database}
    ipProtocol: tcp
    fromPort: 5432
    toPort: 5432
    cidrIpv4: 10.20.32.0/19
---
apiVersion: rds.aws.upbound.io/v1beta1
kind: SubnetGroup
metadata: {name: shop}
spec:
  forProvider:
    region: eu-north-1
    subnetIdRefs: [{name: shop-private-a}, {name: shop-private-b}]
---
apiVersion: rds.aws.upbound.io/v1beta1
kind: ClusterParameterGroup
metadata: {name: shop}
spec:
  forProvider:
    region: eu-north-1
    family: aurora-postgresql16
    parameter:
      - {name: log_min_duration_statement, value: "1000"}
---
apiVersion: rds.aws.upbound.io/v1beta2
kind: Cluster
metadata: {name: shop}
spec:
  forProvider:
    region: eu-north-1
    engine: aurora-postgresql
    engineVersion: "16.4"
    databaseName: shop
    masterUsername: shop
    autoGeneratePassword: true
    masterPasswordSecretRef: {name: shop-database-password, namespace: default, key: password}
    dbSubnetGroupNameRef: {name: shop}
    dbClusterParameterGroupNameRef: {name: shop}
    vpcSecurityGroupIdRefs: [{name: shop-database}]
    storageEncrypted: true
    backupRetentionPeriod: 7
    skipFinalSnapshot: true # in production, give finalSnapshotIdentifier instead
  writeConnectionSecretToRef: {name: shop-database, namespace: default}
---
apiVersion: rds.aws.upbound.io/v1beta1
kind: ClusterInstance
metadata: {name: shop-1}
spec:
  forProvider:
    region: eu-north-1
    clusterIdentifierRef: {name: shop}
    engine: aurora-postgresql
    instanceClass: db.t4g.medium
---
apiVersion: rds.aws.upbound.io/v1beta1
kind: ClusterInstance
metadata: {name: shop-2}
spec:
  forProvider:
    region: eu-north-1
    clusterIdentifierRef: {name: shop}
    engine: aurora-postgresql
    instanceClass: db.t4g.medium
