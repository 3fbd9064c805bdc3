package document

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"
	"sync"
	"time"

	"golang.org/x/term"

	"github.com/cadxlab/cadxlab/dsl"
)

const (
	flushAfter = 20 * time.Millisecond
	// maxRecorded is how much of what one cell prints is kept for a file. The console gets it all.
	maxRecorded = 10 << 20
	// logEvery spaces out progress in a log, where lines cannot be redrawn.
	logEvery = 10 * time.Second
)

// A frontend prints what cells print and show, and records it in the running cell.
type frontend struct {
	record   bool
	stdin    *bufio.Reader
	terminal *os.File // standard error, if it is a terminal

	mu       sync.Mutex
	cell     *Cell
	stdout   *bufio.Writer
	stderr   io.Writer
	flusher  *time.Timer // running while stdout holds unwritten text
	midLine  bool        // the last text on stdout did not end its line
	recorded int
	clearing bool // the next output replaces the cell's others
	displays map[string][]*output
	barShown bool
	loggedAt time.Time
}

func newFrontend(c Console) *frontend {
	f := &frontend{
		record:   c.Record,
		stdout:   bufio.NewWriterSize(cmp.Or(c.Stdout, io.Discard), 1<<16),
		stderr:   cmp.Or(c.Stderr, io.Discard),
		displays: map[string][]*output{},
	}
	if c.Stdin != nil {
		f.stdin = bufio.NewReader(c.Stdin)
	}
	if file, ok := c.Stderr.(*os.File); ok && term.IsTerminal(int(file.Fd())) {
		f.terminal = file
	}
	return f
}

type stream struct {
	*frontend
	name string
}

func (f *frontend) Stdout() io.Writer { return stream{f, "stdout"} }
func (f *frontend) Stderr() io.Writer { return stream{f, "stderr"} }

func (s stream) Write(text []byte) (int, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if len(text) == 0 {
		return 0, nil
	}
	s.keepText(s.name, text)
	if s.name == "stdout" {
		return s.print(text)
	}
	s.flush()
	return s.stderr.Write(text)
}

// print batches text, since a loop that prints would spend its time in system calls.
func (f *frontend) print(text []byte) (int, error) {
	f.eraseBar()
	if f.flusher == nil {
		f.flusher = time.AfterFunc(flushAfter, func() {
			f.mu.Lock()
			defer f.mu.Unlock()
			if f.flusher != nil {
				f.flush()
			}
		})
	}
	f.midLine = text[len(text)-1] != '\n'
	return f.stdout.Write(text)
}

// printBlock prints text on lines of its own.
func (f *frontend) printBlock(text string) {
	if f.midLine {
		text = "\n" + text
	}
	_, _ = f.print([]byte(strings.TrimSuffix(text, "\n") + "\n")) // endCell reports a failure
}

func (f *frontend) flush() {
	if f.flusher != nil {
		f.flusher.Stop()
		f.flusher = nil
	}
	f.eraseBar()
	_ = f.stdout.Flush() // the writer keeps its error for endCell
}

func (f *frontend) keep(o *output) {
	if !f.record {
		return
	}
	if f.clearing {
		f.cell.outputs, f.recorded = nil, 0
		f.clearing = false
	}
	f.cell.outputs = append(f.cell.outputs, o)
	if o.display != nil && o.display.ID != "" {
		f.displays[o.display.ID] = append(f.displays[o.display.ID], o)
	}
}

func (f *frontend) keepText(name string, text []byte) {
	if !f.record || f.recorded > maxRecorded && !f.clearing {
		return
	}
	if n := len(f.cell.outputs); n == 0 || f.clearing || f.cell.outputs[n-1].stream != name {
		f.keep(&output{stream: name})
	}
	last := f.cell.outputs[len(f.cell.outputs)-1]
	last.text = append(last.text, text[:min(len(text), maxRecorded-f.recorded)]...)
	if f.recorded += len(text); f.recorded > maxRecorded {
		const notice = "\n[the rest is cut: a cell keeps its first %d MB of text]\n"
		last.text = fmt.Appendf(last.text, notice, maxRecorded>>20)
	}
}

// live reports whether a display only animates work in progress. Whether it appears
// depends on timing, so it is left out.
func live(d dsl.Display) bool { return d.ID != "" && d.Text == "" }

func (f *frontend) Show(d dsl.Display) {
	if live(d) {
		return
	}
	f.mu.Lock()
	defer f.mu.Unlock()
	f.keep(&output{display: &d})
	f.printBlock(d.Text)
}

func (f *frontend) Update(d dsl.Display) {
	if live(d) {
		return
	}
	f.mu.Lock()
	defer f.mu.Unlock()
	for _, o := range f.displays[d.ID] {
		o.display = &d
	}
	f.printBlock(d.Text)
}

func (f *frontend) Clear(wait bool) {
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.clearing = wait; !wait {
		f.cell.outputs, f.recorded = nil, 0
	}
}

func (f *frontend) Page(text string) { f.Show(dsl.Display{Text: text}) }

func (f *frontend) Input(ctx context.Context, prompt string) (string, error) {
	errEnded := errors.New("standard input has no more lines; pipe the answer in, or make it a parameter")
	if f.stdin == nil {
		return "", errEnded
	}
	f.mu.Lock()
	f.flush()
	fmt.Fprint(f.stderr, prompt)
	f.mu.Unlock()
	lines := make(chan string, 1)
	go func() {
		line, _ := f.stdin.ReadString('\n') // a failure leaves it empty
		lines <- line
	}()
	select {
	case <-ctx.Done():
		return "", ctx.Err()
	case line := <-lines:
		if line == "" {
			return "", errEnded
		}
		return strings.TrimRight(line, "\r\n"), nil
	}
}

// endCell takes a cell's result or failure, and reports whether printing failed.
// Only an expected failure is printed here; any other is the caller's to report.
func (f *frontend) endCell(result *dsl.Display, failure *dsl.Error, expected bool) error {
	f.mu.Lock()
	defer f.mu.Unlock()
	if result != nil {
		f.keep(&output{display: result, result: true})
		f.printBlock(result.Text)
	}
	if failure != nil {
		f.keep(&output{failure: failure})
	}
	if f.flush(); expected {
		fmt.Fprintln(f.stderr, failure)
	}
	f.recorded, f.clearing = 0, false
	if err := f.stdout.Flush(); err != nil {
		return fmt.Errorf("cannot print: %w", err)
	}
	return nil
}
