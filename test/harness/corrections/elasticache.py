"""A stand-in for ElastiCache, from its API reference. moto can't modify any of these objects."""

from datetime import UTC, datetime
from typing import Any

from harness.cloud import ACCOUNT, Cloud
from harness.corrections.chain import Moto, corrects
from harness.proxy.calls import Call
from harness.proxy.documents import picked
from harness.proxy.replies import Reply
from harness.stand_in import Json, RefusedError, answer

# By the word in an ARN: the member that names an object, and the stem of its error codes.
SORTS = {
    "cluster": ("CacheClusterId", "CacheCluster"),
    "parametergroup": ("CacheParameterGroupName", "CacheParameterGroup"),
    "replicationgroup": ("ReplicationGroupId", "ReplicationGroup"),
    "subnetgroup": ("CacheSubnetGroupName", "CacheSubnetGroup"),
    "user": ("UserId", "User"),
    "usergroup": ("UserGroupId", "UserGroup"),
}
NEWEST = {"memcached": "1.6.22", "redis": "7.1", "valkey": "8.0"}
PARAMETERS = {"activerehashing": "yes", "maxmemory-policy": "volatile-lru", "timeout": "0"}
AS_GIVEN = (
    *("AtRestEncryptionEnabled", "AutoMinorVersionUpgrade", "CacheNodeType", "Engine"),
    *("IpDiscovery", "NetworkType", "SnapshotRetentionLimit", "SnapshotWindow"),
    *("TransitEncryptionEnabled", "TransitEncryptionMode"),
)
DEFAULTS = {
    "AtRestEncryptionEnabled": False,
    "AutoMinorVersionUpgrade": True,
    "IpDiscovery": "ipv4",
    "NetworkType": "ipv4",
    "SnapshotRetentionLimit": 0,
    "SnapshotWindow": "02:00-03:00",
    "TransitEncryptionEnabled": False,
}


def insist(condition: Any, message: str, code: str = "InvalidParameterCombination") -> None:
    if not condition:
        raise RefusedError(code, message)


def state(on: bool) -> str:
    return "enabled" if on else "disabled"


def full_version(version: str) -> str:
    version = version.replace("6.x", "6.2")
    return version if version.count(".") == 2 else f"{version}.0"


def set_logs(cache: Json, given: Json) -> None:
    logs = {each["LogType"]: each for each in cache.get("LogDeliveryConfigurations", [])}
    for log in given.get("LogDeliveryConfigurations", []):
        logs.pop(log["LogType"], None)
        if log.get("Enabled", True):
            to_group = "CloudWatchLogsDetails" in log["DestinationDetails"]
            insist(to_group == (log["DestinationType"] == "cloudwatch-logs"), "Wrong destination.")
            logs[log["LogType"]] = log | {"Status": "active"}
    cache["LogDeliveryConfigurations"] = list(logs.values())


def set_node_settings(node: Json, given: Json) -> None:
    """What a cache cluster shows, also for its replication group."""
    node |= picked(given, *AS_GIVEN, "CacheSubnetGroupName", "PreferredOutpostArn")
    if "EngineVersion" in given:
        version = full_version(given["EngineVersion"])
        insist(version >= node.get("EngineVersion", ""), "Cannot downgrade the engine.")
        node["EngineVersion"] = version
    if "PreferredMaintenanceWindow" in given:
        node["PreferredMaintenanceWindow"] = given["PreferredMaintenanceWindow"].lower()
    if "CacheParameterGroupName" in given:
        node["CacheParameterGroup"] = picked(given, "CacheParameterGroupName")
    if given.get("SecurityGroupIds"):
        node["SecurityGroups"] = [{"SecurityGroupId": each} for each in given["SecurityGroupIds"]]
    if given.get("NotificationTopicArn"):
        topic = {"TopicArn": given["NotificationTopicArn"], "TopicStatus": "active"}
        node["NotificationConfiguration"] = topic
    if "NotificationTopicStatus" in given and "NotificationConfiguration" in node:
        node["NotificationConfiguration"]["TopicStatus"] = given["NotificationTopicStatus"]


def without_queued(node: Json, given: Json) -> Json:
    """Leaves for the maintenance window what waits for it."""
    waiting = (
        {} if given.get("ApplyImmediately") else picked(given, "CacheNodeType", "EngineVersion")
    )
    queue = node["PendingModifiedValues"]
    node["PendingModifiedValues"] = {k: queue[k] for k in queue.keys() - given.keys()} | waiting
    return {name: value for name, value in given.items() if name not in waiting}


def authentication(given: Json) -> Json:
    ways = [
        way for way in ("AuthenticationMode", "Passwords", "NoPasswordRequired") if given.get(way)
    ]
    insist(len(ways) == 1, "Give one way to authenticate.")
    passwords = given.get("AuthenticationMode", given).get("Passwords", [])
    usual = {"Type": "password" if passwords else "no-password"}
    type_ = given.get("AuthenticationMode", usual)["Type"].removesuffix("-required")
    insist(bool(passwords) == (type_ == "password"), "Only the type password has passwords.")
    insist(all(len(each) >= 16 for each in passwords), "A password has 16 characters or more.")
    return {"Type": type_} | ({"PasswordCount": len(passwords)} if passwords else {})


def access_string(text: str) -> str:
    rules = text.split()
    commands = [rule for rule in rules if rule[0] in "+-"]
    start = [] if commands and commands[0][1:] == "@all" else ["-@all"]
    return " ".join([rule for rule in rules if rule not in commands] + start + commands)


class Region:
    """Each public method is one of the API's calls."""

    def __init__(self, region: str, ec2: Any) -> None:
        self._region, self._ec2 = region, ec2
        self._all: dict[str, dict[str, Json]] = {sort: {} for sort in SORTS}

    def _get(self, sort: str, given: Json) -> Json:
        member, stem = SORTS[sort]
        name = given[member].lower()
        if name not in self._all[sort]:
            fault = "Fault" if sort in ("replicationgroup", "subnetgroup") else ""
            raise RefusedError(f"{stem}NotFound{fault}", f"{stem} {name} not found.", 404)
        return self._all[sort][name]

    def _add(self, sort: str, given: Json, members: Json) -> Json:
        member, stem = SORTS[sort]
        name = given[member].lower()
        insist(name not in self._all[sort], f"{name} already exists.", f"{stem}AlreadyExists")
        arn = f"arn:aws:elasticache:{self._region}:{ACCOUNT}:{sort}:{name}"
        tags = {tag["Key"]: tag.get("Value", "") for tag in given.get("Tags", [])}
        self._all[sort][name] = members | {member: name, "ARN": arn, "tags": tags}
        return self._all[sort][name]

    def _remove(self, sort: str, given: Json) -> Json:
        return self._all[sort].pop(self._get(sort, given)[SORTS[sort][0]])

    def _list(self, sort: str, given: Json) -> list[Json]:
        named = SORTS[sort][0] in given
        return [self._get(sort, given)] if named else list(self._all[sort].values())

    def _tags(self, given: Json) -> dict[str, str]:
        sort, name = given["ResourceName"].split(":")[-2:]
        tags: dict[str, str] = self._get(sort, {SORTS[sort][0]: name})["tags"]
        return tags

    def list_tags_for_resource(self, given: Json) -> Json:
        return {"TagList": [{"Key": k, "Value": v} for k, v in self._tags(given).items()]}

    def add_tags_to_resource(self, given: Json) -> Json:
        self._tags(given).update({tag["Key"]: tag.get("Value", "") for tag in given["Tags"]})
        return self.list_tags_for_resource(given)

    def remove_tags_from_resource(self, given: Json) -> Json:
        for key in given["TagKeys"]:
            self._tags(given).pop(key, None)
        return self.list_tags_for_resource(given)

    def _subnets(self, given: Json) -> Json:
        subnets = self._ec2.describe_subnets(SubnetIds=given["SubnetIds"])["Subnets"]
        shown = [{"SubnetIdentifier": each["SubnetId"]} for each in subnets]
        return {"Subnets": shown, "VpcId": subnets[0]["VpcId"]}

    def create_cache_subnet_group(self, given: Json) -> Json:
        members = picked(given, "CacheSubnetGroupDescription") | self._subnets(given)
        return {"CacheSubnetGroup": self._add("subnetgroup", given, members)}

    def describe_cache_subnet_groups(self, given: Json) -> Json:
        return {"CacheSubnetGroups": self._list("subnetgroup", given)}

    def modify_cache_subnet_group(self, given: Json) -> Json:
        group = self._get("subnetgroup", given)
        group |= picked(given, "CacheSubnetGroupDescription")
        group |= self._subnets(given) if "SubnetIds" in given else {}
        return {"CacheSubnetGroup": group}

    def delete_cache_subnet_group(self, given: Json) -> Json:
        used = [each.get("CacheSubnetGroupName") for each in self._all["cluster"].values()]
        insist(given["CacheSubnetGroupName"] not in used, "It is in use.", "CacheSubnetGroupInUse")
        return self._remove("subnetgroup", given)

    def create_cache_parameter_group(self, given: Json) -> Json:
        members = picked(given, "CacheParameterGroupFamily", "Description") | {"values": {}}
        return {"CacheParameterGroup": self._add("parametergroup", given, members)}

    def describe_cache_parameter_groups(self, given: Json) -> Json:
        return {"CacheParameterGroups": self._list("parametergroup", given)}

    def describe_cache_parameters(self, given: Json) -> Json:
        every = [
            {"ParameterName": name, "ParameterValue": value}
            | {"Source": "system" if PARAMETERS.get(name) == value else "user"}
            for name, value in (PARAMETERS | self._get("parametergroup", given)["values"]).items()
        ]
        return {"Parameters": [p for p in every if given.get("Source") in (None, p["Source"])]}

    def _parameters(self, given: Json) -> Json:
        insist(len(given["ParameterNameValues"]) <= 20, "At most 20 parameters in a request.")
        return {p["ParameterName"]: p.get("ParameterValue") for p in given["ParameterNameValues"]}

    def modify_cache_parameter_group(self, given: Json) -> Json:
        self._get("parametergroup", given)["values"] |= self._parameters(given)
        return given

    def reset_cache_parameter_group(self, given: Json) -> Json:
        for name in self._parameters(given):
            self._get("parametergroup", given)["values"].pop(name, None)
        return given

    def delete_cache_parameter_group(self, given: Json) -> Json:
        used = [each["CacheParameterGroup"] for each in self._all["cluster"].values()]
        insist(given not in used, "It is in use.", "InvalidCacheParameterGroupState")
        return self._remove("parametergroup", given)

    def create_user(self, given: Json) -> Json:
        members = {"UserName": given["UserName"], "Engine": given["Engine"].lower()}
        members |= {"Status": "active", "AccessString": access_string(given["AccessString"])}
        return self._add("user", given, members | {"Authentication": authentication(given)})

    def describe_users(self, given: Json) -> Json:
        return {"Users": self._list("user", given)}

    def modify_user(self, given: Json) -> Json:
        user = self._get("user", given)
        if given.keys() & {"AuthenticationMode", "Passwords", "NoPasswordRequired"}:
            user["Authentication"] = authentication(given)
        user["AccessString"] = access_string(given.get("AccessString", user["AccessString"]))
        user["Engine"] = given.get("Engine", user["Engine"]).lower()
        return user

    def delete_user(self, given: Json) -> Json:
        user = self._remove("user", given)
        for group in self._all["usergroup"].values():
            group["UserIds"] = [each for each in group["UserIds"] if each != user["UserId"]]
        return user

    def _check_users(self, engine: str, ids: list[str]) -> None:
        builtin = {"UserName": "default"}
        users = [
            builtin if each == "default" else self._get("user", {"UserId": each}) for each in ids
        ]
        names = [user["UserName"] for user in users]
        insist(len(set(names)) == len(names), "Two users have one name.", "DuplicateUserName")
        insist(engine != "redis" or "default" in names, "No default user.", "DefaultUserRequired")

    def create_user_group(self, given: Json) -> Json:
        engine, ids = given["Engine"].lower(), given.get("UserIds", [])
        self._check_users(engine, ids)
        return self._add("usergroup", given, {"Engine": engine, "UserIds": ids, "Status": "active"})

    def describe_user_groups(self, given: Json) -> Json:
        caches = self._all["replicationgroup"].items()
        groups = self._list("usergroup", given)
        for group in groups:
            name = group["UserGroupId"]
            group["ReplicationGroups"] = [id_ for id_, it in caches if name in it["UserGroupIds"]]
        return {"UserGroups": groups}

    def modify_user_group(self, given: Json) -> Json:
        group = self._get("usergroup", given)
        kept = [each for each in group["UserIds"] if each not in given.get("UserIdsToRemove", [])]
        engine, ids = (
            given.get("Engine", group["Engine"]).lower(),
            kept + given.get("UserIdsToAdd", []),
        )
        self._check_users(engine, ids)
        group |= {"Engine": engine, "UserIds": ids}
        return group

    def delete_user_group(self, given: Json) -> Json:
        [group] = self.describe_user_groups(given)["UserGroups"]
        insist(not group["ReplicationGroups"], "It is in use.", "InvalidUserGroupState")
        return self._remove("usergroup", given)

    def _endpoint(self, name: str, port: int) -> Json:
        return {"Address": f"{name}.{self._region}.cache.example", "Port": port}

    def _node_settings(self, given: Json) -> Json:
        insist(given.get("CacheNodeType"), "CacheNodeType must be provided.")
        if "CacheSubnetGroupName" in given:
            self._get("subnetgroup", given)
        if not given.get("CacheParameterGroupName", "default.").startswith("default."):
            self._get("parametergroup", given)
        engine = given.get("Engine", "redis").lower()
        usual = {"EngineVersion": NEWEST[engine], "CacheParameterGroupName": f"default.{engine}"}
        usual |= {"PreferredMaintenanceWindow": "sun:05:00-sun:06:00"}
        node = DEFAULTS | {"CacheSubnetGroupName": "default", "PendingModifiedValues": {}}
        set_node_settings(node, usual | given | {"Engine": engine})
        return node | {"port": given.get("Port", 11211 if engine == "memcached" else 6379)}

    def _add_nodes(self, cluster: Json, zones: list[str]) -> None:
        for zone in zones:
            id_ = f"{len(cluster['CacheNodes']) + 1:04}"
            endpoint = self._endpoint(f"{cluster['CacheClusterId']}.{id_}", cluster["port"])
            node = {"CacheNodeId": id_, "Endpoint": endpoint, "CustomerAvailabilityZone": zone}
            cluster["CacheNodes"].append(node)
        used = {node["CustomerAvailabilityZone"] for node in cluster["CacheNodes"]}
        cluster["PreferredAvailabilityZone"] = "Multiple" if len(used) > 1 else used.pop()
        cluster["NumCacheNodes"] = len(cluster["CacheNodes"])

    def _zones(self, given: Json, count: int, member: str) -> list[str]:
        letters = "ba" if given.get("AZMode") == "cross-az" else "a"
        usual = [self._region + letters[n % len(letters)] for n in range(count)]
        one = given.get("PreferredAvailabilityZone")
        zones: list[str] = given.get(member, [one] * count if one else usual)
        insist(len(zones) == count, "Give one zone for each node.")
        return zones

    def _add_cluster(self, given: Json, settings: Json, zones: list[str]) -> Json:
        born = {"CacheClusterStatus": "available", "CacheClusterCreateTime": datetime.now(UTC)}
        cluster = self._add("cluster", given, settings | born | {"CacheNodes": []})
        self._add_nodes(cluster, zones)
        return cluster

    def create_cache_cluster(self, given: Json) -> Json:
        count = given.get("NumCacheNodes", 1)
        zones = self._zones(given, count, "PreferredAvailabilityZones")
        if "ReplicationGroupId" in given:
            return {"CacheCluster": self._add_member(self._get("replicationgroup", given), given)}
        insist(count == 1 or given["Engine"] == "memcached", "Only Memcached has several nodes.")
        cluster = self._add_cluster(given, self._node_settings(given), zones)
        set_logs(cluster, given)
        if cluster["Engine"] == "memcached":
            name = f"{cluster['CacheClusterId']}.cfg"
            cluster["ConfigurationEndpoint"] = self._endpoint(name, cluster["port"])
        return {"CacheCluster": cluster}

    def describe_cache_clusters(self, given: Json) -> Json:
        hidden = {} if given.get("ShowCacheNodeInfo") else {"CacheNodes": None}
        return {"CacheClusters": [each | hidden for each in self._list("cluster", given)]}

    def _check_modification(self, given: Json) -> None:
        insist(len(given.keys() - {"ApplyImmediately"}) > 1, "No modifications were requested.")
        insist(
            given.get("ApplyImmediately") or "LogDeliveryConfigurations" not in given,
            "Apply it now.",
        )

    def modify_cache_cluster(self, given: Json) -> Json:
        cluster = self._get("cluster", given)
        self._check_modification(given)
        more = given.get("NumCacheNodes", cluster["NumCacheNodes"]) - cluster["NumCacheNodes"]
        going = given.get("CacheNodeIdsToRemove", [])
        insist(len(going) == max(-more, 0), "Name each node that is to go.")
        zones = self._zones(given, max(more, 0), "NewAvailabilityZones")
        set_node_settings(cluster, without_queued(cluster, given))
        set_logs(cluster, given)
        cluster["CacheNodes"] = [n for n in cluster["CacheNodes"] if n["CacheNodeId"] not in going]
        self._add_nodes(cluster, zones)
        return {"CacheCluster": cluster}

    def delete_cache_cluster(self, given: Json) -> Json:
        cluster = self._remove("cluster", given)
        if "ReplicationGroupId" in cluster:
            self._count_members(self._get("replicationgroup", cluster))
        return {"CacheCluster": cluster}

    def _members(self, group: Json, shard: str | None = None) -> list[Json]:
        return [
            each
            for each in self._all["cluster"].values()
            if each.get("ReplicationGroupId") == group["ReplicationGroupId"]
            and shard in (None, each["shard"])
        ]

    def _add_member(self, group: Json, given: Json, shard: str = "0001") -> Json:
        own = group["settings"] | picked(group, "ReplicationGroupId") | {"shard": shard}
        member = self._add_cluster(given, own, [f"{self._region}a"])
        self._count_members(group)
        return member

    def _count_members(self, group: Json) -> None:
        name, port = group["ReplicationGroupId"], group["settings"]["port"]
        group["MemberClusters"] = [each["CacheClusterId"] for each in self._members(group)]
        group["NodeGroups"] = [
            {"NodeGroupId": shard, "NodeGroupMembers": self._members(group, shard)}
            for shard in sorted({each["shard"] for each in self._members(group)})
        ]
        if group["ClusterEnabled"]:
            group["ConfigurationEndpoint"] = self._endpoint(f"{name}.clustercfg", port)
        else:
            group["NodeGroups"][0]["PrimaryEndpoint"] = self._endpoint(name, port)
            group["NodeGroups"][0]["ReaderEndpoint"] = self._endpoint(f"{name}-ro", port)

    def _resize(self, group: Json, shards: list[str], replicas: int) -> Json:
        insist(
            replicas or group["ClusterEnabled"] or group["AutomaticFailover"] == "disabled",
            "Automatic failover needs a replica.",
        )
        for member in self._members(group):
            if member["shard"] not in shards:
                self._remove("cluster", member)
        for shard in shards:
            stem = group["ReplicationGroupId"] + (f"-{shard}" if group["ClusterEnabled"] else "")
            members = self._members(group, shard)
            for member in members[replicas + 1 :]:
                self._remove("cluster", member)
            for n in range(len(members), replicas + 1):
                self._add_member(group, {"CacheClusterId": f"{stem}-{n + 1:03}"}, shard)
        self._count_members(group)
        return {"ReplicationGroup": group}

    def _set_group_settings(self, group: Json, given: Json) -> None:
        group |= picked(given, *AS_GIVEN, "ClusterMode", "Durability", "SnapshottingClusterId")
        group["Description"] = given.get("ReplicationGroupDescription", group.get("Description"))
        for member, shown in (
            ("AutomaticFailoverEnabled", "AutomaticFailover"),
            ("MultiAZEnabled", "MultiAZ"),
        ):
            group[shown] = state(given.get(member, group.get(shown) == "enabled"))
        set_logs(group, given)

    def create_replication_group(self, given: Json) -> Json:
        secondary = picked(given, "GlobalReplicationGroupId")
        insist(not (secondary and "Engine" in given), "A secondary has its primary's engine.")
        insist(given.get("TransitEncryptionEnabled") or "AuthToken" not in given, "It needs TLS.")
        settings = self._node_settings(
            ({"CacheNodeType": "cache.r7g.large"} if secondary else {}) | given
        )
        layout = given.get("NodeGroupConfiguration", [])
        shards = given.get("NumNodeGroups", len(layout) or 1)
        replicas = given.get("ReplicasPerNodeGroup", given.get("NumCacheClusters", 1) - 1)
        clustered = shards > 1 or given.get("ClusterMode") == "enabled"
        insist(
            replicas or clustered or not given.get("AutomaticFailoverEnabled"),
            "It needs a replica.",
        )
        members = picked(settings, *AS_GIVEN) | picked(given, "KmsKeyId")
        members |= {
            "Status": "available",
            "ReplicationGroupCreateTime": datetime.now(UTC),
            "ClusterEnabled": clustered,
            "ClusterMode": state(clustered),
            "DataTiering": state(given.get("DataTieringEnabled", False)),
            "AuthTokenEnabled": "AuthToken" in given,
            "UserGroupIds": given.get("UserGroupIds", []),
            "GlobalReplicationGroupInfo": secondary
            and secondary | {"GlobalReplicationGroupMemberRole": "SECONDARY"},
            "settings": settings,
        }
        group = self._add("replicationgroup", given, members)
        self._set_group_settings(group, given)
        return self._resize(group, [f"{n + 1:04}" for n in range(shards)], replicas)

    def describe_replication_groups(self, given: Json) -> Json:
        return {"ReplicationGroups": self._list("replicationgroup", given)}

    def _replicas(self, group: Json) -> int:
        return len(group["NodeGroups"][0]["NodeGroupMembers"]) - 1

    def _set_access(self, group: Json, given: Json) -> None:
        token = given.get("AuthTokenUpdateStrategy") != "DELETE" and (
            group["AuthTokenEnabled"] or "AuthToken" in given
        )
        kept = [
            id_ for id_ in group["UserGroupIds"] if id_ not in given.get("UserGroupIdsToRemove", [])
        ]
        groups = kept + given.get("UserGroupIdsToAdd", [])
        insist(not (token and groups), "A group has a token or user groups.")
        group |= {"AuthTokenEnabled": token, "UserGroupIds": groups}

    def modify_replication_group(self, given: Json) -> Json:
        group = self._get("replicationgroup", given)
        self._check_modification(given)
        insist(
            self._replicas(group)
            or group["ClusterEnabled"]
            or not given.get("AutomaticFailoverEnabled"),
            "Automatic failover needs a replica.",
        )
        source = group["ClusterEnabled"] or "SnapshottingClusterId" in group | given
        insist(source or not given.get("SnapshotRetentionLimit"), "Name a snapshotting cluster.")
        self._set_access(group, given)
        for node in [*self._members(group), group["settings"]]:
            now = without_queued(node, given)
            set_node_settings(node, now)
        self._set_group_settings(group, now)
        return {"ReplicationGroup": group}

    def modify_replication_group_shard_configuration(self, given: Json) -> Json:
        group, count = self._get("replicationgroup", given), given["NodeGroupCount"]
        insist(group["ClusterEnabled"], "It needs cluster mode.")
        present = [each["NodeGroupId"] for each in group["NodeGroups"]]
        shards = [each for each in present if each not in given.get("NodeGroupsToRemove", [])]
        shards += [f"{n + 1:04}" for n in range(len(present), count)]
        insist(len(shards) == count, "Name each node group that is to go.")
        return self._resize(group, shards, self._replicas(group))

    def _set_replicas(self, given: Json, direction: int) -> Json:
        group = self._get("replicationgroup", given)
        count = given.get("ReplicaConfiguration", [given])[0]["NewReplicaCount"]
        insist((count - self._replicas(group)) * direction > 0, "No change.", "NoOperationFault")
        return self._resize(group, [each["NodeGroupId"] for each in group["NodeGroups"]], count)

    def increase_replica_count(self, given: Json) -> Json:
        return self._set_replicas(given, 1)

    def decrease_replica_count(self, given: Json) -> Json:
        return self._set_replicas(given, -1)

    def disassociate_global_replication_group(self, given: Json) -> Json:
        self._get("replicationgroup", given)["GlobalReplicationGroupInfo"] = {}
        return {"GlobalReplicationGroup": given}

    def delete_replication_group(self, given: Json) -> Json:
        group = self._get("replicationgroup", given)
        insist(
            not group["GlobalReplicationGroupInfo"], "It is global.", "InvalidReplicationGroupState"
        )
        for member in self._members(group):
            self._remove("cluster", member)
        return {"ReplicationGroup": self._remove("replicationgroup", given)}


@corrects("*")
def the_stand_in_answers(call: Call, moto: Moto) -> Reply:
    if call.region not in moto.memory:
        ec2 = Cloud(moto.client.meta.endpoint_url).client("ec2", call.region)
        moto.memory[call.region] = Region(call.region, ec2)
    return answer(call, moto.memory[call.region])
