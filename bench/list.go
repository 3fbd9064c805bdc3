package main

import "slices"

// workloads lists every subject's workloads, one line a subject.
func workloads() []Workload {
	return slices.Concat(
		interpreterWorkloads(),
		detectWorkloads(),
		paretoWorkloads(),
		plotWorkloads(),
		scriptWorkloads(),
		selectionWorkloads(),
		kernelWorkloads(),
		studyWorkloads(),
		networkWorkloads(),
		rocWorkloads(),
		fileWorkloads(),
		frocWorkloads(),
		simulationWorkloads(),
		datasetWorkloads(),
		curveWorkloads(),
		designWorkloads(),
		modelWorkloads(),
		imageStageWorkloads(),
		filmStageWorkloads(),
		chartWorkloads(),
	)
}
