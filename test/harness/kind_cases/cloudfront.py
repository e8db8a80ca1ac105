"""The cases of CloudFront's kinds."""

from harness.kind_cases.common import Case, corrected, nothing

BEHAVIOR = {
    "targetOriginId": "site",
    "viewerProtocolPolicy": "redirect-to-https",
    "allowedMethods": ["GET", "HEAD"],
    "cachedMethods": ["GET", "HEAD"],
}
DISTRIBUTION = {
    "enabled": True,
    "origin": [{"originId": "site", "domainName": "site.s3.amazonaws.com"}],
    "defaultCacheBehavior": BEHAVIOR | {"cachePolicyId": "658327ea"},
    "restrictions": {"geoRestriction": {"restrictionType": "none"}},
    "viewerCertificate": {"cloudfrontDefaultCertificate": True},
}
SIGNING = {"originAccessControlOriginType": "s3", "signingProtocol": "sigv4"}


def look_at_distribution(_, it):
    cloudfront = corrected(it)
    item = cloudfront.get_distribution(Id=it.id)["Distribution"]
    tags = cloudfront.list_tags_for_resource(Resource=item["ARN"])["Tags"]
    return [item["DistributionConfig"] | {"Tags": tags.get("Items", [])}]


def distributions(_, it):
    listing = corrected(it).list_distributions()["DistributionList"]
    return [each["Id"] for each in listing.get("Items", [])]


def look_at_control(_, it):
    item = corrected(it).get_origin_access_control(Id=it.id)["OriginAccessControl"]
    return [item["OriginAccessControlConfig"]]


CASES = {
    "cloudfront.Distribution": Case(
        nothing,
        lambda n: DISTRIBUTION | {"comment": "shop", "staging": n == 1},
        look_at_distribution,
        [
            (
                {"comment": "new", "aliases": ["www.example.com"]},
                {"Comment": "new", "Aliases": {"Quantity": 1, "Items": ["www.example.com"]}},
            )
        ],
        ids=distributions,
    ),
    "cloudfront.OriginAccessControl": Case(
        nothing,
        lambda n: SIGNING | {"name": f"c{n}", "signingBehavior": "always", "description": "site"},
        look_at_control,
        [
            (
                {"signingBehavior": "no-override"},
                {"SigningBehavior": "no-override", "Description": "site"},
            )
        ],
        in_moto=False,
    ),
}
