package main

import (
	"fmt"
	"os"
	"strings"

	"github.com/cadxlab/cadxlab/notebooks/document"
	"github.com/cadxlab/cadxlab/stdlib"
)

// scriptWorkloads run a whole notebook to a file. The peers run its twin in Python
// on ipykernel, whose start they must wait for.
func scriptWorkloads() []Workload {
	return []Workload{
		scriptWorkload("scripts/notebook-10", 10, false, "ipynb"),
		scriptWorkload("scripts/notebook-300", 300, false, "ipynb"),
		scriptWorkload("scripts/report", 10, true, "html"),
	}
}

func scriptWorkload(name string, cells int, plots bool, format string) Workload {
	var script strings.Builder
	script.WriteString("// %% tags=[\"parameters\"]\nn := 1\n")
	for i := range cells {
		fmt.Fprintf(&script, "\n// %%%% [markdown]\n// ## Step %d\n// We add $x_%[1]d^2$.\n\n// %%%%\nx%[1]d := n + %[1]d\nfmt.Println(x%[1]d)\n", i)
		if plots {
			script.WriteString("line(linspace(0, 1, n), linspace(1, 0, n))\n")
		}
	}
	about := fmt.Sprintf("a notebook of %d one-line results, with a parameter, run to a notebook", cells)
	if plots {
		about = fmt.Sprintf("a notebook of %d plots and formulas, run to an HTML report", cells)
	}
	output := "out." + format
	return Workload{
		Name: name, About: about,
		Go: func(b *B) {
			check(os.WriteFile("in.ipynb", must(must(document.Parse("in.go", []byte(script.String()))).Notebook()), 0o666))
			b.Time(func() {
				d, session := must(document.Read("in.ipynb")), stdlib.NewSession(stdlib.Settings{})
				check(d.SetParameters(session, []string{"n=200"}))
				check(d.Run(b.Ctx, session, document.Console{Record: true}))
				check(d.Write(output))
			})
		},
		Script: script.String(),
		Args:   []string{"-p", "n=200", "-o", output},
		Peers:  []Peer{Python("scripts.py", "notebook", fmt.Sprint("cells=", cells), fmt.Sprint("plots=", plots))},
	}
}

func init() { register(scriptWorkloads) }
