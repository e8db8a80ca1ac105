"""A function's zip."""

import io
import zipfile


def provide(aws, google, document, kinds):
    fields = document["spec"]["forProvider"]
    if document["kind"] == "Function" and "Object" not in kinds:
        s3, code = aws.client("s3"), io.BytesIO()
        with zipfile.ZipFile(code, "w") as archive:
            archive.writestr("index.py", "def handler(event, context): pass\n")
        s3.create_bucket(Bucket=fields["s3Bucket"])
        s3.put_object(Bucket=fields["s3Bucket"], Key=fields["s3Key"], Body=code.getvalue())
