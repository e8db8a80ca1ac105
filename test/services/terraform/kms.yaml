kms.Alias: {type: aws_kms_alias, name: name, prefix: alias/, import: "alias/{id}"}
kms.Key: {type: aws_kms_key}
