"""A policy's repository."""


def provide(aws, google, document, kinds):
    fields = document["spec"]["forProvider"]
    if document["kind"] == "LifecyclePolicy" and "Repository" not in kinds:
        aws.client("ecr", fields["region"]).create_repository(repositoryName=fields["repository"])
