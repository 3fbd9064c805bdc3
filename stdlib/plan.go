package stdlib

import (
	"context"
	"fmt"

	"github.com/cadxlab/cadxlab/engine/power"
	"github.com/cadxlab/cadxlab/stdlib/view"
)

//cadxlab:show
func showPlan(_ context.Context, p *power.Plan) (view.Page, error) {
	if p.Cases == 0 {
		return nil, errUnmade("sampleSize or power")
	}
	var l figureList
	l.text("Cases", fmt.Sprintf("%d (%d positive, %d negative)", p.Cases, p.Positives, p.Negatives))
	switch {
	case p.Groups > 1:
		l.text("Readers", fmt.Sprintf("%d, in %d groups with %d cases each", p.Readers, p.Groups, p.Cases/p.Groups))
	case p.Readers > 0:
		l.text("Readers", fmt.Sprint(p.Readers))
	}
	l.number("Power", p.Power, 0)
	l.text("Test", fmt.Sprintf("%s at %v", map[bool]string{true: "one-sided", false: "two-sided"}[p.OneSided], p.Alpha))
	l.text("Method", p.Method)
	return view.Page{l.Figures}, nil
}
