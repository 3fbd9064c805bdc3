package main

import (
	"encoding/binary"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"

	"gonum.org/v1/gonum/stat"

	"github.com/cadxlab/cadxlab/engine/bann"
	"github.com/cadxlab/cadxlab/engine/classifiers"
	"github.com/cadxlab/cadxlab/engine/data"
	"github.com/cadxlab/cadxlab/engine/explain"
	"github.com/cadxlab/cadxlab/engine/roc"
	"github.com/cadxlab/cadxlab/engine/table"
	"github.com/cadxlab/cadxlab/engine/trees"
	"github.com/cadxlab/cadxlab/internal/seed"
)

func init() { register(baselineStudies, networkTableStudies) }

// A holdout is a table, with the fold that tests each row. A row of fold -1 only trains.
type holdout struct {
	rows  *data.Dataset
	fold  []int
	folds int
}

// inFolds deals the rows of each class to the folds in turn.
func inFolds(rows *data.Dataset, folds int) holdout {
	h := holdout{rows: rows, folds: folds}
	var counts [2]int
	for _, class := range rows.Truth() {
		h.fold = append(h.fold, counts[class]%folds)
		counts[class]++
	}
	return h
}

// radiomicsHoldouts has five folds of each table.
func radiomicsHoldouts(b *B) (list []holdout) {
	folder := dataFolder("RADIOMICS", "radMLBench's tables")
	paths := must(filepath.Glob(filepath.Join(folder, "*.csv.gz")))
	if paths == nil {
		check(fmt.Errorf("there are no radMLBench tables in %s", folder))
	}
	for _, path := range paths {
		rows := must(table.Load(b.Ctx, path, table.Options{Truth: "Target", Ignore: []string{"ID"}}))
		list = append(list, inFolds(rows, 5))
	}
	return list
}

// tallHoldout has 100,000 training rows and 20,000 test rows of 50 normal features. The
// log-odds are linear in ten, and have a product of two and the size of another.
func tallHoldout(*B) []holdout {
	const (
		training = 100_000
		rows     = 120_000
		width    = 50
	)
	random, p := seed.New(1, "tall"), data.Parts{Features: make([][]float64, width)}
	h := holdout{fold: make([]int, rows), folds: 1}
	for i := range rows {
		var x [width]float64
		for j := range x {
			x[j] = random.NormFloat64()
			p.Features[j] = append(p.Features[j], x[j])
		}
		logOdds := x[10]*x[11] + math.Abs(x[12]) - 0.8
		for _, value := range x[:10] {
			logOdds += 0.35 * value
		}
		p.Truth = append(p.Truth, int(random.Float64()+1/(1+math.Exp(-logOdds))))
		if i < training {
			h.fold[i] = -1
		}
	}
	h.rows = must(data.New(p))
	return []holdout{h}
}

// write stores float64 values for the peers: the number of rows, then each feature, the truth and the fold.
func (h holdout) write(path string) {
	values := []float64{float64(h.rows.Len())}
	for _, feature := range h.rows.Parts().Features {
		values = append(values, feature...)
	}
	for _, column := range [][]int{h.rows.Truth(), h.fold} {
		for _, x := range column {
			values = append(values, float64(x))
		}
	}
	check(os.WriteFile(path, must(binary.Append(nil, binary.LittleEndian, values)), 0o600))
}

// A holdoutTrainer trains a classifier.
type holdoutTrainer func(*B, *data.Dataset) data.Classifier

// test returns the AUC and the log loss of the tested rows, pooled over the folds.
func (h holdout) test(b *B, train holdoutTrainer) (auc, loss float64) {
	var values []float64
	var truth []int
	for fold := range h.folds {
		outside, inside := data.Partition(h.fold, fold)
		s := must(train(b, h.rows.Subset(outside)).Score(b.Ctx, h.rows.Subset(inside)))
		values, truth = append(values, s.Value...), append(truth, s.Truth...)
	}
	for i, p := range values {
		loss -= math.Log(max(math.Abs(float64(1-truth[i])-p), 1e-15)) / float64(len(values))
	}
	return new(roc.Ranker).AUC(values, truth), loss
}

func holdoutWorkload(name, about string, holdouts func(*B) []holdout, train holdoutTrainer) Workload {
	return Workload{
		Name: "classifiers/" + name, About: about, Long: true,
		Files: func(b *B) {
			for i, h := range holdouts(b) {
				h.write(fmt.Sprintf("%02d.table", i))
			}
		},
		Go: func(b *B) {
			list := holdouts(b)
			var auc, loss float64
			b.Time(func() {
				auc, loss = 0, 0
				for _, h := range list {
					a, l := h.test(b, train)
					auc, loss = auc+a/float64(len(list)), loss+l/float64(len(list))
				}
			})
			b.Report("AUC", auc)
			b.Report("log loss", loss)
		},
	}
}

// baselineStudies judge the baselines on wide and on tall tables.
func baselineStudies() (list []Workload) {
	const tallTrees = 20 // the peers take many minutes over 500
	for _, name := range []string{"forest", "boosting", "lasso", "ridge", "logistic", "lda"} {
		train := func(b *B, d *data.Dataset) data.Classifier {
			if name == "forest" && d.Len() > 10_000 {
				return must(trees.TrainForest(b.Ctx, d, trees.Forest{Trees: tallTrees}))
			}
			return must(must(classifiers.Trainer(name, classifiers.Settings{}))(b.Ctx, d))
		}
		wide := holdoutWorkload(name+"-radiomics", "five folds of every radiomics table", radiomicsHoldouts, train)
		tall := holdoutWorkload(name+"-tall", "100,000 rows of 50 features", tallHoldout, train)
		if name == "logistic" || name == "lda" {
			list = append(list, wide)
			continue
		}
		wide.Peers = []Peer{Python("classifiers.py", name, "tall=false")}
		tall.Peers = []Peer{Python("classifiers.py", name, "tall=true")}
		if name == "boosting" {
			wide.Peers = append(wide.Peers, Python("classifiers.py", "lightgbm", "tall=false"))
			tall.Peers = append(tall.Peers, Python("classifiers.py", "lightgbm", "tall=true"))
		} else {
			wide.Peers = append(wide.Peers, R("classifiers.R", name, "tall=FALSE"))
			tall.Peers = append(tall.Peers, R("classifiers.R", name, "tall=TRUE"))
		}
		list = append(list, wide, tall)
	}
	return list
}

// explanationStudy trains each classifier on every radiomics table with two seeds, and counts
// how many of their ten most important groups are the same.
func explanationStudy(b *B) {
	b.Printf("| classifier | groups shared, mean | least | groups in a table, mean |\n|---|---|---|---|")
	list := radiomicsHoldouts(b)
	for _, name := range []string{"bann", "forest", "boosting"} {
		var shared []float64
		groups := 0
		for _, h := range list {
			var tops [2][]string
			for s := range tops {
				c := must(must(classifiers.Trainer(name, classifiers.Settings{Seed: s}))(b.Ctx, h.rows))
				e := must(explain.Explain(b.Ctx, c, h.rows, explain.Options{Seed: s}))
				tops[s], groups = e.Top(10), groups+len(e.Groups)
			}
			common := slices.DeleteFunc(tops[0], func(group string) bool { return !slices.Contains(tops[1], group) })
			shared = append(shared, float64(len(common)))
		}
		b.Printf("| %s | %.1f | %v | %d |", name, stat.Mean(shared, nil), slices.Min(shared), groups/2/len(list))
	}
}

// networkTableStudies give the default network the baselines' wide and tall tables.
func networkTableStudies() []Workload {
	counting := func() holdoutTrainer {
		var fits, converged float64
		return func(b *B, d *data.Dataset) data.Classifier {
			net := must(bann.Train(b.Ctx, d, bann.Options{}))
			fits++
			if net.Converged {
				converged++
			}
			b.Report("converged", converged/fits)
			return net
		}
	}
	wide := holdoutWorkload("bann-radiomics", "five folds of every radiomics table", radiomicsHoldouts, counting())
	wide.Peers = []Peer{Python("classifiers.py", "forest", "tall=false")}
	return []Workload{
		wide,
		holdoutWorkload("bann-tall", "100,000 rows of 50 features", tallHoldout, counting()),
		longStudy("classifiers/explain-radiomics", "importance under two seeds", explanationStudy),
	}
}
