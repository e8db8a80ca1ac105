# Redis with a replica in the other zone.
apiVersion: ec2.aws.upbound.io/v1beta1
kind: SecurityGroup
metadata: {name: shop-cache}
spec:
  forProvider:
    region: eu-north-1
    vpcIdRef: {name: shop}
    name: shop-cache
    description: Redis
---
apiVersion: ec2.aws.upbound.io/v1beta1
kind: SecurityGroupIngressRule
metadata: {name: shop-cache}
spec:
  forProvider:
    region: eu-north-1
    securityGroupIdRef: {name: shop-cache}
    ipProtocol: tcp
    fromPort: 6379
    toPort: 6379
    cidrIpv4: 10.20.32.0/19
---
apiVersion: elasticache.aws.upbound.io/v1beta1
kind: SubnetGroup
metadata: {name: shop}
spec:
  forProvider:
    region: eu-north-1
    subnetIdRefs: [{name: shop-private-a}, {name: shop-private-b}]
---
apiVersion: elasticache.aws.upbound.io/v1beta2
kind: ReplicationGroup
metadata: {name: shop}
spec:
  forProvider:
    region: eu-north-1
    description: Sessions
    engine: redis
    nodeType: cache.t4g.small
    numCacheClusters: 2
    automaticFailoverEnabled: true
    transitEncryptionEnabled: true
    subnetGroupNameRef: {name: shop}
    securityGroupIdRefs: [{name: shop-cache}]
  writeConnectionSecretToRef: {name: shop-cache, namespace: default}
