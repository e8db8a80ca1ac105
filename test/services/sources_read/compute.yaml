magic-modules: [compute.Address, compute.Firewall, compute.GlobalAddress, compute.Network, compute.Router, compute.RouterNAT, compute.Subnetwork]
