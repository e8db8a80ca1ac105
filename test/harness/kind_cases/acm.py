"""The cases of Certificate Manager's kinds."""

from harness.kind_cases.common import Case, corrected, nothing


def look_at_certificate(_, it):
    acm = corrected(it)
    item = acm.describe_certificate(CertificateArn=it.id)["Certificate"]
    return [item | {"Tags": acm.list_tags_for_certificate(CertificateArn=it.id)["Tags"]}]


def logging(preference):
    return {"options": {"certificateTransparencyLoggingPreference": preference}}


CASES = {
    "acm.Certificate": Case(
        nothing,
        lambda n: (
            {"domainName": f"www{n}.example.com", "validationMethod": "DNS"} | logging("ENABLED")
        ),
        look_at_certificate,
        [
            (
                logging("DISABLED"),
                {
                    "Options": {
                        "CertificateTransparencyLoggingPreference": "DISABLED",
                        "Export": "DISABLED",
                    }
                },
            )
        ],
        ids=lambda acm, _: [
            each["CertificateArn"] for each in acm.list_certificates()["CertificateSummaryList"]
        ],
        in_moto=False,
    ),
}
WRITELESS = {"acm.CertificateValidation": "test_edge_kinds.py"}
