package onnx

import "github.com/cadxlab/cadxlab/engine/trees"

// ensemble keeps the thresholds in float64, so that no row crosses one by rounding.
func (g *graph) ensemble(e trees.Parts, x value) value {
	var nodes struct {
		trees, ids, features, lefts, rights []int
		modes                               []string
		thresholds                          []float64
	}
	var leaves struct {
		trees, ids, classes []int
		values              []float64
	}
	for number, t := range e.Trees {
		for at, n := range t.Nodes {
			mode, right := "BRANCH_LEQ", n.Next+1
			if n.Feature == trees.Leaf {
				for k, value := range t.ValuesOf(n) {
					leaves.trees = append(leaves.trees, number)
					leaves.ids = append(leaves.ids, at)
					leaves.classes = append(leaves.classes, t.Class+k)
					leaves.values = append(leaves.values, value)
				}
				n = trees.Node{}
				mode, right = "LEAF", 0
			}
			nodes.trees = append(nodes.trees, number)
			nodes.ids = append(nodes.ids, at)
			nodes.modes = append(nodes.modes, mode)
			nodes.features = append(nodes.features, int(n.Feature))
			nodes.lefts = append(nodes.lefts, int(n.Next))
			nodes.rights = append(nodes.rights, int(right))
			nodes.thresholds = append(nodes.thresholds, n.Threshold)
		}
	}
	classes := len(e.Base)
	filled := g.wherePresent(x, x, g.constant(tensor(e.Inputs.Mean, len(e.Inputs.Mean))))
	sums := g.add(node{
		domain: machineLearning, operator: "TreeEnsembleRegressor", inputs: []value{filled},
		attributes: []attribute{
			intAttribute("n_targets", classes),
			intsAttribute("nodes_treeids", nodes.trees...),
			intsAttribute("nodes_nodeids", nodes.ids...),
			textsAttribute("nodes_modes", nodes.modes),
			intsAttribute("nodes_featureids", nodes.features...),
			tensorAttribute("nodes_values_as_tensor", nodes.thresholds),
			intsAttribute("nodes_truenodeids", nodes.lefts...),
			intsAttribute("nodes_falsenodeids", nodes.rights...),
			intsAttribute("target_treeids", leaves.trees...),
			intsAttribute("target_nodeids", leaves.ids...),
			intsAttribute("target_ids", leaves.classes...),
			tensorAttribute("target_weights_as_tensor", leaves.values),
		},
	})
	sums = g.op("Add", g.double(sums), g.constant(tensor(e.Base, classes)))
	if e.Shares {
		return g.leaveRest(sums, classes)
	}
	return g.op("Softmax", sums)
}
