package kernel

import (
	"context"
	"io"
	"slices"
	"sync"
	"time"

	"github.com/cadxlab/cadxlab/dsl"
)

// An output is the dsl.Frontend of one execute request.
type output struct {
	kernel     *Kernel
	ctx        context.Context
	request    request
	silent     bool
	allowStdin bool

	asking sync.Mutex // one question at a time

	mu       sync.Mutex
	text     streams
	timer    *time.Timer // set while text is waiting to be sent
	paged    []pagePayload
	progress string // the ID of the progress bar's display, once it is shown
}

type displayContent struct {
	Data      bundle `json:"data"`
	Metadata  empty  `json:"metadata"`
	Transient struct {
		ID string `json:"display_id,omitempty"`
	} `json:"transient,omitzero"`
}

type bundle struct {
	Text     string `json:"text/plain"`
	HTML     string `json:"text/html,omitempty"`
	Markdown string `json:"text/markdown,omitempty"`
	SVG      string `json:"image/svg+xml,omitempty"`
	PNG      []byte `json:"image/png,omitempty"`
}

func newDisplayContent(d dsl.Display) *displayContent {
	content := &displayContent{Data: bundle{d.Text, d.HTML, d.Markdown, d.SVG, d.PNG}}
	content.Transient.ID = d.ID
	return content
}

type pagePayload struct {
	Source string `json:"source"`
	Data   bundle `json:"data"`
	Start  int    `json:"start"`
}

func (o *output) Stdout() io.Writer { return streamWriter{o, "stdout"} }

func (o *output) Stderr() io.Writer { return streamWriter{o, "stderr"} }

func (o *output) Show(d dsl.Display) { o.send("display_data", newDisplayContent(d)) }

func (o *output) Update(d dsl.Display) { o.send("update_display_data", newDisplayContent(d)) }

func (o *output) Clear(wait bool) {
	o.mu.Lock()
	defer o.mu.Unlock()
	o.flush()
	o.text, o.progress = streams{}, ""
	o.publish("clear_output", struct {
		Wait bool `json:"wait"`
	}{wait})
}

func (o *output) Page(text string) {
	o.mu.Lock()
	defer o.mu.Unlock()
	o.paged = append(o.paged, pagePayload{Source: "page", Data: bundle{Text: text}})
}

func (o *output) pages() []pagePayload {
	o.mu.Lock()
	defer o.mu.Unlock()
	return append([]pagePayload{}, o.paged...)
}

// send publishes a message after the text that was printed before it.
func (o *output) send(kind string, content any) {
	o.mu.Lock()
	defer o.mu.Unlock()
	o.flush()
	o.publish(kind, content)
}

// finish sends the last of the cell's text.
func (o *output) finish() {
	o.mu.Lock()
	defer o.mu.Unlock()
	o.text.end()
	o.flush()
}

func (o *output) publish(kind string, content any) {
	if !o.silent {
		o.kernel.iopub.catchUp(o.ctx)
		o.kernel.iopub.publish(o.request.message, kind, content)
	}
}

func (o *output) flush() {
	if o.timer != nil {
		o.timer.Stop()
		o.timer = nil
	}
	for _, s := range o.text.take() {
		o.publish("stream", struct {
			Name string `json:"name"`
			Text string `json:"text"`
		}{s.name, string(s.text)})
	}
}

func (o *output) sendText() {
	o.mu.Lock()
	defer o.mu.Unlock()
	o.flush()
}

type streamWriter struct {
	*output
	name string
}

func (w streamWriter) Write(p []byte) (int, error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	for piece := range slices.Chunk(p, batchSize) {
		w.text.write(w.name, piece)
		if w.text.waiting >= batchSize {
			w.flush()
		}
	}
	if w.timer == nil {
		w.timer = time.AfterFunc(batchTime, w.sendText)
	}
	return len(p), nil
}
