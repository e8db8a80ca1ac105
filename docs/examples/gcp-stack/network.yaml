# A VPC network with NAT, and a peered range for Cloud SQL.
apiVersion: compute.gcp.upbound.io/v1beta1
kind: Network
metadata: {name: shop}
spec:
  forProvider:
    autoCreateSubnetworks: false
---
apiVersion: compute.gcp.upbound.io/v1beta2
kind: Subnetwork
metadata: {name: shop}
spec:
  forProvider:
    region: europe-north1
    networkRef: {name: shop}
    ipCidrRange: 10.20.0.0/20
    privateIpGoogleAccess: true
    secondaryIpRange:
      - {rangeName: pods, ipCidrRange: 10.24.0.0/14}
      - {rangeName: services, ipCidrRange: 10.20.16.0/20}
---
apiVersion: compute.gcp.upbound.io/v1beta2
kind: Firewall
metadata: {name: shop-internal}
spec:
  forProvider:
    networkRef: {name: shop}
    sourceRanges: [10.20.0.0/20, 10.24.0.0/14]
    allow:
      - {protocol: tcp, ports: ["8080"]}
---
apiVersion: compute.gcp.upbound.io/v1beta2
kind: Router
metadata: {name: shop}
spec:
  forProvider:
    region: europe-north1
    networkRef: {name: shop}
---
apiVersion: compute.gcp.upbound.io/v1beta2
kind: RouterNAT
metadata: {name: shop}
spec:
  forProvider:
    region: europe-north1
    routerRef: {name: shop}
    natIpAllocateOption: AUTO_ONLY
    sourceSubnetworkIpRangesToNat: ALL_SUBNETWORKS_ALL_IP_RANGES
---
apiVersion: compute.gcp.upbound.io/v1beta1
kind: GlobalAddress
metadata: {name: shop-services}
spec:
  forProvider:
    networkRef: {name: shop}
    purpose: VPC_PEERING
    addressType: INTERNAL
    prefixLength: 20
---
apiVersion: servicenetworking.gcp.upbound.io/v1beta1
kind: Connection
metadata: {name: shop}
spec:
  forProvider:
    networkRef: {name: shop}
    service: servicenetworking.googleapis.com
    reservedPeeringRangesRefs: [{name: shop-services}]
