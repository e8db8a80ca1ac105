FileSystem: {differs: {creationToken: CloudFormation makes the token up.}}
