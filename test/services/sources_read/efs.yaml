terraform-provider-aws 5.31: [efs.FileSystem, efs.MountTarget]
