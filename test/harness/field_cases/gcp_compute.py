"""Compute Engine's networking, and connections to services."""

from harness.field_cases.common import Variant
from harness.kind_cases.gcp_compute import (
    GLOBAL,
    REGIONAL,
    make,
    name_of,
    network,
    peering_range,
    subnetwork,
    with_ranges,
)

PARAMS = {"params": {"resourceManagerTags": {"tagKeys/1": "tagValues/2"}}}
ACCOUNT = "web@example.iam.gserviceaccount.com"
INTERNAL_RANGE = "networkconnectivity.googleapis.com/projects/p/locations/global/internalRanges/r"
PREFIXES = f"{REGIONAL}/publicDelegatedPrefixes/ours"


def address(gcp):
    return name_of(make(gcp, f"{REGIONAL}/addresses"))


def manual_nat(gcp, parents):
    subnet = name_of(subnetwork(gcp))
    sources = {
        "sourceIpRangesToNat": ["LIST_OF_SECONDARY_IP_RANGES"],
        "secondaryIpRangeNames": ["a"],
    }
    action = {"sourceNatActiveIps": [address(gcp)], "sourceNatDrainIps": [address(gcp)]}
    return {
        "natIpAllocateOption": "MANUAL_ONLY",
        "natIps": [address(gcp)],
        "drainNatIps": [address(gcp)],
        "sourceSubnetworkIpRangesToNat": "LIST_OF_SUBNETWORKS",
        "subnetwork": [{"name": subnet} | sources],
        "sourceSubnetworkIpRangesToNat64": "LIST_OF_IPV6_SUBNETWORKS",
        "nat64Subnetwork": [{"name": subnet}],
        "rules": [{"ruleNumber": 1, "match": "true", "description": "d", "action": action}],
        "enableEndpointIndependentMapping": True,
    }


def two_ranges(gcp, parents):
    own = with_ranges(gcp)
    own["reservedPeeringRanges"].append(peering_range(gcp, own["network"]))
    return own


VARIANTS = {
    "compute.Network": [
        Variant(
            PARAMS
            | {
                "description": "d",
                "networkProfile": f"{GLOBAL}/networkProfiles/rdma",
                "deleteDefaultRoutesOnCreate": True,
                "bgpBestPathSelectionMode": "STANDARD",
                "bgpAlwaysCompareMed": True,
                "bgpInterRegionCost": "ADD_COST_TO_MED",
                "enableUlaInternalIpv6": True,
                "internalIpv6Range": "fd20:1:2::/48",
            },
            edit={"deleteDefaultRoutesOnCreate": True},
        )
    ],
    "compute.Subnetwork": [
        Variant(
            PARAMS
            | {
                "description": "d",
                "stackType": "IPV4_IPV6",
                "ipv6AccessType": "EXTERNAL",
                "ipCollection": PREFIXES,
                "externalIpv6Prefix": "2001:db8::/64",
                "internalIpv6Prefix": "fd20:1:2::/64",
                "privateIpv6GoogleAccess": "ENABLE_OUTBOUND_VM_ACCESS_TO_GOOGLE",
                "reservedInternalRange": INTERNAL_RANGE,
                "resolveSubnetMask": "ARP_ALL_RANGES",
                "logConfig": {
                    "aggregationInterval": "INTERVAL_1_MIN",
                    "filterExpr": "false",
                    "metadata": "CUSTOM_METADATA",
                    "metadataFields": ["src_instance"],
                },
            },
            edit={"ipCidrRange": "10.1.0.0/20"},
            shows={"ipCidrRange": "10.1.0.0/20"},
        ),
        Variant({"purpose": "REGIONAL_MANAGED_PROXY", "role": "BACKUP"}, edit={"role": "ACTIVE"}),
    ],
    "compute.Firewall": [
        Variant(
            PARAMS
            | {
                "allow": None,
                "sourceRanges": None,
                "deny": [{"protocol": "all"}],
                "direction": "EGRESS",
                "destinationRanges": ["192.0.2.0/24"],
                "description": "d",
                "disabled": True,
                "logConfig": {"metadata": "EXCLUDE_ALL_METADATA"},
            }
        ),
        Variant({"sourceServiceAccounts": [ACCOUNT], "targetServiceAccounts": [ACCOUNT]}),
        Variant({"sourceTags": ["proxy"], "enableLogging": True}),
    ],
    "compute.Address": [
        Variant(
            lambda gcp, _: {
                "addressType": "INTERNAL",
                "address": "10.8.0.9",
                "purpose": "GCE_ENDPOINT",
                "subnetwork": name_of(subnetwork(gcp)),
            }
        ),
        Variant(
            lambda gcp, _: {
                "network": network(gcp),
                "ipVersion": "IPV6",
                "ipv6EndpointType": "VM",
                "ipCollection": PREFIXES,
                "networkTier": "STANDARD",
                "prefixLength": 96,
            }
        ),
    ],
    "compute.GlobalAddress": [
        Variant(
            lambda gcp, _: {
                "addressType": "INTERNAL",
                "address": "10.9.0.0",
                "ipVersion": "IPV4",
                "purpose": "VPC_PEERING",
                "prefixLength": 16,
                "network": network(gcp),
            }
        )
    ],
    "compute.Router": [
        Variant(
            PARAMS
            | {
                "encryptedInterconnectRouter": True,
                "md5AuthenticationKeys": {"name": "peer", "key": "shared-secret"},
                "bgp": {
                    "asn": 64514,
                    "advertiseMode": "CUSTOM",
                    "advertisedGroups": ["ALL_SUBNETS"],
                    "advertisedIpRanges": [{"range": "192.0.2.0/24", "description": "d"}],
                    "identifierRange": "169.254.8.8/29",
                    "keepaliveInterval": 30,
                },
            }
        )
    ],
    "compute.RouterNAT": [
        Variant(manual_nat),
        Variant(
            lambda gcp, _: {"natIpAllocateOption": "MANUAL_ONLY", "initialNatIps": [address(gcp)]}
        ),
        Variant(
            {
                "type": "PUBLIC",
                "endpointTypes": ["ENDPOINT_TYPE_SWG"],
                "autoNetworkTier": "STANDARD",
                "enableDynamicPortAllocation": True,
                "minPortsPerVm": 32,
                "maxPortsPerVm": 1024,
                "icmpIdleTimeoutSec": 31,
                "tcpEstablishedIdleTimeoutSec": 600,
                "tcpTimeWaitTimeoutSec": 60,
                "tcpTransitoryIdleTimeoutSec": 32,
            }
        ),
    ],
    "servicenetworking.Connection": [Variant(two_ranges)],
}
UNSENT = {
    "compute.Network": "deleteBgpAlwaysCompareMed",
    "compute.Subnetwork": "sendSecondaryIpRangeIfEmpty",
    "compute.Firewall": "enableLogging",
    "servicenetworking.Connection": "deletionPolicy updateOnCreationFail",
}
