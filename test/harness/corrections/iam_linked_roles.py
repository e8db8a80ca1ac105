"""Service-linked roles as IAM has them."""

from harness.corrections.chain import Moto, corrects
from harness.proxy.calls import Call
from harness.proxy.replies import Reply, error


@corrects("CreateServiceLinkedRole")
def a_second_linked_role_is_invalid_input(call: Call, moto: Moto) -> Reply:
    reply = moto.send(call)
    if b"EntityAlreadyExists" in reply.body:
        return error(call, "InvalidInput", "Service role name has been taken in this account.")
    return reply
