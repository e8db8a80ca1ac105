"""What the generic tests can't see of Kinesis's stream."""

from harness.checks import only
from harness.tasks import REGION


def test_a_consumer_keeps_a_stream_unless_its_deletion_is_enforced(tasks, cloud):
    stream = tasks.make("kinesis.Stream", _name="clicks", shardCount=1)
    kinesis = cloud.client("kinesis", REGION)
    kinesis.register_stream_consumer(StreamARN=stream.fields["id"], ConsumerName="billing")
    assert only(stream.attempt("users")["result"])["what"] == "the consumer billing"
    assert stream.attempt("delete")["outcome"] == "refused"
    stream.inputs["enforceConsumerDeletion"] = True
    assert stream.attempt("users")["result"] == []
    stream.do("delete")


def test_a_new_key_never_turns_the_encryption_off(tasks, proxy):
    stream = tasks.make(
        "kinesis.Stream", _name="clicks", shardCount=1, encryptionType="KMS", kmsKeyId="one"
    )
    proxy.calls.clear()
    stream.converge(kmsKeyId="two")
    assert only(proxy.writes).operation == "StartStreamEncryption"
