"""EC2's transit gateways as AWS runs them."""

from harness.corrections.chain import Moto, corrects
from harness.proxy.calls import Call
from harness.proxy.ec2_shapes import editing_items, output_of, request_of, with_request
from harness.proxy.replies import Reply, error

GATEWAY, TABLE = "TransitGatewayId", "TransitGatewayRouteTableId"
ATTACHMENT = "TransitGatewayAttachmentId"


def _gateway(moto: Moto, name: str) -> dict:
    found = moto.client.describe_transit_gateways(TransitGatewayIds=[name])["TransitGateways"]
    return found[0] if found else {}


def _tables(moto: Moto) -> list[dict]:
    tables = moto.client.describe_transit_gateway_route_tables()["TransitGatewayRouteTables"]
    return [each for each in tables if each["State"] != "deleted"]


def _attachments(moto: Moto) -> list[dict]:
    return moto.client.describe_transit_gateway_attachments()["TransitGatewayAttachments"]


def _associated(moto: Moto, table: str) -> list[str]:
    found = moto.client.get_transit_gateway_route_table_associations(**{TABLE: table})
    return [each[ATTACHMENT] for each in found.get("Associations", [])]


def _table_of(moto: Moto, attachment: str) -> str | None:
    tables = (each[TABLE] for each in _tables(moto))
    return next((table for table in tables if attachment in _associated(moto, table)), None)


@corrects("ModifyTransitGateway", "DescribeTransitGateways")
def a_gateway_keeps_every_option(call: Call, moto: Moto) -> Reply:
    if call.mutating:
        request = request_of(call)
        options, kept = request.get("Options", {}), moto.memory.setdefault(request[GATEWAY], {})
        first = _gateway(moto, request[GATEWAY]).get("Options", {})
        blocks = kept.get("TransitGatewayCidrBlocks", first.get("TransitGatewayCidrBlocks", []))
        blocks = {*blocks, *options.pop("AddTransitGatewayCidrBlocks", [])}
        blocks -= set(options.pop("RemoveTransitGatewayCidrBlocks", []))
        kept["TransitGatewayCidrBlocks"] = sorted(blocks)
        if "EncryptionSupport" in options:
            kept["EncryptionSupport"] = {"EncryptionState": options.pop("EncryptionSupport") + "d"}
        if "Description" in request:
            moto.memory["description", request[GATEWAY]] = request["Description"]
        return moto.send(with_request(call, request))
    reply = moto.send(call)
    with editing_items(call, reply, "TransitGateways") as gateways:
        for gateway in gateways:
            name, options = gateway[GATEWAY], gateway["Options"]
            options |= moto.memory.get(name, {})
            options.setdefault("SecurityGroupReferencingSupport", "disable")
            options.setdefault("EncryptionSupport", {"EncryptionState": "disabled"})
            gateway["Description"] = moto.memory.get(
                ("description", name), gateway.get("Description")
            )
            for use in ("Association", "Propagation"):
                if options[f"DefaultRouteTable{use}"] == "disable":
                    del options[f"{use}DefaultRouteTableId"]
    return reply


@corrects("DeleteTransitGateway")
def attachments_and_tables_keep_their_gateway(call: Call, moto: Moto) -> Reply:
    name = call.params[GATEWAY]
    if not _gateway(moto, name):
        return error(call, "InvalidTransitGatewayID.NotFound", f"{name} does not exist.")
    tables = [each for each in _tables(moto) if not each["DefaultAssociationRouteTable"]]
    if any(each[GATEWAY] == name for each in tables + _attachments(moto)):
        return error(call, "IncorrectState", f"{name} has attachments or route tables.")
    return moto.send(call)


@corrects("DeleteTransitGatewayRouteTable")
def associations_keep_their_table(call: Call, moto: Moto) -> Reply:
    name = call.params[TABLE]
    if name not in [each[TABLE] for each in _tables(moto)]:
        return error(call, "InvalidRouteTableID.NotFound", f"{name} does not exist.")
    if _associated(moto, name):
        return error(call, "IncorrectState", f"{name} has associations.")
    return moto.send(call)


@corrects("CreateTransitGatewayVpcAttachment")
def a_new_attachment_has_its_tags_and_its_gateways_defaults(call: Call, moto: Moto) -> Reply:
    reply, request = moto.send(call), request_of(call)
    if not reply.ok:
        return reply
    name = output_of(call, reply)["TransitGatewayVpcAttachment"][ATTACHMENT]
    for each in request.get("TagSpecifications", []):
        moto.client.create_tags(Resources=[name], Tags=each["Tags"])
    options = _gateway(moto, request[GATEWAY])["Options"]
    link = {ATTACHMENT: name, TABLE: options["AssociationDefaultRouteTableId"]}
    moto.client.associate_transit_gateway_route_table(**link)  # moto has made half of it
    if options["DefaultRouteTableAssociation"] == "disable":
        moto.client.disassociate_transit_gateway_route_table(**link)
    if options["DefaultRouteTablePropagation"] == "enable":
        moto.client.enable_transit_gateway_route_table_propagation(**link)
    return reply


@corrects("[CM]*TransitGatewayVpcAttachment", "DescribeTransitGatewayVpcAttachments")
def an_attachment_keeps_its_group_referencing(call: Call, moto: Moto) -> Reply:
    option = "SecurityGroupReferencingSupport"
    reply = moto.send(call)
    if not call.mutating:
        with editing_items(call, reply, "TransitGatewayVpcAttachments") as attachments:
            for each in attachments:
                each["Options"][option] = moto.memory.get(each[ATTACHMENT], "enable")
    elif reply.ok and (value := call.params.get(f"Options.{option}")):
        moto.memory[reply.xml().findtext(".//transitGatewayAttachmentId")] = value
    return reply


@corrects("DeleteTransitGatewayVpcAttachment")
def an_association_goes_with_its_attachment(call: Call, moto: Moto) -> Reply:
    name = call.params[ATTACHMENT]
    if name not in [each[ATTACHMENT] for each in _attachments(moto)]:
        return error(call, "InvalidTransitGatewayAttachmentID.NotFound", f"{name} does not exist.")
    if table := _table_of(moto, name):
        moto.client.disassociate_transit_gateway_route_table(**{ATTACHMENT: name, TABLE: table})
    return moto.send(call)


@corrects("AssociateTransitGatewayRouteTable", "DisassociateTransitGatewayRouteTable")
def an_attachment_has_one_table(call: Call, moto: Moto) -> Reply:
    table = _table_of(moto, call.params[ATTACHMENT])
    if call.operation.startswith("Associate") and table:
        return error(call, "Resource.AlreadyAssociated", "The attachment has a route table.")
    if call.operation.startswith("Disassociate") and table != call.params[TABLE]:
        return error(call, "InvalidAssociation.NotFound", "There is no such association.")
    return moto.send(call)


@corrects("DisableTransitGatewayRouteTablePropagation")
def an_attachment_has_many_propagations(call: Call, moto: Moto) -> Reply:
    """moto can disable only the one that was enabled last, and then answers as to an Enable."""
    found = moto.client.get_transit_gateway_route_table_propagations(**{TABLE: call.params[TABLE]})
    linked = [each[ATTACHMENT] for each in found.get("TransitGatewayRouteTablePropagations", [])]
    if call.params[ATTACHMENT] not in linked:
        return error(call, "TransitGatewayRouteTablePropagation.NotFound", "It isn't enabled.")
    moto.client.enable_transit_gateway_route_table_propagation(**request_of(call))
    reply = moto.send(call)
    reply.body = reply.body.replace(b"EnableTransit", b"DisableTransit")
    return reply
