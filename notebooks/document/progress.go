package document

import (
	"fmt"
	"strings"
	"time"

	"golang.org/x/term"

	"github.com/cadxlab/cadxlab/internal/parallel"
)

func (f *frontend) Progress(p parallel.Progress) {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.flush()
	line := fmt.Sprintf("%s: %d of %d", p.Label, p.Done, p.Total)
	if p.Finished {
		line += fmt.Sprint(" in ", p.Elapsed.Round(100*time.Millisecond))
	} else if left := p.Remaining(); left > 0 {
		line += fmt.Sprint(", ", (left + time.Second - 1).Truncate(time.Second), " left")
	}
	switch {
	case f.terminal != nil && !p.Finished && !f.midLine:
		const cells = 20
		done := cells * p.Done / max(p.Total, 1)
		bar := []rune("[" + strings.Repeat("=", done) + strings.Repeat(" ", cells-done) + "] " + line)
		if width, _, err := term.GetSize(int(f.terminal.Fd())); err == nil && width > 0 {
			bar = bar[:min(len(bar), width-1)] // a line that wraps cannot be erased
		}
		fmt.Fprint(f.stderr, string(bar))
		f.barShown = true
	case f.terminal == nil && (time.Since(f.loggedAt) >= logEvery || p.Finished && p.Elapsed >= logEvery):
		fmt.Fprintln(f.stderr, line)
		f.loggedAt = time.Now()
	}
}

func (f *frontend) eraseBar() {
	if f.barShown {
		fmt.Fprint(f.stderr, "\r\x1b[K")
		f.barShown = false
	}
}
