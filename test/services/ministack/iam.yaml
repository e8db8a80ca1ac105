iam.Group: {because: has no UpdateGroup, without: [path]}
iam.OpenIDConnectProvider: {because: shows the URL with its scheme}
iam.Role: {because: drops empty parameters, without: [description]}
iam.User: {because: has no UpdateUser or ListSSHPublicKeys}
iam.ServiceLinkedRole: {because: ignores CustomSuffix}
