Distribution:
  differs:
    staging: CloudFormation has it inside DistributionConfig, and no update can change it
OriginAccessControl:
  differs:
    name: with no token and no tags, only the name finds the object of a lost create
