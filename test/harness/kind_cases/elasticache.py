"""The cases of ElastiCache's kinds, which exist only in the corrections' stand-in."""

from harness.kind_cases.common import Case, corrected, in_subnet, nothing

LOG = {"logType": "slow-log", "logFormat": "json"}
TO_GROUP = LOG | {"destinationType": "cloudwatch-logs", "destination": "/cache/slow"}


def looking(call, member, items):
    def look(_, it):
        cache = corrected(it)
        return [
            each | {"Tags": cache.list_tags_for_resource(ResourceName=each["ARN"])["TagList"]}
            for each in getattr(cache, call)(**{member: it.id})[items]
        ]

    return look


def look_at_parameters(client, it):
    look = looking(
        "describe_cache_parameter_groups", "CacheParameterGroupName", "CacheParameterGroups"
    )
    listing = corrected(it).describe_cache_parameters(CacheParameterGroupName=it.id, Source="user")
    values = {each["ParameterName"]: each["ParameterValue"] for each in listing["Parameters"]}
    return [each | {"Set": values} for each in look(client, it)]


def parameters(**values):
    return {"parameter": [{"name": name, "value": value} for name, value in values.items()]}


def beside_a_user(tasks):
    login = {"engine": "redis", "accessString": "on ~* +@all", "noPasswordRequired": True}
    if tasks.unused("cache-reader") == "cache-reader":
        tasks.make("elasticache.User", _name="reader", userName="reader", **login)
    return {}


CASES = {
    "elasticache.SubnetGroup": Case(
        lambda tasks: {"subnetIds": [in_subnet(tasks)["subnetId"]]},
        lambda n: {"_name": f"cache-subnets-{n}"},
        looking("describe_cache_subnet_groups", "CacheSubnetGroupName", "CacheSubnetGroups"),
        [({"description": "caches"}, {"CacheSubnetGroupDescription": "caches"})],
        in_moto=False,
    ),
    "elasticache.ParameterGroup": Case(
        nothing,
        lambda n: (
            {"name": f"tuned-{n}", "family": "redis7", "description": "for sessions"}
            | parameters(timeout="30", activerehashing="no")
        ),
        look_at_parameters,
        [(parameters(timeout="60"), {"Set": {"timeout": "60"}})],
        in_moto=False,
    ),
    "elasticache.User": Case(
        nothing,
        lambda n: (
            {"_name": f"app-{n}", "userName": f"shop{n}", "engine": "redis"}
            | {"accessString": "on ~* -@all +@read", "noPasswordRequired": True}
        ),
        looking("describe_users", "UserId", "Users"),
        [
            ({"accessString": "on ~* +@all"}, {"AccessString": "on ~* +@all"}),
            ({"engine": "valkey"}, {"Engine": "valkey"}),
        ],
        in_moto=False,
    ),
    "elasticache.UserGroup": Case(
        beside_a_user,
        lambda n: {"_name": f"team-{n}", "engine": "redis", "userIds": ["default"]},
        looking("describe_user_groups", "UserGroupId", "UserGroups"),
        [
            ({"userIds": ["default", "reader"]}, {"UserIds": ["default", "reader"]}),
            ({"engine": "valkey"}, {"Engine": "valkey"}),
        ],
        in_moto=False,
    ),
    "elasticache.Cluster": Case(
        nothing,
        lambda n: (
            {"_name": f"pages-{n}", "engine": "memcached", "nodeType": "cache.t4g.micro"}
            | {"numCacheNodes": 3, "applyImmediately": True}
        ),
        looking("describe_cache_clusters", "CacheClusterId", "CacheClusters"),
        [
            (
                {"numCacheNodes": 2, "maintenanceWindow": "Tue:04:00-Tue:05:00"},
                {"NumCacheNodes": 2, "PreferredMaintenanceWindow": "tue:04:00-tue:05:00"},
            )
        ],
        in_moto=False,
    ),
    "elasticache.ReplicationGroup": Case(
        nothing,
        lambda n: (
            {"_name": f"sessions-{n}", "description": "sessions", "nodeType": "cache.t4g.micro"}
            | {"numCacheClusters": 1, "automaticFailoverEnabled": False, "applyImmediately": True}
            | {"transitEncryptionEnabled": True, "authTokenSecretRef": "the-first-long-token"}
        ),
        looking("describe_replication_groups", "ReplicationGroupId", "ReplicationGroups"),
        [
            (
                {
                    "numCacheClusters": 2,
                    "automaticFailoverEnabled": True,
                    "snapshotRetentionLimit": 3,
                }
                | {"nodeType": "cache.m7g.large", "logDeliveryConfiguration": [TO_GROUP]},
                {"AutomaticFailover": "enabled", "CacheNodeType": "cache.m7g.large"},
            ),
            (
                {
                    "authTokenSecretRef": "the-second-long-token",
                    "authTokenUpdateStrategy": "ROTATE",
                },
                {},
            ),
        ],
        in_moto=False,
    ),
}
