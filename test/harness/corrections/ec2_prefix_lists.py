"""Managed prefix lists as AWS runs them."""

from harness.corrections.chain import Moto, corrects
from harness.proxy.calls import Call
from harness.proxy.ec2_shapes import editing_items, request_of, with_request
from harness.proxy.replies import Reply, error

ENTRIES_PER_CALL = 100


def _listed(moto: Moto, name: str) -> dict:
    found = moto.client.describe_managed_prefix_lists(PrefixListIds=[name])["PrefixLists"]
    return next((each for each in found if each["State"] != "delete-complete"), {})


@corrects("DeleteManagedPrefixList", "ModifyManagedPrefixList")
def a_missing_list_is_not_found(call: Call, moto: Moto) -> Reply:
    if not _listed(moto, call.params["PrefixListId"]):
        return error(call, "InvalidPrefixListID.NotFound", "The prefix list does not exist.")
    return moto.send(call)


@corrects("CreateManagedPrefixList", "ModifyManagedPrefixList")
def a_call_takes_a_hundred_entries(call: Call, moto: Moto) -> Reply:
    if call.values(rf"\w*Entry\.{ENTRIES_PER_CALL + 1}\.Cidr"):
        return error(call, "InvalidParameterValue", "The request has too many entries.")
    return moto.send(call)


def _modify(call: Call, moto: Moto) -> Reply:
    request = request_of(call)
    name = request["PrefixListId"]
    before = _listed(moto, name)
    added, gone = (
        {each["Cidr"] for each in request.get(f"{verb}Entries", [])} for verb in ("Add", "Remove")
    )
    if added & gone or ("MaxEntries" in request and added | gone):
        return error(call, "InvalidParameterCombination", "These can't change in one call.")
    if added | gone and request.get("CurrentVersion") != before["Version"]:
        return error(call, "PrefixListVersionMismatch", "The list has another version.")
    size = request.get("MaxEntries", moto.memory.get(name, before["MaxEntries"]))
    entries = moto.client.get_managed_prefix_list_entries(PrefixListId=name).get("Entries", [])
    if len(({each["Cidr"] for each in entries} | added) - gone) > size:
        return error(call, "PrefixListMaxEntriesExceeded", "The list would be too long.")
    moto.memory[name] = size
    request.setdefault("PrefixListName", before["PrefixListName"])
    request["RemoveEntries"] = [{"Cidr": cidr} for cidr in added | gone]  # or moto keeps both
    return moto.send(with_request(call, request))


@corrects("ModifyManagedPrefixList", "DescribeManagedPrefixLists")
def a_list_keeps_to_its_size(call: Call, moto: Moto) -> Reply:
    if call.mutating:
        return _modify(call, moto)
    reply = moto.send(call)
    with editing_items(call, reply, "PrefixLists") as lists:
        for each in lists:
            each["MaxEntries"] = moto.memory.get(each["PrefixListId"], each.get("MaxEntries"))
    return reply
