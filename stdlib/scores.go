package stdlib

import (
	"context"

	"github.com/cadxlab/cadxlab/engine/data"
	"github.com/cadxlab/cadxlab/engine/table"
	"github.com/cadxlab/cadxlab/stdlib/view"
)

//cadxlab:show
func showScores(ctx context.Context, s data.Scores) (view.Page, error) {
	rows, err := s.Table()
	if err != nil {
		return nil, err
	}
	rows = rows.Titled("Scores").Noted(s.Notes...)
	if apparent, _ := s.Apparent(); apparent { // a mix shows in the column "seen"
		rows = rows.Noted(data.ApparentNote)
	}
	return showFrame(ctx, rows)
}

//cadxlab:save
func saveScores(ctx context.Context, path string, s data.Scores) error {
	return table.SaveScores(ctx, path, s)
}
