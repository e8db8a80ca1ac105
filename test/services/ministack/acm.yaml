acm.Certificate: {because: "shows only the options of the last update", without: []}
