package main

func init() { register(kernelJobs) }

func kernelJobs() []Workload {
	throughJupyter := func(name, about string, args ...string) Workload {
		peers := []Peer{Python("kernels.py", args...)}
		return Workload{Name: "kernel/" + name, About: about, Kernel: true, Peers: peers}
	}
	return []Workload{
		throughJupyter("first-cell", "from launching the kernel to the result of its first cell", "first_cell"),
		throughJupyter("cell", "the round trip of a one-line cell, after 500 others", "cell", "earlier=500"),
	}
}
