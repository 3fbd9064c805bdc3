package kernel

import (
	"crypto/rand"
	"fmt"
	"html"
	"time"

	"github.com/cadxlab/cadxlab/dsl"
	"github.com/cadxlab/cadxlab/internal/parallel"
)

// Progress shows a bar, then updates it. A cell's tasks share one display.
func (o *output) Progress(p parallel.Progress) {
	o.mu.Lock()
	defer o.mu.Unlock()
	o.flush()
	kind := "update_display_data"
	if o.progress == "" {
		kind, o.progress = "display_data", "progress-"+rand.Text()
	}
	bar := progressBar(p)
	bar.ID = o.progress
	o.publish(kind, newDisplayContent(bar))
}

// progressBar is blank for a finished task, so that a saved notebook holds no timings.
func progressBar(p parallel.Progress) dsl.Display {
	if p.Finished {
		return dsl.Display{}
	}
	state := fmt.Sprintf("%d%%", 100*p.Done/max(p.Total, 1))
	if left := p.Remaining(); left > 0 {
		state += ", " + max(left.Round(time.Second), time.Second).String() + " left"
	}
	return dsl.Display{
		Text: p.Label + ": " + state,
		HTML: fmt.Sprintf(`<progress value="%d" max="%d" style="width:16em;vertical-align:middle"></progress> %s: %s`,
			p.Done, max(p.Total, 1), html.EscapeString(p.Label), state),
	}
}
