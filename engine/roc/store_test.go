package roc

import (
	"fmt"
	"os"
	"reflect"
	"slices"
	"testing"

	"github.com/cadxlab/cadxlab/engine/data"
)

func TestAStoredCurveComesBackWhole(t *testing.T) {
	c, err := New(data.Scores{
		Value: []float64{1, 2, 2, 4, 5, 6}, Truth: []int{0, 0, 1, 0, 1, 1},
		Case: []string{"a", "a", "b", "c", "d", "d"}, Source: "here", Row: []int{0, 2, 4, 6, 8, 9},
	}, Options{Interval: "wald"})
	if err != nil {
		t.Fatal(err)
	}
	encoded := AppendCurve(nil, c)
	back, err := ParseCurve(encoded)
	if err != nil {
		t.Fatal(err)
	}
	if !reflect.DeepEqual(c.sample, back.sample) {
		t.Errorf("the sample %+v came back as %+v", c.sample, back.sample)
	}
	c.sample, back.sample = nil, nil
	if want, got := fmt.Sprintf("%#v", *c), fmt.Sprintf("%#v", *back); want != got { // NaN equals itself only as text
		t.Errorf("%s came back as %s", want, got)
	}
	for n := range encoded {
		if _, err := ParseCurve(encoded[:n]); err == nil {
			t.Fatalf("the first %d bytes passed as a curve", n)
		}
	}
}

func TestEveryHiddenFieldIsStored(t *testing.T) {
	stored := []string{
		"sample", "empirical", "proper", "value", "class", "count", "ids", "source", "row", "fold", "folds",
		"clusters", "wald", "digest", "sources", "cv", "apparent", "prevalence", "notes",
	}
	for _, kind := range []reflect.Type{reflect.TypeFor[Curve](), reflect.TypeFor[sample]()} {
		for field := range kind.Fields() {
			if !field.IsExported() && !slices.Contains(stored, field.Name) {
				t.Errorf("store.go must keep %v.%s", kind, field.Name)
			}
		}
	}
}

// The fixture is a proper fit to Hanley and McNeil's table, in format 1.
func TestTheFirstFormatStillOpens(t *testing.T) {
	stored := must(os.ReadFile("../../testdata/formats/proper-v1.curve"))
	got := must(ParseCurve(stored))
	want := must(rated([]int{33, 6, 6, 11, 2}, []int{3, 2, 2, 11, 33}).Proper(t.Context()))
	near(t, "partial area", must(got.Partial(0.5, 1)), must(want.Partial(0.5, 1)), 1e-9)
	near(t, "empirical area", got.Empirical().AUC, .8931710615, 1e-10)
	near(t, "refitted area", must(got.Binormal(t.Context())).AUC, must(want.Binormal(t.Context())).AUC, 1e-12)
	stored[0]++
	_, err := ParseCurve(stored)
	refused(t, err, "upgrade")
}
