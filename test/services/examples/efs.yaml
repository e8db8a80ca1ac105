listings:
  describe_file_systems: "FileSystems[].FileSystemId"
