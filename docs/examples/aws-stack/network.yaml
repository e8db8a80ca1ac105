# A VPC in two zones. The private subnets reach the internet through one NAT gateway.
apiVersion: ec2.aws.upbound.io/v1beta1
kind: VPC
metadata: {name: shop}
spec:
  forProvider:
    region: eu-north-1
    cidrBlock: 10.20.0.0/16
    enableDnsHostnames: true
---
apiVersion: ec2.aws.upbound.io/v1beta1
kind: InternetGateway
metadata: {name: shop}
spec:
  forProvider:
    region: eu-north-1
    vpcIdRef: {name: shop}
---
apiVersion: ec2.aws.upbound.io/v1beta1
kind: RouteTable
metadata: {name: shop-public}
spec:
  forProvider:
    region: eu-north-1
    vpcIdRef: {name: shop}
---
apiVersion: ec2.aws.upbound.io/v1beta1
kind: Subnet
metadata: {name: shop-public-a, labels: {tier: public}}
spec:
  forProvider:
    region: eu-north-1
    vpcIdRef: {name: shop}
    availabilityZone: eu-north-1a
    cidrBlock: 10.20.0.0/20
---
apiVersion: ec2.aws.upbound.io/v1beta1
kind: RouteTableAssociation
metadata: {name: shop-public-a}
spec:
  forProvider:
    region: eu-north-1
    subnetIdRef: {name: shop-public-a}
    routeTableIdRef: {name: shop-public}
---
apiVersion: ec2.aws.upbound.io/v1beta1
kind: Subnet
metadata: {name: shop-public-b, labels: {tier: public}}
spec:
  forProvider:
    region: eu-north-1
    vpcIdRef: {name: shop}
    availabilityZone: eu-north-1b
    cidrBlock: 10.20.16.0/20
---
apiVersion: ec2.aws.upbound.io/v1beta1
kind: RouteTableAssociation
metadata: {name: shop-public-b}
spec:
  forProvider:
    region: eu-north-1
    subnetIdRef: {name: shop-public-b}
    routeTableIdRef: {name: shop-public}
---
apiVersion: ec2.aws.upbound.io/v1beta1
kind: RouteTable
metadata: {name: shop-private}
spec:
  forProvider:
    region: eu-north-1
    vpcIdRef: {name: shop}
---
apiVersion: ec2.aws.upbound.io/v1beta1
kind: Subnet
metadata: {name: shop-private-a, labels: {tier: private}}
spec:
  forProvider:
    region: eu-north-1
    vpcIdRef: {name: shop}
    availabilityZone: eu-north-1a
    cidrBlock: 10.20.32.0/20
---
apiVersion: ec2.aws.upbound.io/v1beta1
kind: RouteTableAssociation
metadata: {name: shop-private-a}
spec:
  forProvider:
    region: eu-north-1
    subnetIdRef: {name: shop-private-a}
    routeTableIdRef: {name: shop-private}
---
apiVersion: ec2.aws.upbound.io/v1beta1
kind: Subnet
metadata: {name: shop-private-b, labels: {tier: private}}
spec:
  forProvider:
    region: eu-north-1
    vpcIdRef: {name: shop}
    availabilityZone: eu-north-1b
    cidrBlock: 10.20.48.0/20
---
apiVersion: ec2.aws.upbound.io/v1beta1
kind: RouteTableAssociation
metadata: {name: shop-private-b}
spec:
  forProvider:
    region: eu-north-1
    subnetIdRef: {name: shop-private-b}
    routeTableIdRef: {name: shop-private}
---
apiVersion: ec2.aws.upbound.io/v1beta1
kind: EIP
metadata: {name: shop-nat}
spec:
  forProvider:
    region: eu-north-1
    domain: vpc
---
apiVersion: ec2.aws.upbound.io/v1beta1
kind: NATGateway
metadata: {name: shop}
spec:
  forProvider:
    region: eu-north-1
    allocationIdRef: {name: shop-nat}
    subnetIdRef: {name: shop-public-a}
---
apiVersion: ec2.aws.upbound.io/v1beta1
kind: Route
metadata: {name: shop-public}
spec:
  forProvider:
    region: eu-north-1
    routeTableIdRef: {name: shop-public}
    destinationCidrBlock: 0.0.0.0/0
    gatewayIdRef: {name: shop}
---
apiVersion: ec2.aws.upbound.io/v1beta1
kind: Route
metadata: {name: shop-private}
spec:
  forProvider:
    region: eu-north-1
    routeTableIdRef: {name: shop-private}
    destinationCidrBlock: 0.0.0.0/0
    natGatewayIdRef: {name: shop}
