"""What EKS shows for the settings that a create left out."""

import base64
import json

from harness.corrections.chain import Moto, corrects
from harness.proxy.calls import Call
from harness.proxy.replies import Reply

CLUSTER = {
    "resourcesVpcConfig": {"endpointPublicAccess": True},
    "kubernetesNetworkConfig": {
        "serviceIpv4Cidr": "172.20.0.0/16",
        "elasticLoadBalancing": {"enabled": False},
    },
}


@corrects("DescribeCluster")
def a_cluster_has_defaults_within_its_blocks(call: Call, moto: Moto) -> Reply:
    """moto has them only for a block that is left out whole."""
    reply = moto.send(call)
    if reply.ok:
        cluster = json.loads(reply.body)["cluster"]
        cluster |= {name: block | (cluster.get(name) or {}) for name, block in CLUSTER.items()}
        reply.body = json.dumps({"cluster": cluster}).encode()
    return reply


@corrects("DescribeCluster")
def a_clusters_certificate_is_pem_in_base64(call: Call, moto: Moto) -> Reply:
    """moto has only random letters."""
    reply = moto.send(call)
    if reply.ok:
        output = json.loads(reply.body)
        authority = output["cluster"]["certificateAuthority"]
        pem = f"-----BEGIN CERTIFICATE-----\n{authority['data']}\n-----END CERTIFICATE-----\n"
        authority["data"] = base64.b64encode(pem.encode()).decode()
        reply.body = json.dumps(output).encode()
    return reply


@corrects("DescribeNodegroup")
def a_node_group_has_no_remote_access_unasked(call: Call, moto: Moto) -> Reply:
    """moto makes up a key pair."""
    reply = moto.send(call)
    if reply.ok:
        group = json.loads(reply.body)["nodegroup"]
        if group.get("remoteAccess") == {"ec2SshKey": "eksKeypair"}:
            del group["remoteAccess"]
        reply.body = json.dumps({"nodegroup": group}).encode()
    return reply
