package main

func kernelWorkloads() []Workload {
	job := func(name, about string, args ...string) Workload {
		return Workload{Name: "kernel/" + name, About: about, Kernel: true, Peers: []Peer{Python("kernels.py", args...)}}
	}
	return []Workload{
		job("start", "jupyter_client's start_new_kernel, which includes its own wait of 0.2 s", "start"),
		job("first-cell", "from launching the kernel to the result of its first cell", "first_cell"),
		job("cell", "the round trip of a new one-line cell", "cell", "earlier=0"),
		job("cell-after-500", "the same, after 500 cells of variables and functions", "cell", "earlier=500"),
		{Name: "kernel/help", About: "list the verbs, and describe one", Cell: "help()\nhelp(roc)"},
	}
}

func init() { register(kernelWorkloads) }
