"""Values for the fields of CloudFront's kinds."""

from harness.field_cases.common import Variant, arn
from harness.kind_cases.cloudfront import BEHAVIOR, DISTRIBUTION

APP = {
    "originId": "app",
    "domainName": "app.example.com",
    "customHeader": [{"name": "X-From", "value": "edge"}],
    "customOriginConfig": {
        "httpPort": 80,
        "httpsPort": 443,
        "originProtocolPolicy": "https-only",
        "originSslProtocols": ["TLSv1.2"],
    },
}
FORWARDED = {"queryString": True, "headers": ["Origin"], "cookies": {"forward": "none"}}

VARIANTS = {
    "cloudfront.Distribution": [
        Variant(
            {
                "anycastIpListId": "aip_1",
                "cacheTagConfig": {"headerName": "x-tags"},
                "connectionFunctionAssociation": {"id": "cf_1"},
                "continuousDeploymentPolicyId": "policy-1",
                "customErrorResponse": [
                    {"errorCode": 404, "responseCode": 200, "responsePagePath": "/"}
                ],
                "defaultRootObject": "index.html",
                "httpVersion": "http2and3",
                "isIpv6Enabled": True,
                "loggingConfig": {"bucket": "logs.s3.amazonaws.com", "prefix": "edge"},
                "orderedCacheBehavior": [
                    BEHAVIOR
                    | {
                        "pathPattern": "/api/*",
                        "maxTtl": 60,
                        "forwardedValues": FORWARDED,
                        "trustedKeyGroups": ["k1"],
                    }
                ],
                "origin": [*DISTRIBUTION["origin"], APP],
                "originGroup": [
                    {
                        "originId": "both",
                        "failoverCriteria": {"statusCodes": [502, 503]},
                        "member": [{"originId": "app"}, {"originId": "site"}],
                    }
                ],
                "priceClass": "PriceClass_100",
                "restrictions": {
                    "geoRestriction": {"restrictionType": "whitelist", "locations": ["SE", "NO"]}
                },
                "viewerCertificate": {
                    "acmCertificateArn": arn("acm", "certificate/1"),
                    "sslSupportMethod": "sni-only",
                    "minimumProtocolVersion": "TLSv1.2_2021",
                },
                "viewerMtlsConfig": {
                    "mode": "required",
                    "trustStoreConfig": {"trustStoreId": "ts_1"},
                },
                "webAclId": arn("wafv2", "global/webacl/a/1"),
            }
        )
    ]
}
UNSENT = {"cloudfront.Distribution": "waitForDeployment"}
