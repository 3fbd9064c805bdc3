package stdlib

import (
	"context"
	"crypto/rand"
	"time"

	"github.com/cadxlab/cadxlab/dsl"
	"github.com/cadxlab/cadxlab/engine/data"
	"github.com/cadxlab/cadxlab/engine/npga"
	"github.com/cadxlab/cadxlab/stdlib/view"
)

// Npga trains a family of classifiers for sensitivity and specificity at once,
// with a niched Pareto genetic algorithm. It returns the front: for each operating
// point, the member that no other beats on the training data. With three classes,
// each class's accuracy is an objective. A long search draws its front as it goes.
//
// The front's own Area is the best that the family can do on these rows, and so is
// optimistic. Report that of Test, on rows that it has not seen.
//
//	front := npga(simulate(XOR{}, 200, 1), Network{Hidden: 2})
//	plot(front, front.Test(simulate(XOR{}, 2000, 2)))
//
//cadxlab:verb npga
func (v *verbs) npga(
	ctx context.Context,
	d *data.Dataset,
	family npga.Family,
	options npga.Options,
) (*npga.Front, error) {
	live := liveFront{front: v.session.Frontend(), due: time.Now().Add(liveEvery)}
	f, err := npga.Watch(ctx, d, family, options, func(s npga.Snapshot) {
		if s.Outermost && time.Now().After(live.due) {
			live.draw(ctx, s.Front())
		}
	})
	if err == nil && live.id != "" {
		live.front.Update(dsl.Display{ID: live.id}) // what a notebook keeps must not depend on timing
	}
	return f, err
}

// liveEvery spaces the drawings of a running search. One that ends sooner draws nothing.
const liveEvery = 300 * time.Millisecond

// A liveFront is the display of a running search.
type liveFront struct {
	front dsl.Frontend
	id    string // "" until it is first shown
	due   time.Time
}

// draw shows the points. A drawing that fails is no reason to stop a search.
func (l *liveFront) draw(ctx context.Context, p *npga.Performance) {
	start := time.Now()
	chart, err := plotPerformance(ctx, p)
	if err != nil {
		return
	}
	display, err := view.Page{view.Chart(chart)}.Display()
	if err != nil {
		return
	}
	send := l.front.Update
	if l.id == "" {
		l.id, send = "npga-"+rand.Text(), l.front.Show
	}
	// Without text it stays out of a script's output.
	display.ID, display.Text = l.id, ""
	send(display)
	const idle = 30 // times as long as drawing took, since the search waits for it
	l.due = time.Now().Add(max(liveEvery, idle*time.Since(start)))
}
