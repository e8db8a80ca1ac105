"""The case of Amazon MSK's cluster, which exists only in the corrections' stand-in."""

from harness.kind_cases.common import Case, corrected, nothing, tag_list

BROKERS = {
    "instanceType": "kafka.m5.large",
    "clientSubnets": ["subnet-0a1", "subnet-0b2"],
    "securityGroups": ["sg-0c3"],
}


def look_at_cluster(_, it):
    cluster = corrected(it).describe_cluster(ClusterArn=it.id)["ClusterInfo"]
    brokers = cluster["BrokerNodeGroupInfo"] | cluster["CurrentBrokerSoftwareInfo"]
    return [cluster | brokers | {"Tags": tag_list(cluster["Tags"])}]


CASES = {
    "kafka.Cluster": Case(
        nothing,
        lambda n: (
            {"clusterName": f"events-{n}", "kafkaVersion": "3.8.x", "numberOfBrokerNodes": 2}
            | {"brokerNodeGroupInfo": BROKERS}
        ),
        look_at_cluster,
        [
            (
                {"brokerNodeGroupInfo": BROKERS | {"instanceType": "kafka.m7g.large"}}
                | {"numberOfBrokerNodes": 6, "kafkaVersion": "3.9.x"},
                {
                    "InstanceType": "kafka.m7g.large",
                    "NumberOfBrokerNodes": 6,
                    "KafkaVersion": "3.9.x",
                },
            ),
            (
                {
                    "clientAuthentication": {"sasl": {"iam": True}},
                    "enhancedMonitoring": "PER_BROKER",
                },
                {"ClientAuthentication": {"Sasl": {"Iam": {"Enabled": True}}}},
            ),
        ],
        in_moto=False,
    )
}
