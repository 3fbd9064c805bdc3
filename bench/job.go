package main

import (
	"fmt"
	"slices"
)

// A job is a task that a user waits for, at any size n.
type job struct {
	name, about string // about has a %d for the size
	sizes       []int  // a small and a large one; none if the job has no size

	files       func(b *B, n int)
	prepare     func(b *B, n int) (timed func()) // through the Go API
	setup, cell string                           // which see n as a constant
	peers       []Peer                           // which get n as an argument
}

// sized makes a workload of each job at each of its sizes.
func sized(jobs ...job) (list []Workload) {
	for _, j := range jobs {
		if j.sizes == nil {
			list = append(list, j.at(0))
			continue
		}
		small := j.at(j.sizes[0])
		small.Name += "-small"
		list = append(list, small, j.at(j.sizes[1]))
	}
	return list
}

func (j job) at(n int) Workload {
	w := Workload{Name: j.name, About: j.about, Setup: j.setup, Cell: j.cell, Peers: slices.Clone(j.peers)}
	if j.sizes != nil {
		w.About = fmt.Sprintf(j.about, n)
		w.Setup = fmt.Sprintf("const n = %d\n%s", n, j.setup)
		for i, p := range w.Peers {
			w.Peers[i].args = append(slices.Clone(p.args), fmt.Sprint("n=", n))
		}
	}
	if j.files != nil {
		w.Files = func(b *B) { j.files(b, n) }
	}
	if j.prepare != nil {
		w.Go = func(b *B) { b.Time(j.prepare(b, n)) }
	}
	return w
}
