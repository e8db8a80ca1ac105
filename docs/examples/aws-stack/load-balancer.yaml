# A public load balancer. The cluster registers its pods in the target group.
apiVersion: ec2.aws.upbound.io/v1beta1
kind: SecurityGroup
metadata: {name: shop-web}
spec:
  forProvider:
    region: eu-north-1
    vpcIdRef: {name: shop}
    name: shop-web
    description: The load balancer
---
apiVersion: ec2.aws.upbound.io/v1beta1
kind: SecurityGroupIngressRule
metadata: {name: shop-web}
spec:
  forProvider:
    region: eu-north-1
    securityGroupIdRef: {name: shop-web}
    ipProtocol: tcp
    fromPort: 80
    toPort: 80
    cidrIpv4: 0.0.0.0/0
---
apiVersion: ec2.aws.upbound.io/v1beta1
kind: SecurityGroupEgressRule
metadata: {name: shop-web}
spec:
  forProvider:
    region: eu-north-1
    securityGroupIdRef: {name: shop-web}
    ipProtocol: tcp
    fromPort: 8080
    toPort: 8080
    cidrIpv4: 10.20.0.0/16
---
apiVersion: elbv2.aws.upbound.io/v1beta2
kind: LB
metadata: {name: shop}
spec:
  forProvider:
    region: eu-north-1
    name: shop
    loadBalancerType: application
    subnetRefs: [{name: shop-public-a}, {name: shop-public-b}]
    securityGroupRefs: [{name: shop-web}]
    dropInvalidHeaderFields: true
---
apiVersion: elbv2.aws.upbound.io/v1beta2
kind: LBTargetGroup
metadata: {name: shop}
spec:
  forProvider:
    region: eu-north-1
    name: shop
    vpcIdRef: {name: shop}
    targetType: ip
    protocol: HTTP
    port: 8080
    healthCheck: {path: /healthz}
---
apiVersion: elbv2.aws.upbound.io/v1beta2
kind: LBListener
metadata: {name: shop}
spec:
  forProvider:
    region: eu-north-1
    loadBalancerArnRef: {name: shop}
    protocol: HTTP
    port: 80
    defaultAction:
      - {type: forward, targetGroupArnRef: {name: shop}}
