permissions:
  - {calls: ["*.projects.getIamPolicy"], is: [resourcemanager.projects.getIamPolicy]}
  - {calls: ["*.projects.setIamPolicy"], is: [resourcemanager.projects.setIamPolicy]}
  - {calls: ["*.projects.get"], is: [resourcemanager.projects.get]}
