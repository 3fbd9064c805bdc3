// Package numbering numbers the captioned figures and tables of a document.
//
// A front end keeps one [Register] for a session, and calls [Register.Begin] before
// each cell. Whatever shows a caption then calls [Next] with that cell's context.
// Cells stand in the order of their first run, so a cell that runs again keeps its
// numbers. If it gains or loses a caption, or is deleted, the later numbers change,
// and [Register.Renumbered] gives the displays to replace.
package numbering

import (
	"context"
	"crypto/rand"
	"fmt"
	"slices"
	"sync"

	"github.com/cadxlab/cadxlab/dsl"
)

// A Register holds the captions that a session's cells have shown. Its zero value is empty.
type Register struct {
	mu    sync.Mutex
	cells []*cell
}

type cell struct {
	id       string
	captions []*caption
}

type caption struct {
	series    string // such as "Figure"
	number    int    // as last shown
	displayID string
	display   func(number int) dsl.Display
}

// A run is one execution of a cell.
type run struct {
	register *Register
	cellID   string
	shown    map[string]int // how often each caption was shown, if the cell has no ID
}

type contextKey struct{}

// Begin returns the context in which to run a cell. It forgets what that cell showed
// before, and what the deleted cells showed. Some clients give their cells no ID. A
// caption is then known by its text, so that showing it again repeats its number.
func (r *Register) Begin(ctx context.Context, cellID string, deletedIDs ...string) context.Context {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.cells = slices.DeleteFunc(r.cells, func(c *cell) bool { return slices.Contains(deletedIDs, c.id) })
	if cellID != "" {
		r.cell(cellID).captions = nil
	}
	return context.WithValue(ctx, contextKey{}, &run{register: r, cellID: cellID, shown: map[string]int{}})
}

// cell finds a cell, or adds it at the end.
func (r *Register) cell(id string) *cell {
	if i := slices.IndexFunc(r.cells, func(c *cell) bool { return c.id == id }); i >= 0 {
		return r.cells[i]
	}
	r.cells = append(r.cells, &cell{id: id})
	return r.cells[len(r.cells)-1]
}

// Next gives a caption the running cell's next number in a series, such as "Figure",
// and returns its display. Outside a context from Begin, the number is 0.
func Next(ctx context.Context, series, text string, display func(number int) dsl.Display) dsl.Display {
	running, ok := ctx.Value(contextKey{}).(*run)
	if !ok {
		return display(0)
	}
	r := running.register
	r.mu.Lock()
	defer r.mu.Unlock()
	added := &caption{series: series, displayID: "caption-" + rand.Text(), display: display}
	if running.cellID != "" {
		owner := r.cell(running.cellID)
		owner.captions = append(owner.captions, added)
	} else {
		key := series + "\x00" + text
		running.shown[key]++
		r.cell(fmt.Sprint(key, "\x00", running.shown[key])).captions = []*caption{added}
	}
	r.count(func(c *caption, number int) {
		if c == added {
			c.number = number
		}
	})
	return added.current()
}

// count visits every caption in the document's order, with the number that it should have.
func (r *Register) count(visit func(c *caption, number int)) {
	counts := map[string]int{}
	for _, owner := range r.cells {
		for _, c := range owner.captions {
			counts[c.series]++
			visit(c, counts[c.series])
		}
	}
}

func (c *caption) current() dsl.Display {
	display := c.display(c.number)
	display.ID = c.displayID
	return display
}

// Renumbered returns the displays whose numbers have changed since they were shown,
// each with the ID of the display that it replaces. Call it after each cell.
func (r *Register) Renumbered() (updates []dsl.Display) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.count(func(c *caption, number int) {
		if c.number != number {
			c.number = number
			updates = append(updates, c.current())
		}
	})
	return updates
}
