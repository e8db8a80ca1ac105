permissions:
  - {calls: ["*.operations.get"], is: []} # whoever starts an operation may read it
