"""Changes that an operator can make to a log's Kafka topics."""

from confluent_kafka import TopicPartition
from confluent_kafka.admin import (
    AdminClient,
    AlterConfigOpType,
    ConfigEntry,
    ConfigResource,
    NewPartitions,
)

from harness.waiting import wait_until


class Topics:
    """A new log's topics, as an operator sees them."""

    def __init__(self, broker):
        self.log = broker.fresh_log()
        self.prefix = self.log.rsplit("/", 1)[1]
        self.journal = f"{self.prefix}.events"
        self.admin = AdminClient({"bootstrap.servers": broker.address, "log_level": 0})

    def settings(self, topic):
        (answer,) = self.admin.describe_configs([ConfigResource("topic", topic)]).values()
        return {name: entry.value for name, entry in answer.result().items()}

    def set(self, name, value):
        entry = ConfigEntry(name, value, incremental_operation=AlterConfigOpType.SET)
        change = ConfigResource("topic", self.journal, incremental_configs=[entry])
        finish(self.admin.incremental_alter_configs([change]))

    def delete(self, name="events"):
        topic = f"{self.prefix}.{name}"
        finish(self.admin.delete_topics([topic]))
        wait_until(lambda: topic not in self.admin.list_topics().topics, "the deletion")

    def widen(self, name="events"):
        finish(self.admin.create_partitions([NewPartitions(f"{self.prefix}.{name}", 3)]))

    def behead(self):
        finish(self.admin.delete_records([TopicPartition(self.journal, 1, 1)]))


def finish(futures):
    for future in futures.values():
        future.result()
