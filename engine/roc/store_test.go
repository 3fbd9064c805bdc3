package roc

import (
	"fmt"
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
	stored := []string{"sample", "empirical", "proper", "value", "class", "count", "ids", "source", "row", "fold", "folds", "clusters", "wald"}
	for _, kind := range []reflect.Type{reflect.TypeFor[Curve](), reflect.TypeFor[sample]()} {
		for field := range kind.Fields() {
			if !field.IsExported() && !slices.Contains(stored, field.Name) {
				t.Errorf("store.go must keep %v.%s", kind, field.Name)
			}
		}
	}
}
