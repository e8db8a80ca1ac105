"""Certificate Manager as AWS runs it."""

import json
from dataclasses import replace

from harness.corrections.chain import Moto, corrects
from harness.proxy.calls import Call
from harness.proxy.documents import output_of, picked, reply_with, request_of
from harness.proxy.replies import Reply, error


@corrects("RequestCertificate", "UpdateCertificateOptions", "DescribeCertificate")
def a_certificate_keeps_its_settings(call: Call, moto: Moto) -> Reply:
    """Reads spell an algorithm with a hyphen, and have a record only for validation by DNS."""
    request = request_of(call)
    if call.operation == "UpdateCertificateOptions":
        kept = moto.memory[request["CertificateArn"]]
        kept["Options"] = kept.get("Options", {}) | request["Options"]
        return reply_with(call, {})
    if "Options" in request:  # moto's listing fails without this member
        options = {"Options": {"Export": "DISABLED"} | request["Options"]}
        call = replace(call, body=json.dumps(request | options).encode())
    if not (reply := moto.send(call)).ok:
        return reply
    output = output_of(call, reply)
    if call.mutating:
        kept = picked(request, "KeyAlgorithm", "Options", "ValidationMethod")
        moto.memory.setdefault(output["CertificateArn"], kept)
        return reply
    shown, kept = output["Certificate"], moto.memory.get(request["CertificateArn"], {})
    shown["KeyAlgorithm"] = kept.get("KeyAlgorithm", shown["KeyAlgorithm"]).replace("_", "-")
    usual = {"CertificateTransparencyLoggingPreference": "ENABLED", "Export": "DISABLED"}
    shown["Options"] = usual | kept.get("Options", {})
    for each in shown.get("DomainValidationOptions", []):
        if kept.get("ValidationMethod") == "EMAIL":
            del each["ResourceRecord"]
            each |= {
                "ValidationMethod": "EMAIL",
                "ValidationEmails": [f"admin@{each['DomainName']}"],
            }
    return reply_with(call, output)


@corrects("ImportCertificate")
def a_reimport_keeps_the_tags(call: Call, moto: Moto) -> Reply:
    subject = picked(call.params, "CertificateArn")
    if subject and "Tags" in call.params:
        return error(call, "ValidationException", "A reimport takes no tags.")
    tags = moto.client.list_tags_for_certificate(**subject)["Tags"] if subject else []
    if (reply := moto.send(call)).ok and tags:
        moto.client.add_tags_to_certificate(**subject, Tags=tags)
    return reply
