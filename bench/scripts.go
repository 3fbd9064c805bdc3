package main

import (
	"fmt"
	"os"
	"strings"

	"github.com/cadxlab/cadxlab/notebooks/document"
	"github.com/cadxlab/cadxlab/stdlib"
)

func init() { register(reportJobs) }

// reportJobs run a whole notebook to a file. The peer runs its twin in Python on
// ipykernel, whose start it must wait for.
func reportJobs() []Workload {
	return []Workload{reportJob("scripts/report-small", 3), reportJob("scripts/report", 60)}
}

const reportStep = `
// %%%% [markdown]
// ## Step %d
// We add $x_%[1]d^2$.

// %%%%
x%[1]d := n + %[1]d
fmt.Println(x%[1]d)
line(linspace(0, 1, n), linspace(1, 0, n))
`

func reportJob(name string, plots int) Workload {
	var script strings.Builder
	script.WriteString("// %% tags=[\"parameters\"]\nn := 1\n")
	for i := range plots {
		fmt.Fprintf(&script, reportStep, i)
	}
	return Workload{
		Name:  name,
		About: fmt.Sprintf("a notebook of %d plots and formulas, run to an HTML report", plots),
		Go: func(b *B) {
			notebook := must(must(document.Parse("in.go", []byte(script.String()))).Notebook())
			check(os.WriteFile("in.ipynb", notebook, 0o666))
			b.Time(func() {
				d, session := must(document.Read("in.ipynb")), stdlib.NewSession(stdlib.Settings{})
				check(d.SetParameters(session, []string{"n=200"}))
				check(d.Run(b.Ctx, session, document.Console{Record: true}))
				check(d.Write("out.html"))
			})
		},
		Script: script.String(),
		Args:   []string{"-p", "n=200", "-o", "out.html"},
		Peers:  []Peer{Python("scripts.py", "report", fmt.Sprint("plots=", plots))},
	}
}
