// An instance's volumes.
#include "adapters/aws/kinds/ec2_instance.h"

static const rf_field *field_named(const rf_operation *e, const char *name) {
    return rf_field_named(&e->kind->for_provider, name);
}

// A device as RunInstances would be given it: the attachment, with its volume's settings.
static const rf_value *device_of(rf_operation *e, const rf_value *instance,
                                 const rf_value *mapping) {
    RF_EACH(volume, rf_get(instance, "Volumes")) {
        if (!rf_equal(rf_get(volume->value, "VolumeId"), rf_at(mapping, "Ebs.VolumeId")))
            continue;
        rf_value *ebs = rf_merge(e->arena, volume->value, rf_get(mapping, "Ebs"));
        rf_set(e->arena, ebs, "VolumeSize", rf_get(ebs, "Size"));
        return rf_with(e->arena, mapping, "Ebs", ebs);
    }
    return mapping;
}

// {RootDevice, OtherDevices}, which the kind's file reads its fields from.
static const rf_value *devices_of(rf_operation *e, const rf_value *instance) {
    rf_value *devices = rf_object(e->arena), *others = rf_list(e->arena);
    RF_EACH(mapping, rf_get(instance, "BlockDeviceMappings")) {
        const rf_value *device = device_of(e, instance, mapping->value);
        if (rf_equal(rf_get(device, "DeviceName"), rf_get(instance, "RootDeviceName")))
            rf_set(e->arena, devices, "RootDevice", device);
        else
            rf_push(e->arena, others, device);
    }
    rf_set(e->arena, devices, "OtherDevices", others);
    return devices;
}

// A batched read lists other instances' volumes too.
static const rf_value *volumes_of(rf_operation *e, const rf_value *instance) {
    rf_value *own = rf_list(e->arena);
    RF_EACH(volume, rf_get(instance, "Volumes"))
        if (rf_has_str(rf_op_pick(e, volume->value, "Attachments[*].InstanceId"),
                       rf_get_str(instance, "InstanceId")))
            rf_push(e->arena, own, volume->value);
    return own;
}

// The tags that every volume has.
static const rf_value *volume_tags(rf_operation *e, const rf_value *instance) {
    const rf_value *volumes = volumes_of(e, instance);
    rf_value *shared = rf_op_tags_of(e, rf_item(volumes, 0));
    RF_EACH(volume, volumes) {
        const rf_value *own = rf_op_tags_of(e, volume->value);
        RF_EACH(tag, rf_edit(e->arena, shared))
            if (!rf_equal(tag->value, rf_get(own, tag->key)))
                rf_set(e->arena, shared, tag->key, NULL);
    }
    return shared;
}

static const rf_value *root_of(rf_operation *e, const rf_value *devices) {
    rf_value *root =
        rf_edit(e->arena, rf_op_read_field(e, field_named(e, "rootBlockDevice"), devices));
    rf_set(e->arena, root, "deviceName", rf_at(devices, "RootDevice.DeviceName"));
    rf_set(e->arena, root, "volumeId", rf_at(devices, "RootDevice.Ebs.VolumeId"));
    // EC2 shows a key's ARN, however it was named.
    const char *given = rf_op_text(e, "rootBlockDevice.kmsKeyId");
    if (given && rf_get(root, "kmsKeyId") &&
        (rf_starts(given, "alias/") || rf_ends(rf_get_str(root, "kmsKeyId"), given)))
        rf_set_str(e->arena, root, "kmsKeyId", given);
    return root;
}

void rf_describe_disks(rf_operation *e, const rf_value *instance, rf_value *fields) {
    const rf_value *devices = devices_of(e, instance);
    rf_set(e->arena, fields, "rootBlockDevice", root_of(e, devices));
    rf_set(e->arena, fields, "ebsBlockDevice",
           rf_op_read_field(e, field_named(e, "ebsBlockDevice"), devices));
    rf_set(e->arena, fields, "volumeTags", volume_tags(e, instance));
}

// Only the image knows the name of its root device.
static const rf_value *root_mapping(rf_operation *e, const rf_value *root) {
    const rf_value *images =
        rf_op_read(e, "DescribeImages", rf_op_params(e, "{'ImageIds': ['$ami']}"));
    if (!images)
        return NULL;
    const rf_value *name = rf_at(images, "Images[0].RootDeviceName");
    if (!name) {
        rf_op_refuse(e, RF_FAULT_INVALID, "the image %s has no root volume: check ami",
                     rf_op_text(e, "ami"));
        return NULL;
    }
    // The root takes the members of any other device.
    const rf_value *given =
        rf_with(e->arena, NULL, "ebsBlockDevice[0]", rf_with(e->arena, root, "deviceName", name));
    return rf_at(rf_op_send_fields(e, rf_object(e->arena), given, "create", NULL),
                 "BlockDeviceMappings[0]");
}

bool rf_launch_with_disks(rf_operation *e, rf_value *params) {
    rf_arena *arena = e->arena;
    rf_value *mappings = rf_list(arena);
    const rf_value *root = rf_op_var(e, "rootBlockDevice");
    if (rf_count(root)) {
        rf_push(arena, mappings, root_mapping(e, root));
        if (!rf_count(mappings))
            return false;
    }
    RF_EACH(mapping, rf_get(params, "BlockDeviceMappings"))
        rf_push(arena, mappings, mapping->value);
    RF_EACH(device, rf_op_var(e, "ephemeralBlockDevice")) {
        rf_value *mapping = rf_object(arena);
        rf_set(arena, mapping, "DeviceName", rf_get(device->value, "deviceName"));
        if (rf_true(rf_get(device->value, "noDevice")))
            rf_set_str(arena, mapping, "NoDevice", "");
        else
            rf_set(arena, mapping, "VirtualName", rf_get(device->value, "virtualName"));
        rf_push(arena, mappings, mapping);
    }
    rf_set(arena, params, "BlockDeviceMappings", rf_count(mappings) ? mappings : NULL);

    const rf_value *tags = rf_tag_list(arena, rf_op_var(e, "volumeTags"));
    if (rf_count(tags)) {
        rf_value *specifications = rf_edit(arena, rf_get(params, "TagSpecifications"));
        rf_push(arena, specifications,
                rf_with(arena, rf_op_params(e, "{'ResourceType': 'volume'}"), "Tags", tags));
        rf_set(arena, params, "TagSpecifications", specifications);
    }
    return true;
}

// The wanted value of a member of rootBlockDevice, if the volume has another.
static const rf_value *root_change(rf_operation *e, const rf_value *have, const char *member) {
    const rf_value *want = rf_get(rf_op_var(e, "rootBlockDevice"), member);
    bool same = rf_equal(want, rf_get(have, member)) ||
                (rf_is_zero(want) && rf_is_zero(rf_get(have, member)));
    return same ? NULL : want;
}

bool rf_update_root_disk(rf_operation *e, const rf_value *instance) {
    const rf_value *have = root_of(e, devices_of(e, instance));
    if (root_change(e, have, "encrypted") || root_change(e, have, "kmsKeyId"))
        return rf_op_refuse(e, RF_FAULT_INVALID,
                            "a root volume's encryption can't change: undo that edit of "
                            "rootBlockDevice, or delete the Instance and apply it again");
    rf_value *volume = rf_object(e->arena);
    rf_set(e->arena, volume, "Size", root_change(e, have, "volumeSize"));
    rf_set(e->arena, volume, "VolumeType", root_change(e, have, "volumeType"));
    rf_set(e->arena, volume, "Iops", root_change(e, have, "iops"));
    rf_set(e->arena, volume, "Throughput", root_change(e, have, "throughput"));
    rf_set(e->arena, e->variables, "root", have);
    if (root_change(e, have, "deleteOnTermination"))
        return rf_op_step(
            e, "ModifyInstanceAttribute",
            rf_op_params(
                e,
                "{'InstanceId': '$id', 'BlockDeviceMappings': [{'DeviceName': '$root.deviceName',"
                "'Ebs': {'DeleteOnTermination': '$rootBlockDevice.deleteOnTermination'}}]}"),
            !rf_count(volume));
    if (!rf_count(volume))
        return true;
    // Some types need their IOPS stated with every change of type.
    if (rf_get(volume, "VolumeType"))
        rf_set(e->arena, volume, "Iops", rf_op_var(e, "rootBlockDevice.iops"));
    rf_set(e->arena, volume, "VolumeId", rf_get(have, "volumeId"));
    return rf_op_step(e, "ModifyVolume", volume, true);
}

bool rf_update_volume_tags(rf_operation *e, const rf_value *instance) {
    rf_arena *arena = e->arena;
    const rf_value *change = rf_get(e->task->changes, "volumeTags");
    const rf_value *have = volume_tags(e, instance);
    const rf_value *set = rf_tag_list(arena, rf_op_var(e, "volumeTags"));
    rf_value *params = rf_object(arena), *gone = rf_list(arena);
    RF_EACH(key, rf_get(change, "remove"))
        if (rf_get(have, rf_str(key->value)))
            rf_push(arena, gone, rf_with(arena, NULL, "Key", key->value));
    rf_set(arena, params, "Resources",
           rf_op_pick(e, rf_with(arena, NULL, "Volumes", volumes_of(e, instance)),
                      "Volumes[*].VolumeId"));
    rf_set(arena, params, "Tags", rf_count(gone) ? gone : set);
    if (rf_count(gone))
        return rf_op_step(e, "DeleteTags", params, !rf_count(rf_get(change, "to")));
    return !rf_count(set) || rf_op_step(e, "CreateTags", params, true);
}
