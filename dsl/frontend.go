package dsl

import (
	"context"
	"io"

	"github.com/cadxlab/cadxlab/internal/parallel"
)

// A Display is one result in every form that it has. Text is always set.
type Display struct {
	Text     string
	HTML     string
	Report   string // HTML for a report, if that differs: it has each chart for wide and for narrow screens
	Markdown string
	SVG      string
	PNG      []byte
	ID       string // names a display that will be updated; unique in a session
}

// A Frontend receives what a running cell prints and shows. Its methods are
// called from any goroutine, but never after Run has returned.
type Frontend interface {
	Stdout() io.Writer
	Stderr() io.Writer
	Show(Display)
	Update(Display) // replaces the display that was shown with the same ID
	Clear(wait bool)
	Page(text string) // shows help in the pager
	Progress(parallel.Progress)
	Input(ctx context.Context, prompt string) (string, error)
}
