package dsl

import (
	"context"
	"errors"
	"io"
	"strings"
	"sync"

	"github.com/cadxlab/cadxlab/internal/parallel"
)

// maxBacklog bounds what goroutines may print between cells.
const maxBacklog = 64 << 10

// A gate is a Frontend that passes everything on to the running cell's. Text
// that arrives between cells is kept for the next one; all else is dropped.
type gate struct {
	mu      sync.Mutex
	front   Frontend
	backlog [2][]byte // standard output, then standard error
}

func (g *gate) open(front Frontend) {
	g.mu.Lock()
	backlog := g.backlog
	g.front, g.backlog = front, [2][]byte{}
	g.mu.Unlock()
	for which, text := range backlog {
		if len(text) > 0 {
			_, _ = stream{g, which}.Write(text) // its writer is long gone
		}
	}
}

func (g *gate) pass(call func(Frontend)) {
	g.mu.Lock()
	defer g.mu.Unlock()
	if g.front != nil {
		call(g.front)
	}
}

func (g *gate) Stdout() io.Writer            { return stream{g, 0} }
func (g *gate) Stderr() io.Writer            { return stream{g, 1} }
func (g *gate) Show(d Display)               { g.pass(func(f Frontend) { f.Show(d) }) }
func (g *gate) Update(d Display)             { g.pass(func(f Frontend) { f.Update(d) }) }
func (g *gate) Clear(wait bool)              { g.pass(func(f Frontend) { f.Clear(wait) }) }
func (g *gate) Page(text string)             { g.pass(func(f Frontend) { f.Page(text) }) }
func (g *gate) Progress(p parallel.Progress) { g.pass(func(f Frontend) { f.Progress(p) }) }

func (g *gate) Input(ctx context.Context, prompt string) (string, error) {
	var front Frontend
	if g.pass(func(f Frontend) { front = f }); front == nil {
		return "", errors.New("no cell is running")
	}
	return front.Input(ctx, prompt)
}

type stream struct {
	*gate `fingerprint:"-"`
	which int
}

func (s stream) Write(text []byte) (int, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	switch {
	case s.front == nil:
		kept := &s.backlog[s.which]
		*kept = append(*kept, text[:min(len(text), maxBacklog-len(*kept))]...)
		return len(text), nil
	case s.which == 0:
		return s.front.Stdout().Write(text)
	}
	return s.front.Stderr().Write(text)
}

// WriteString copies a piece at a time, so that a huge string is not held twice.
func (s stream) WriteString(text string) (int, error) {
	const piece = 64 << 10
	from := io.LimitReader(strings.NewReader(text), int64(len(text)))
	written, err := io.CopyBuffer(struct{ io.Writer }{s}, from, make([]byte, min(len(text)+1, piece)))
	return int(written), err
}

// stdin is a cell's os.Stdin. It asks the front end for a line at a time.
type stdin struct {
	session *Session `fingerprint:"-"`
	mu      sync.Mutex
	unread  []byte
}

func (in *stdin) Read(buffer []byte) (int, error) {
	in.session.runtime.RefuseInJournal("standard input", "read it into a variable before the sweep")
	in.mu.Lock()
	defer in.mu.Unlock()
	if len(in.unread) == 0 {
		line, err := in.session.gate.Input(in.session.runtime.Context(), "")
		if errors.Is(err, io.EOF) {
			return 0, io.EOF
		} else if err != nil {
			return 0, err
		}
		in.unread = []byte(line + "\n")
	}
	n := copy(buffer, in.unread)
	in.unread = in.unread[n:]
	return n, nil
}
