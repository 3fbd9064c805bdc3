package main

import (
	"fmt"
	"math"
	"path/filepath"
	"slices"

	"github.com/cadxlab/cadxlab/engine/frame"
	"github.com/cadxlab/cadxlab/engine/table"
	"github.com/cadxlab/cadxlab/internal/seed"
)

func init() { register(tableWorkloads) }

// writeStudy writes n lesions of n/2 patients, and the patients, each in random order.
// A patient has a number and a code, either of which can be the key.
func writeStudy(b *B, n int) {
	random := seed.New(1, "study tables")
	patientColumns := func(numbers []int) []frame.Column {
		codes := make([]string, len(numbers))
		for i, number := range numbers {
			codes[i] = fmt.Sprintf("P%07d", number)
		}
		return []frame.Column{frame.Ints("number", numbers), frame.Text("code", codes)}
	}
	drawn := func(name string, rows int, draw func() float64) frame.Column {
		values := make([]float64, rows)
		for i := range values {
			values[i] = draw()
		}
		return frame.Numbers(name, values)
	}
	measured := func() float64 { return math.Round(1e4*random.NormFloat64()) / 1e4 }
	owners, sites := random.Perm(n), make([]string, n)
	for i := range owners {
		owners[i], sites[i] = owners[i]/2, fmt.Sprint("site ", random.IntN(40))
	}
	lesions := append(patientColumns(owners), frame.Text("site", sites),
		drawn("scanner", n, func() float64 { return float64(random.IntN(1000)) }),
		drawn("r1", n, measured), drawn("r2", n, measured), drawn("r3", n, measured))
	patients := append(patientColumns(random.Perm(n/2)), drawn("age", n/2, measured), drawn("weight", n/2, measured))
	for _, name := range []string{"lesions.csv", "lesions.parquet"} {
		check(table.Save(b.Ctx, name, must(frame.New(lesions...))))
	}
	check(table.Save(b.Ctx, "patients.csv", must(frame.New(patients...))))
}

// tableJob times one verb on the study's tables, which are loaded already.
func tableJob(name, about, cell string, do func(b *B, lesions, patients *frame.Frame) (*frame.Frame, error)) job {
	return job{
		name: "tables/" + name, about: about, sizes: []int{1000, 1_000_000}, files: writeStudy,
		prepare: func(b *B, _ int) func() {
			lesions := must(table.LoadTable(b.Ctx, "lesions.csv", table.Layout{}))
			patients := must(table.LoadTable(b.Ctx, "patients.csv", table.Layout{}))
			return func() { must(do(b, lesions, patients)) }
		},
		setup: `lesions, patients := loadTable("lesions.csv"), loadTable("patients.csv")`, cell: cell + ".Len()",
		peers: []Peer{Python("tables.py", "verb", "name="+name)},
	}
}

func tableWorkloads() []Workload {
	type verb = func(b *B, lesions, patients *frame.Frame) (*frame.Frame, error)
	join := func(key, other string) verb {
		return func(_ *B, lesions, patients *frame.Frame) (*frame.Frame, error) {
			return lesions.Join(must(patients.Drop(other)), frame.Join{On: key})
		}
	}
	group := func(keys ...string) verb {
		return func(_ *B, lesions, _ *frame.Frame) (*frame.Frame, error) {
			return must(lesions.GroupBy(keys...)).Mean("r1")
		}
	}
	load := func(path string) verb {
		return func(b *B, _, _ *frame.Frame) (*frame.Frame, error) {
			return table.LoadTable(b.Ctx, path, table.Layout{})
		}
	}
	stack := func(_ *B, lesions, _ *frame.Frame) (*frame.Frame, error) {
		return lesions.Stack("reader", "rating", "r1", "r2", "r3")
	}
	concat := func(_ *B, lesions, _ *frame.Frame) (*frame.Frame, error) { return frame.Concat(lesions, lesions) }
	return append(sized(
		tableJob("load", "a CSV of %d lesions, with codes and sites", `loadTable("lesions.csv")`, load("lesions.csv")),
		tableJob("parquet", "the %d lesions from Parquet", `loadTable("lesions.parquet")`, load("lesions.parquet")),
		tableJob("join", "%d lesions to their patients, by number",
			`lesions.Join(patients.Drop("code"), Join{On: "number"})`, join("number", "code")),
		tableJob("join-text", "%d lesions to their patients, by code",
			`lesions.Join(patients.Drop("number"), Join{On: "code"})`, join("code", "number")),
		tableJob("stack", "three readers' columns of %d lesions", `lesions.Stack("reader", "rating", "r?")`, stack),
		tableJob("concat", "two tables of %d lesions", "concat(lesions, lesions)", concat),
		tableJob("group", "a mean of %d lesions for each of 1,000 numbers",
			`lesions.GroupBy("scanner").Mean("r1")`, group("scanner")),
		tableJob("group-text", "a mean of %d lesions by site and scanner",
			`lesions.GroupBy("site", "scanner").Mean("r1")`, group("site", "scanner")),
		tableJob("group-patients", "a mean of %d lesions for each patient's code",
			`lesions.GroupBy("code").Mean("r1")`, group("code")),
	), Workload{
		Name: "tables/scores", About: "saving and loading 2,000 cross-validated scores, and their interval",
		Setup: "lda := func(d *Dataset) Classifier { return trainLDA(d) }\n" +
			"s := crossValidate(simulate(Binormal{D: 5}, 2000, 1), lda)",
		Cell: `save("scores.csv", s); roc(loadScores("scores.csv")).Low`,
	}, Workload{
		Name: "tables/agreement", About: "joins, stacking and grouping of random tables, checked by pandas",
		Long: true, Go: agreeWithPandas,
	})
}

// agreeWithPandas saves random tables and what each verb makes of them. The peer fails on any difference.
func agreeWithPandas(b *B) {
	const trials = 300
	for trial := range trials {
		random := seed.New(trial, "agreement")
		keyed := func(value string, keys []int) *frame.Frame {
			labels, parts := make([]string, len(keys)), make([]int, len(keys))
			values, others := make([]float64, len(keys)), make([]float64, len(keys))
			for i, key := range keys {
				labels[i], parts[i] = fmt.Sprint([]string{"", "K", "0.5e-"}[trial%3], key/2), key%2
				values[i], others[i] = random.NormFloat64(), []float64{1, 2, math.NaN()}[random.IntN(3)]
			}
			return must(frame.New(frame.Text("key", labels), frame.Ints("part", parts),
				frame.Numbers(value, values), frame.Numbers(value+"2", others)))
		}
		span := 8 + random.IntN(1<<random.IntN(9))
		unique, repeating := random.Perm(span)[:span*3/4], make([]int, 4+random.IntN(2*span))
		for i := range repeating {
			repeating[i] = random.IntN(span)
		}
		inputs := []*frame.Frame{keyed("x", repeating), keyed("y", unique)}
		if trial%2 == 1 {
			slices.Reverse(inputs)
		}
		save := func(name string, f *frame.Frame) { check(table.Save(b.Ctx, fmt.Sprint(trial, name, ".csv"), f)) }
		for k, name := range []string{"a", "b"} {
			save(name, inputs[k])
			inputs[k] = must(table.LoadTable(b.Ctx, fmt.Sprint(trial, name, ".csv"), table.Layout{}))
		}
		first, values := inputs[0], inputs[0].Names()[2:]
		for _, unmatched := range []string{"drop", "keep", "left", "right"} {
			save(unmatched, must(first.Join(inputs[1],
				frame.Join{On: "key", And: []string{"part"}, Unmatched: unmatched})))
		}
		save("stack", must(first.Stack("name", "value", values...)))
		save("unstack", must(must(inputs[1-trial%2].Drop("y2")).Unstack("part", "y", "key")))
		save("concat", must(frame.Concat(inputs...)))
		save("group", must(must(first.GroupBy("key", values[1])).Summary(values[0])))
	}
	python := filepath.Join(peersFolder(), "py/bin/python")
	b.Printf("%s", output(b.run.command(python, "-B", b.Path("bench/peers/tables.py"), "agreement",
		fmt.Sprint("trials=", trials))))
}
