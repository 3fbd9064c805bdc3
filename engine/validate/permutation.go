package validate

import (
	"cmp"
	"context"
	"fmt"
	"math/rand/v2"
	"slices"

	"github.com/cadxlab/cadxlab/engine/data"
	"github.com/cadxlab/cadxlab/internal/parallel"
	"github.com/cadxlab/cadxlab/internal/seed"
)

// Permutation sizes a permutation test, and the cross-validation that it repeats.
//
//cadxlab:options Permutation
type Permutation struct {
	Count int    // the number of permutations; 1,000 by default
	Folds int    // as in CV
	By    string // as in CV; labels are then permuted within each of its values
	Seed  int
}

const (
	defaultPermutations = 1000
	mostPermutations    = 1_000_000
)

// A Significance compares a cross-validated AUC with those of permuted labels.
//
//cadxlab:type Significance
type Significance struct {
	P      float64     // (1 + the permutations that did as well) / (1 + all permutations)
	AUC    float64     // with the true labels; within sites with By, and the mean over pairs for many classes
	Null   []float64   // the AUC of each permutation
	Scores data.Scores // cross-validated, with the true labels
}

// PermutationTest tests whether a whole procedure does better than chance. It shuffles the
// labels among the cases and cross-validates again, Count times. Every step that learns from
// the labels, including feature selection, belongs in the trainer. It refuses leakage, as
// crossValidate does.
//
//	trainer := func(d *Dataset) Classifier { return trainLDA(d) }
//	permutationTest(simulate(Binormal{D: 2, A: 0.5}, 60, 1), trainer, Permutation{Count: 99}).P
//
//cadxlab:verb permutationTest
func PermutationTest(
	ctx context.Context, d *data.Dataset, trainer data.Trainer, options Permutation,
) (*Significance, error) {
	count := cmp.Or(options.Count, defaultPermutations)
	if count < 1 || count > mostPermutations {
		return nil, fmt.Errorf("Count is %d, but must be from 1 to %d", count, mostPermutations)
	}
	task := parallel.Begin(ctx, "permutationTest", count+1)
	defer task.End()
	run := func(ctx context.Context, d *data.Dataset) (data.Scores, float64, error) {
		defer task.Advance(1)
		s, err := CrossValidate(ctx, d, trainer, CV{Folds: options.Folds, By: options.By, Seed: options.Seed})
		if err != nil {
			return s, 0, err
		}
		area, err := meanArea(s)
		return s, area, err
	}
	scores, area, err := run(ctx, d)
	if err != nil {
		return nil, err
	}
	blocks := exchangeable(scores, scores.Validation.By != "")
	null, err := parallel.Map(ctx, count, func(ctx context.Context, i int) (float64, error) {
		parts := d.Parts()
		parts.Truth = blocks.permute(parts.Truth, seed.New(options.Seed, "permutationTest", i))
		permuted, err := data.New(parts)
		if err != nil {
			return 0, err
		}
		_, area, err := run(ctx, permuted)
		if err != nil && ctx.Err() == nil {
			err = fmt.Errorf("permutation %d: %w", i+1, err)
		}
		return area, err
	})
	if err != nil {
		return nil, err
	}
	asGood := 1 // the true labels are one of the permutations, which keeps the test exact
	for _, x := range null {
		if x >= area-1e-12 {
			asGood++
		}
	}
	return &Significance{P: float64(asGood) / float64(count+1), AUC: area, Null: null, Scores: scores}, nil
}

// blocks hold cases that may swap labels, each case as its rows.
type blocks [][][]int

// exchangeable lets any cases swap if each has one label. Otherwise only cases
// with as many rows do, so that labels stay as alike within a case as they were.
func exchangeable(s data.Scores, withinFolds bool) (b blocks) {
	cases := data.GroupCases(s.Case, s.Truth)
	rowsOf := make([][]int, len(cases.Class))
	mixed := false
	for row, number := range cases.Of {
		rowsOf[number] = append(rowsOf[number], row)
		mixed = mixed || s.Truth[row] != cases.Class[number]
	}
	type kind struct{ fold, rows int }
	blockOf := map[kind]int{}
	for _, rows := range rowsOf {
		var k kind
		if withinFolds {
			k.fold = s.Validation.Fold[rows[0]]
		}
		if mixed {
			k.rows = len(rows)
		}
		if _, ok := blockOf[k]; !ok {
			blockOf[k] = len(b)
			b = append(b, nil)
		}
		b[blockOf[k]] = append(b[blockOf[k]], rows)
	}
	return b
}

// permute gives each case the labels of another in its block, in random order.
func (b blocks) permute(truth []int, random *rand.Rand) []int {
	permuted := slices.Clone(truth)
	for _, cases := range b {
		for to, from := range random.Perm(len(cases)) {
			for i, j := range random.Perm(len(cases[to])) {
				permuted[cases[to][i]] = truth[cases[from][j%len(cases[from])]]
			}
		}
	}
	return permuted
}
