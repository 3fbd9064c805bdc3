package stdlib

import (
	"testing"

	"github.com/cadxlab/cadxlab/dsl"
	"github.com/cadxlab/cadxlab/dsl/dsltest"
)

// A displayLog keeps displays. A search sends them one at a time.
type displayLog struct {
	dsltest.Recorder
	shown, updated []dsl.Display
}

func (l *displayLog) Show(d dsl.Display)   { l.shown = append(l.shown, d) }
func (l *displayLog) Update(d dsl.Display) { l.updated = append(l.updated, d) }

func TestOnlyAnOutermostSearchDrawsItsFront(t *testing.T) {
	session := NewSession(Settings{})
	run := func(source string) *displayLog {
		log := new(displayLog)
		if _, err := session.Run(t.Context(), dsl.Cell{Name: "cell", Source: source}, log); err != nil {
			t.Fatal(err)
		}
		return log
	}
	run(`slow := func() float64 {
		call := func(w, x []float64) bool { time.Sleep(100 * time.Millisecond); return x[0] > w[0] }
		family := Custom{Low: []float64{0}, High: []float64{3}, Call: call}
		return npga(dataset([][]float64{{1}, {2}}, []int{0, 1}), family, NPGA{Population: 2, Generations: 1}).Area
	}`)
	log := run(`area := slow()`)
	if len(log.shown) != 1 || log.shown[0].SVG == "" || log.shown[0].ID == "" {
		t.Fatalf("the search showed %d displays, want one chart with an ID", len(log.shown))
	}
	if n := len(log.updated); n == 0 || log.updated[n-1].ID != log.shown[0].ID || log.updated[n-1].HTML != "" {
		t.Errorf("the chart was not cleared at the end of the search")
	}
	log = run(`areas := sweep(Grid{"n": {1}}, 1, func(t Trial) Row { return Row{"area": slow()} })`)
	if len(log.shown) != 0 {
		t.Errorf("a search inside a sweep showed %d displays", len(log.shown))
	}
}
