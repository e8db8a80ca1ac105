rds.Instance:
  type: aws_db_instance
  import: "{identifier}"
  needs: [engine, allocatedStorage, username, passwordSecretRef]
rds.SubnetGroup: {type: aws_db_subnet_group, name: name}
