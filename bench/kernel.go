package main

func init() { register(kernelJobs) }

func kernelJobs() []Workload {
	return []Workload{{
		Name:   "kernel/first-cell",
		About:  "from launching the kernel to the result of its first cell",
		Kernel: true,
		Peers:  []Peer{Python("kernels.py", "first_cell")},
	}, {
		Name:   "kernel/cell",
		About:  "the round trip of a one-line cell, after 500 others",
		Kernel: true,
		Peers:  []Peer{Python("kernels.py", "cell", "earlier=500")},
		Target: 3,
	}}
}
