efs.FileSystem: {type: aws_efs_file_system}
efs.MountTarget: {type: aws_efs_mount_target}
