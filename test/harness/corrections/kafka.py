"""A stand-in for Amazon MSK, from its API reference. moto can't update a cluster."""

import random
import uuid
from typing import Any

from harness.cloud import ACCOUNT
from harness.corrections.chain import Moto, corrects
from harness.proxy.calls import Call
from harness.proxy.replies import Reply
from harness.stand_in import Json, RefusedError, answer

OFF = {"Enabled": False}
NO_AUTHENTICATION = {"Sasl": {"Iam": OFF, "Scram": OFF}, "Tls": OFF}
DEFAULTS = {
    "BrokerNodeGroupInfo": {
        "BrokerAZDistribution": "DEFAULT",
        "StorageInfo": {"EbsStorageInfo": {"VolumeSize": 1000}},
        "ConnectivityInfo": {
            "NetworkType": "IPV4",
            "PublicAccess": {"Type": "DISABLED"},
            "VpcConnectivity": {"ClientAuthentication": NO_AUTHENTICATION},
        },
    },
    "EncryptionInfo": {
        "EncryptionAtRest": {"DataVolumeKMSKeyId": f"arn:aws:kms:us-east-1:{ACCOUNT}:key/msk"},
        "EncryptionInTransit": {"ClientBroker": "TLS", "InCluster": True},
    },
    "EnhancedMonitoring": "DEFAULT",
    "OpenMonitoring": {
        "Prometheus": {name: {"EnabledInBroker": False} for name in ("JmxExporter", "NodeExporter")}
    },
    "StorageMode": "LOCAL",
    "State": "ACTIVE",
}


def merged(base: Any, top: Any) -> Any:
    if not (isinstance(base, dict) and isinstance(top, dict)):
        return top
    return base | {name: merged(base.get(name), value) for name, value in top.items()}


def insist(condition: Any, message: str) -> None:
    if not condition:
        raise RefusedError("BadRequestException", message)


def software(given: Json) -> Json:
    names = {"Arn": "ConfigurationArn", "Revision": "ConfigurationRevision"}
    return {names[name]: value for name, value in given.get("ConfigurationInfo", {}).items()}


class Region:
    """Each public method is one of the API's calls."""

    def __init__(self, region: str) -> None:
        self._prefix = f"arn:aws:kafka:{region}:{ACCOUNT}"
        self._clusters: dict[str, Json] = {}
        self._chance = random.Random(0)

    def _get(self, given: Json) -> Json:
        arn = given.get("ClusterArn") or given["ResourceArn"]
        if arn not in self._clusters:
            raise RefusedError("NotFoundException", "The requested resource doesn't exist.", 404)
        return self._clusters[arn]

    def create_cluster(self, given: Json) -> Json:
        name, brokers = given["ClusterName"], given["BrokerNodeGroupInfo"]
        if name in [each["ClusterName"] for each in self._clusters.values()]:
            raise RefusedError("ConflictException", "A cluster with this name already exists.", 409)
        insist(given["NumberOfBrokerNodes"] % len(brokers["ClientSubnets"]) == 0, "Uneven zones.")
        closed = DEFAULTS["BrokerNodeGroupInfo"]["ConnectivityInfo"]
        asked = merged(closed, brokers.get("ConnectivityInfo", {})) | {"NetworkType": "IPV4"}
        insist(asked == closed, "When creating a cluster, access from outside must be off.")
        arn = f"{self._prefix}:cluster/{name}/{uuid.uuid4()}-2"
        own = {"ClusterArn": arn, "CurrentVersion": "K1", "Tags": given.get("Tags", {})}
        own["CurrentBrokerSoftwareInfo"] = {"KafkaVersion": given["KafkaVersion"]} | software(given)
        self._clusters[arn] = merged(DEFAULTS, given) | own
        return self._clusters[arn]

    def list_clusters(self, given: Json) -> Json:
        prefix, every = given.get("ClusterNameFilter", ""), self._clusters.values()
        return {"ClusterInfoList": [it for it in every if it["ClusterName"].startswith(prefix)]}

    def describe_cluster(self, given: Json) -> Json:
        return {"ClusterInfo": self._get(given)}

    def describe_cluster_v2(self, given: Json) -> Json:
        return {"ClusterInfo": self._get(given) | {"Provisioned": self._get(given)}}

    def get_bootstrap_brokers(self, given: Json) -> Json:
        cluster = self._get(given)
        count = cluster["NumberOfBrokerNodes"]
        some = self._chance.sample(range(1, count + 1), min(count, 3))
        hosts = [f"b-{n}.{cluster['ClusterName']}.kafka.example:9094" for n in some]
        return {"BootstrapBrokerStringTls": ",".join(hosts)}

    def delete_cluster(self, given: Json) -> Json:
        return self._clusters.pop(self._get(given)["ClusterArn"]) | {"State": "DELETING"}

    def list_tags_for_resource(self, given: Json) -> Json:
        return self._get(given)

    def tag_resource(self, given: Json) -> Json:
        self._get(given)["Tags"] |= given["Tags"]
        return {}

    def untag_resource(self, given: Json) -> Json:
        for key in given["TagKeys"]:
            self._get(given)["Tags"].pop(key, None)
        return {}

    def describe_cluster_operation(self, given: Json) -> Json:
        arn = given["ClusterOperationArn"]
        return {"ClusterOperationInfo": {"OperationArn": arn, "OperationState": "UPDATE_COMPLETE"}}

    def _update(self, given: Json, changes: Json, *whole: str) -> Json:
        """The members that `whole` names are taken from the request, and replace the old ones."""
        old = self._get(given)
        insist(given["CurrentVersion"] == old["CurrentVersion"], "Not the version of the cluster.")
        new = merged(old, changes) | {name: given[name] for name in whole if name in given}
        insist(new != old, "The request does not include any updates.")
        old |= new | {"CurrentVersion": f"K{int(old['CurrentVersion'][1:]) + 1}"}
        operation = f"{self._prefix}:cluster-operation/{old['ClusterName']}/{uuid.uuid4()}"
        return {"ClusterArn": old["ClusterArn"], "ClusterOperationArn": operation}

    def update_broker_count(self, given: Json) -> Json:
        return self._update(given, {"NumberOfBrokerNodes": given["TargetNumberOfBrokerNodes"]})

    def update_broker_type(self, given: Json) -> Json:
        brokers = {"InstanceType": given["TargetInstanceType"]}
        return self._update(given, {"BrokerNodeGroupInfo": brokers})

    def update_storage(self, given: Json) -> Json:
        old = self._get(given)["BrokerNodeGroupInfo"]["StorageInfo"]["EbsStorageInfo"]
        new = {"VolumeSize": given.get("VolumeSizeGB", old["VolumeSize"])}
        insist(new["VolumeSize"] >= old["VolumeSize"], "A volume can't shrink.")
        if "ProvisionedThroughput" in given:
            new["ProvisionedThroughput"] = given["ProvisionedThroughput"]
        changes = {"BrokerNodeGroupInfo": {"StorageInfo": {"EbsStorageInfo": new}}}
        return self._update(given, changes, "StorageMode")

    def update_broker_storage(self, given: Json) -> Json:
        return self.update_storage(given | given["TargetBrokerEBSVolumeInfo"][0])

    def update_connectivity(self, given: Json) -> Json:
        brokers = {"ConnectivityInfo": given["ConnectivityInfo"]}
        return self._update(given, {"BrokerNodeGroupInfo": brokers})

    def update_cluster_configuration(self, given: Json) -> Json:
        return self._update(given, {"CurrentBrokerSoftwareInfo": software(given)})

    def update_cluster_kafka_version(self, given: Json) -> Json:
        new = {"KafkaVersion": given["TargetKafkaVersion"]} | software(given)
        return self._update(given, {"CurrentBrokerSoftwareInfo": new})

    def update_monitoring(self, given: Json) -> Json:
        return self._update(given, {}, "EnhancedMonitoring", "OpenMonitoring", "LoggingInfo")

    def update_rebalancing(self, given: Json) -> Json:
        return self._update(given, {}, "Rebalancing")

    def update_security(self, given: Json) -> Json:
        encryption = given.get("EncryptionInfo", {})
        insist("EncryptionAtRest" not in encryption, "Encryption at rest can't be updated.")
        insist("InCluster" not in encryption.get("EncryptionInTransit", {}), "Nor can InCluster.")
        return self._update(given, {"EncryptionInfo": encryption}, "ClientAuthentication")


@corrects("*")
def the_stand_in_answers(call: Call, moto: Moto) -> Reply:
    return answer(call, moto.memory.setdefault(call.region, Region(call.region)))
