package stdlib

import (
	"context"
	"fmt"
	"strings"

	"github.com/cadxlab/cadxlab/engine/data"
	"github.com/cadxlab/cadxlab/engine/pipeline"
	"github.com/cadxlab/cadxlab/stdlib/view"
)

// showPipeline shows the steps, and then the classifier as it shows itself.
//
//cadxlab:show
func showPipeline(ctx context.Context, m *pipeline.Model) (view.Page, error) {
	if m.Inner() == nil {
		return nil, data.ErrUntrained
	}
	summary := m.Summary()
	figures := view.Figures{{"Features kept", fmt.Sprintf("%d of %d", summary.Kept, summary.Offered)}}
	if h := summary.ComBat; h != nil {
		var names []string
		for _, s := range h.Scanners {
			names = append(names, s.Name)
		}
		figures = append(figures, [2]string{"Harmonised by " + h.Column, strings.Join(names, ", ")})
	}
	inner, _, err := pageOf(ctx, m.Inner())
	return view.Page{view.Heading("Pipeline"), figures, notesOf(summary.Notes), inner}, err
}
