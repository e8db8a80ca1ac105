"""RDS as AWS runs it."""

import hashlib
from xml.etree.ElementTree import SubElement

from harness.corrections.chain import Moto, corrects
from harness.proxy.calls import Call
from harness.proxy.replies import Reply, add_children, error


@corrects("*DBInstance", "*ReadReplica", "RestoreDBInstance*", "DescribeDBInstances")
def each_instance_has_its_own_resource_id(call: Call, moto: Moto) -> Reply:
    """moto gives all of them the same."""
    by_id = call.params.get("Filters.Filter.1.Name") == "dbi-resource-id"
    wanted = call.values(r"Filters\.Filter\.1\.Values\..*")
    others = {key: value for key, value in call.params.items() if not key.startswith("Filters.")}
    reply = moto.send(call.with_form(others) if by_id else call)
    if reply.ok:
        with reply.editing() as root:
            for instance in root.iterfind(".//DbiResourceId/.."):
                born = hashlib.sha256(instance.findtext("InstanceCreateTime", "").encode())
                for element in instance.iterfind("DbiResourceId"):
                    element.text = f"db-{born.hexdigest()[:26].upper()}"
            for listing in root.iterfind(".//DBInstances") if by_id else ():
                listing[:] = [each for each in listing if each.findtext("DbiResourceId") in wanted]
    return reply


@corrects("ModifyDBSubnetGroup")
def a_changed_subnet_group_stays(call: Call, moto: Moto) -> Reply:
    """moto forgets it."""
    name = call.params["DBSubnetGroupName"]
    [old] = moto.client.describe_db_subnet_groups(DBSubnetGroupName=name)["DBSubnetGroups"]
    tags = moto.client.list_tags_for_resource(ResourceName=old["DBSubnetGroupArn"])["TagList"]
    reply = moto.send(call)
    if reply.ok:
        description = call.params.get("DBSubnetGroupDescription", old["DBSubnetGroupDescription"])
        moto.client.create_db_subnet_group(
            DBSubnetGroupName=name,
            DBSubnetGroupDescription=description,
            SubnetIds=call.values(r"SubnetIds\..*"),
            Tags=tags,
        )
    return reply


@corrects("ModifyDBInstance", "DescribeDBInstances")
def a_new_class_waits_for_the_maintenance_window(call: Call, moto: Moto) -> Reply:
    if call.mutating:
        params = dict(call.params)
        if params.get("ApplyImmediately") != "true" and "DBInstanceClass" in params:
            moto.memory[params["DBInstanceIdentifier"]] = params.pop("DBInstanceClass")
        return moto.send(call.with_form(params))
    reply = moto.send(call)
    if reply.ok and (waiting := moto.memory.get(call.params.get("DBInstanceIdentifier"))):
        with reply.editing() as root:
            for instance in root.findall(".//DBInstances/*"):
                instance[:] = [each for each in instance if each.tag != "PendingModifiedValues"]
                add_children(SubElement(instance, "PendingModifiedValues"), DBInstanceClass=waiting)
    return reply


@corrects("DeleteDBSubnetGroup")
def databases_keep_their_subnet_group(call: Call, moto: Moto) -> Reply:
    name = call.params["DBSubnetGroupName"]
    for database in moto.client.describe_db_instances()["DBInstances"]:
        if database.get("DBSubnetGroup", {}).get("DBSubnetGroupName") == name:
            return error(call, "InvalidDBSubnetGroupStateFault", f"'{name}' is still in use.")
    return moto.send(call)


@corrects("CreateDBInstance", "ModifyDBInstance")
def storage_settings_must_fit_the_size(call: Call, moto: Moto) -> Reply:
    sent, present = call.params, {}
    if call.operation == "ModifyDBInstance":
        for each in moto.client.describe_db_instances()["DBInstances"]:
            if each["DBInstanceIdentifier"] == sent["DBInstanceIdentifier"]:
                present = each
    after = present | sent
    size, engine = int(after.get("AllocatedStorage", 0)), after.get("Engine", "")
    if int(sent.get("MaxAllocatedStorage", size)) < size:
        return error(call, "InvalidParameterCombination", "The storage limit is below the size.")
    if after.get("StorageType") == "gp3" and "sqlserver" not in engine:
        is_small = size < (200 if "oracle" in engine else 400)
        if is_small and sent.keys() & {"Iops", "StorageThroughput"}:
            return error(call, "InvalidParameterCombination", "This size has fixed performance.")
        if not is_small and present and "AllocatedStorage" in sent and "Iops" not in sent:
            return error(call, "InvalidParameterCombination", "A new size needs its IOPS.")
    return moto.send(call)


@corrects("CreateDBInstance")
def a_multi_az_instance_takes_no_zone(call: Call, moto: Moto) -> Reply:
    if call.params.get("MultiAZ") == "true" and "AvailabilityZone" in call.params:
        return error(call, "InvalidParameterCombination", "Multi-AZ takes no zone.")
    return moto.send(call)
