package main
func networkStudies() []Workload { return nil }
