package main

import (
	"fmt"
	"math"
	"math/rand/v2"
	"path/filepath"
	"slices"

	"github.com/cadxlab/cadxlab/engine/frame"
	"github.com/cadxlab/cadxlab/engine/table"
	"github.com/cadxlab/cadxlab/internal/seed"
)

// agreeWithPandas saves random tables and what each verb makes of them. The peer fails on any difference.
func agreeWithPandas(b *B) {
	const trials = 300
	for trial := range trials {
		saveTrial(b, trial)
	}
	python := filepath.Join(peersFolder(), "py/bin/python")
	script := b.Path("bench/peers/tables.py")
	b.Printf("%s", output(b.run.command(python, "-B", script, "agreement", fmt.Sprint("trials=", trials))))
}

func saveTrial(b *B, trial int) {
	random := seed.New(trial, "agreement")
	span := 8 + random.IntN(1<<random.IntN(9))
	unique := random.Perm(span)[:span*3/4]
	repeating := make([]int, 4+random.IntN(2*span))
	for i := range repeating {
		repeating[i] = random.IntN(span)
	}
	prefix := []string{"", "K", "0.5e-"}[trial%3] // whole numbers, text and fractions
	inputs := []*frame.Frame{keyedTable(random, prefix, "x", repeating), keyedTable(random, prefix, "y", unique)}
	if trial%2 == 1 {
		slices.Reverse(inputs)
	}
	path := func(name string) string { return fmt.Sprint(trial, name, ".csv") }
	save := func(name string, f *frame.Frame) { check(table.Save(b.Ctx, path(name), f)) }
	for k, name := range []string{"a", "b"} {
		save(name, inputs[k])
		inputs[k] = loadTable(b, path(name))
	}
	first, values := inputs[0], inputs[0].Names()[2:]
	for _, unmatched := range []string{"drop", "keep", "left", "right"} {
		options := frame.Join{On: "key", And: []string{"part"}, Unmatched: unmatched}
		save(unmatched, must(first.Join(inputs[1], options)))
	}
	save("stack", must(first.Stack("name", "value", values...)))
	save("unstack", must(must(inputs[1-trial%2].Drop("y2")).Unstack("part", "y", "key")))
	save("concat", must(frame.Concat(inputs...)))
	save("group", must(must(first.GroupBy("key", values[1])).Summary(values[0])))
}

// keyedTable spreads each key over two columns. It adds a column of measurements, and one of codes with gaps.
func keyedTable(random *rand.Rand, prefix, name string, keys []int) *frame.Frame {
	var labels []string
	var parts []int
	var values, codes []float64
	for _, key := range keys {
		labels = append(labels, fmt.Sprint(prefix, key/2))
		parts = append(parts, key%2)
		values = append(values, random.NormFloat64())
		codes = append(codes, []float64{1, 2, math.NaN()}[random.IntN(3)])
	}
	return must(frame.New(
		frame.Text("key", labels), frame.Ints("part", parts),
		frame.Numbers(name, values), frame.Numbers(name+"2", codes),
	))
}
