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
		hasCode := c.Type == Code && strings.TrimSpace(c.Source) != ""
		if hasCode && !c.tagged("skip-execution") && !parameters.Injected(c.Source) {
			cells = append(cells, c)
			code = append(code, dsl.Cell{Name: fmt.Sprint("cell ", len(cells)), Source: c.Source})
		}
	}
	return cells, code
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
	foreign := kernel.Name != kernelName && kernel.Language != "" && !strings.EqualFold(kernel.Language, "go")
	if failure.Kind == dsl.CompileError && foreign {
		located.Message += fmt.Sprintf(" (cells must be Go, and this notebook was written for %s)", kernel.Language)
	}
	return &located
}
