package main

import "slices"

// workloads lists every subject's workloads, one line a subject.
func workloads() []Workload {
	return slices.Concat(
		paretoWorkloads(),
		selectionWorkloads(),
		kernelWorkloads(),
		studyWorkloads(),
		networkWorkloads(),
	)
}
