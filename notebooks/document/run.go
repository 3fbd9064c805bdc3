package document

import (
	"context"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"

	"github.com/cadxlab/cadxlab/dsl"
	"github.com/cadxlab/cadxlab/dsl/numbering"
	"github.com/cadxlab/cadxlab/dsl/parameters"
	"github.com/cadxlab/cadxlab/internal/inputs"
	"github.com/cadxlab/cadxlab/stdlib/view"
)

// A Session runs cells, as a *dsl.Session does.
type Session interface {
	parameters.Previewer
	Run(ctx context.Context, cell dsl.Cell, front dsl.Frontend) (*dsl.Display, error)
	Inputs() *inputs.Ledger
}

// A Console is where a run prints. A nil writer discards, and without Stdin a
// cell that asks for input fails.
type Console struct {
	Stdout, Stderr io.Writer
	Stdin          io.Reader
	Record         bool // keep the outputs too, for Write
}

// program returns the cells to run, and the same as the session takes them.
func (d *Document) program() (cells []*Cell, code []dsl.Cell) {
	for _, c := range d.Cells {
		if c.Type == Code && strings.TrimSpace(c.Source) != "" && !c.tagged("skip-execution") && !parameters.Injected(c.Source) {
			cells = append(cells, c)
			code = append(code, dsl.Cell{Name: fmt.Sprint("cell ", len(cells)), Source: c.Source})
		}
	}
	return cells, code
}

// SetParameters writes values, each given as name=value, into the cells tagged
// "parameters". It runs nothing and leaves the session as it was. Values that
// papermill injected into the notebook count too, unless these override them.
func (d *Document) SetParameters(session parameters.Previewer, arguments []string) error {
	given, err := parameters.Parse(arguments)
	if err != nil {
		return err
	}
	injected, err := d.injectedSettings(given)
	if err != nil {
		return err
	}
	settings := append(injected, given...)
	if d.arguments = append(d.arguments, arguments...); len(settings) == 0 {
		return nil
	}
	return d.apply(session, settings)
}

// injectedSettings reads papermill's cells, and drops any that would show a value
// that is no longer true.
func (d *Document) injectedSettings(given []parameters.Setting) (all []parameters.Setting, err error) {
	d.Cells = slices.DeleteFunc(d.Cells, func(c *Cell) bool {
		if c.Type != Code || !parameters.Injected(c.Source) {
			return false
		}
		settings, problem := parameters.ParseInjected(c.Source)
		all, err = append(all, settings...), errors.Join(err, problem)
		return slices.ContainsFunc(settings, func(s parameters.Setting) bool {
			return slices.ContainsFunc(given, func(g parameters.Setting) bool { return g.Name == s.Name })
		})
	})
	return all, err
}

func (d *Document) apply(session parameters.Previewer, settings []parameters.Setting) error {
	cells, code := d.program()
	var tagged []int
	for i, c := range cells {
		if c.tagged("parameters") {
			tagged = append(tagged, i)
		}
	}
	rewritten, declared, err := parameters.Apply(session, code, tagged, settings)
	if failure, ok := err.(*dsl.Error); ok { //nolint:errorlint // a wrapped one has its own wording
		return d.locate(failure, cells, code)
	} else if err != nil {
		return err
	}
	for i, c := range cells {
		c.Source = rewritten[i].Source
	}
	d.parameters = declared
	return nil
}

// Run runs the code cells in order, until one fails or ctx is cancelled. The
// error of a cell is a *dsl.Error. A cell tagged "skip-execution" is left out,
// and one tagged "raises-exception" may fail.
func (d *Document) Run(ctx context.Context, session Session, console Console) error {
	if d.parameters == nil {
		if err := d.SetParameters(session, nil); err != nil {
			return err
		}
	}
	if d.parameters == nil && console.Record {
		_ = d.apply(session, nil) // only to list them; a cell that does not compile fails below
	}
	d.inputs, d.stopped = session.Inputs(), nil
	for _, c := range d.Cells {
		c.count, c.outputs = 0, nil
	}
	if console.Record {
		ctx = view.ForReport(ctx)
	}
	var captions numbering.Register
	front := newFrontend(console)
	cells, code := d.program()
	for i, c := range cells {
		c.count, front.cell = i+1, c
		cellContext := ctx
		if !c.removed("cell") && !c.removed("output") { // or the report's numbers would have gaps
			cellContext = captions.Begin(ctx, code[i].Name)
		}
		result, err := session.Run(cellContext, code[i], front)
		if err == nil && ctx.Err() != nil {
			err = &dsl.Error{Kind: dsl.Interrupted, Message: "interrupted", Cause: ctx.Err()}
		}
		var failure *dsl.Error
		if errors.As(err, &failure) {
			failure = d.locate(failure, cells, code)
			err = failure
		}
		expected := failure != nil && failure.Kind != dsl.Interrupted && c.tagged("raises-exception")
		if expected {
			err = nil
		}
		if printErr := front.endCell(result, failure, expected); err == nil {
			err = printErr
		}
		if err != nil {
			d.stopped = c
			return err
		}
	}
	return nil
}

// locate restates a failure's positions in terms of the file.
func (d *Document) locate(failure *dsl.Error, cells []*Cell, code []dsl.Cell) *dsl.Error {
	located := *failure
	located.Trace = slices.Clone(failure.Trace)
	for i, p := range located.Trace {
		if at := slices.IndexFunc(code, func(c dsl.Cell) bool { return c.Name == p.Cell }); at >= 0 {
			located.Trace[i].Cell = fmt.Sprintf("%s (%s)", filepath.Base(d.path), p.Cell)
			located.Trace[i].Line += cells[at].line
		}
	}
	kernel := lookup[kernelspec](d.metadata, "kernelspec")
	if failure.Kind == dsl.CompileError && kernel.Name != kernelName && kernel.Language != "" && !strings.EqualFold(kernel.Language, "go") {
		located.Message += fmt.Sprintf(" (cells must be Go, and this notebook was written for %s)", kernel.Language)
	}
	return &located
}
