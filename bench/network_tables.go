package main

import (
	"github.com/cadxlab/cadxlab/engine/bann"
	"github.com/cadxlab/cadxlab/engine/data"
)

func init() { register(networkTableWorkloads) }

// networkTableWorkloads time the default network on the baselines' wide and tall tables.
func networkTableWorkloads() []Workload {
	var fits, converged float64
	train := func(b *B, d *data.Dataset) data.Classifier {
		net := must(bann.Train(b.Ctx, d, bann.Options{}))
		fits++
		if net.Converged {
			converged++
		}
		b.Report("converged", converged/fits)
		return net
	}
	list := []Workload{
		holdoutWorkload("bann-radiomics", "five folds of every radiomics table", radiomicsHoldouts, train),
		holdoutWorkload("bann-tall", "100,000 rows of 50 features", tallHoldout, train),
	}
	for i, w := range list {
		list[i].Go = func(b *B) {
			fits, converged = 0, 0
			w.Go(b)
		}
	}
	list[0].Peers = []Peer{Python("classifiers.py", "forest", "tall=false")}
	return list
}
