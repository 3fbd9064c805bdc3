package main

// subjects make the workloads, in the order of their files' names.
var subjects []func() []Workload

// register adds a file's workloads. The file calls it from init.
func register(more ...func() []Workload) { subjects = append(subjects, more...) }

// workloads lists every subject's workloads.
func workloads() (all []Workload) {
	for _, subject := range subjects {
		all = append(all, subject()...)
	}
	return all
}
