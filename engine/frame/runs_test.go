package frame

import (
	"fmt"
	"slices"
	"testing"

	"github.com/cadxlab/cadxlab/engine/column"
	"github.com/cadxlab/cadxlab/internal/seed"
)

// Each row also holds its origin in two columns, which no verb treats specially.
func TestConcatenatedRowsKeepTheirOrigin(t *testing.T) {
	random := seed.New(1, "runs")
	var draw func(depth int) *Frame
	draw = func(depth int) *Frame {
		if depth == 0 {
			source, rows := fmt.Sprint(File, random.IntN(3)), random.Perm(9)[:random.IntN(4)]
			sources := Text("source", slices.Repeat([]string{source}, len(rows)))
			return must(New(sources, Ints("row", rows))).WithOrigin(Origin{Source: source, Row: rows})
		}
		f := must(Concat(draw(depth-1), draw(random.IntN(depth)), draw(0)))
		switch random.IntN(3) {
		case 0:
			f = f.Take(random.Perm(f.Len())[:random.IntN(f.Len()+1)])
		case 1:
			wide := must(f.derive(append(f.columnsBut(), Ints("a", column.Sequence(f.Len())))))
			wide = must(wide.derive(append(wide.columnsBut(), Ints("b", column.Sequence(f.Len())))))
			f = must(must(wide.Stack("key", "value", "a", "b")).Drop("key", "value"))
		}
		return f
	}
	for range 200 {
		f := draw(3)
		origin := f.Origin()
		sources, rows := must(f.Text("source")), must(f.Text("row"))
		for i := range f.Len() {
			got := fmt.Sprint(origin.SourceOf(i), " ", origin.Row[i], " ", f.place(i))
			if want := fmt.Sprint(sources[i], " ", rows[i], " row ", rows[i]); got != want {
				t.Fatalf("row %d is %s; want %s", i, got, want)
			}
		}
	}
}
