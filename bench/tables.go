package main

import (
	"fmt"

	"github.com/cadxlab/cadxlab/engine/frame"
	"github.com/cadxlab/cadxlab/engine/simulate"
	"github.com/cadxlab/cadxlab/engine/table"
)

func init() { register(tableWorkloads, tableSteps) }

const millionRows = 1_000_000

func tableWorkloads() []Workload {
	features := wideJob("tables/load", "a CSV of %d rows and 40 columns", "wide.csv", 500, millionRows)
	features.files = func(_ *B, n int) { writeWide("wide.csv", n, 6) }

	workbook := wideJob("tables/workbook", "an XLSX sheet of %d rows and 40 columns", "wide.xlsx", 100, 5000)
	workbook.files = func(b *B, n int) {
		writeLabelled(b, "wide.xlsx", must(simulate.Sample(b.Ctx, simulate.Features{Total: wideFeatures}, n, 1)))
	}
	return append(sized(features, workbook, preparingJob()), Workload{
		Name: "tables/agreement", About: "joins, stacking and grouping of random tables, checked by pandas",
		Long: true, Go: agreeWithPandas,
	})
}

// wideJob loads a dataset from a file of features. The caller says how the file is written.
func wideJob(name, about, path string, sizes ...int) job {
	return job{
		name: name, about: about, sizes: sizes,
		prepare: func(b *B, _ int) func() {
			return func() { must(table.Load(b.Ctx, path, table.Options{Truth: "truth"})) }
		},
		cell:  fmt.Sprintf(`load(%q, Table{Truth: "truth"}).Len()`, path),
		peers: []Peer{Python("tables.py", "load", "path="+path)},
	}
}

func loadTable(b *B, path string) *frame.Frame {
	return must(table.LoadTable(b.Ctx, path, table.Layout{}))
}

func preparingJob() job {
	return job{
		name:  "tables/prepare",
		about: "load %d lesions and their patients, join, stack three readers, and average by patient and reader",
		sizes: []int{1000, millionRows},
		files: writeStudy,
		prepare: func(b *B, _ int) func() {
			return func() {
				patients := must(loadTable(b, "patients.csv").Drop("number"))
				joined := must(loadTable(b, "lesions.csv").Join(patients, frame.Join{On: "code"}))
				long := must(joined.Stack("reader", "rating", "r?"))
				means := must(must(long.GroupBy("code", "reader")).Mean("rating"))
				b.Report("mean", must(means.Mean("rating")))
			}
		},
		cell: `loadTable("lesions.csv").Join(loadTable("patients.csv").Drop("number"), Join{On: "code"}).
			Stack("reader", "rating", "r?").GroupBy("code", "reader").Mean("rating").Len()`,
		peers: []Peer{Python("tables.py", "prepare")},
	}
}

// tableSteps time each step of preparing a large table by itself, and the loading of other kinds of file.
func tableSteps() []Workload {
	const fewerRows = millionRows / 10
	digits := wideJob("digits", "a CSV of %d rows and 40 columns, with all their digits", "digits.csv", fewerRows)
	digits.files = func(_ *B, n int) { writeWide("digits.csv", n, -1) }

	semicolons := wideJob("semicolons", "a CSV of %d rows and 40 columns, from Excel", "semicolons.csv", fewerRows)
	semicolons.files = func(_ *B, n int) {
		writeWide("semicolons.csv", n, 6)
		resaveAsExcelDoes("semicolons.csv")
	}
	var steps []Workload
	for _, j := range append(verbSteps(), digits, semicolons,
		loadingStep("csv", "a CSV of %d lesions, with codes and sites", "lesions.csv"),
		loadingStep("parquet", "the %d lesions from Parquet", "lesions.parquet"),
	) {
		w := j.at(j.sizes[0])
		w.Name, w.Long = "tables-steps/"+j.name, true
		steps = append(steps, w)
	}
	return steps
}

func loadingStep(name, about, path string) job {
	return job{
		name: name, about: about, sizes: []int{millionRows}, files: writeStudy,
		prepare: func(b *B, _ int) func() { return func() { loadTable(b, path) } },
		cell:    fmt.Sprintf("loadTable(%q).Len()", path),
		peers:   []Peer{Python("tables.py", "load", "path="+path)},
	}
}

// A tableVerb works on the lesions and one other table, which are loaded already.
type tableVerb func(lesions, other *frame.Frame) (*frame.Frame, error)

func verbSteps() []job {
	join := func(key, unused string) tableVerb {
		return func(lesions, patients *frame.Frame) (*frame.Frame, error) {
			return lesions.Join(must(patients.Drop(unused)), frame.Join{On: key})
		}
	}
	group := func(keys ...string) tableVerb {
		return func(lesions, _ *frame.Frame) (*frame.Frame, error) {
			return must(lesions.GroupBy(keys...)).Mean("r1")
		}
	}
	stack := func(lesions, _ *frame.Frame) (*frame.Frame, error) { return lesions.Stack("reader", "rating", "r?") }
	concat := func(lesions, more *frame.Frame) (*frame.Frame, error) { return frame.Concat(lesions, more) }
	return []job{
		verbStep("join", "%d lesions to their patients, by number",
			`lesions.Join(other.Drop("code"), Join{On: "number"})`, join("number", "code")),
		verbStep("join-text", "%d lesions to their patients, by code",
			`lesions.Join(other.Drop("number"), Join{On: "code"})`, join("code", "number")),
		verbStep("stack", "three readers' columns of %d lesions", `lesions.Stack("reader", "rating", "r?")`, stack),
		verbStep("concat", "two files of %d lesions", "concat(lesions, other)", concat),
		verbStep("group", "a mean of %d lesions for each of 1,000 numbers",
			`lesions.GroupBy("scanner").Mean("r1")`, group("scanner")),
		verbStep("group-text", "a mean of %d lesions by site and scanner",
			`lesions.GroupBy("site", "scanner").Mean("r1")`, group("site", "scanner")),
		verbStep("group-patients", "a mean of %d lesions for each patient's code",
			`lesions.GroupBy("code").Mean("r1")`, group("code")),
	}
}

func verbStep(name, about, cell string, verb tableVerb) job {
	otherPath := "patients.csv"
	if name == "concat" {
		otherPath = "lesions.parquet"
	}
	return job{
		name: name, about: about, sizes: []int{millionRows}, files: writeStudy,
		prepare: func(b *B, _ int) func() {
			lesions, other := loadTable(b, "lesions.csv"), loadTable(b, otherPath)
			return func() { must(verb(lesions, other)) }
		},
		setup: fmt.Sprintf(`lesions, other := loadTable("lesions.csv"), loadTable(%q)`, otherPath),
		cell:  cell + ".Len()",
		peers: []Peer{Python("tables.py", "step", "name="+name)},
	}
}
