// Package guide is the assistant of a session: the overview and the search behind help, and the
// completion of file names, columns and values. It leaves the advice on mistakes to package slips.
package guide

import (
	"sync"

	"github.com/cadxlab/cadxlab/dsl"
	"github.com/cadxlab/cadxlab/stdlib/internal/cell"
	"github.com/cadxlab/cadxlab/stdlib/internal/slips"
)

type guide struct {
	manual func() *cell.Manual
}

// New returns an assistant. It reads the help only when it first needs it.
func New(docs func() []dsl.Doc) dsl.Assistant {
	return guide{sync.OnceValue(func() *cell.Manual { return cell.NewManual(docs()) })}
}

func (g guide) Advise(w *dsl.Workspace, text string, failure *dsl.Error) {
	slips.Advise(w, g.manual(), text, failure)
}

func (g guide) Review(draft *dsl.Draft) string { return slips.Review(draft) }
