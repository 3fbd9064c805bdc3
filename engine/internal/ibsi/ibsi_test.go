package ibsi

import (
	"encoding/json"
	"math"
	"os"
	"testing"

	"github.com/cadxlab/cadxlab/engine/internal/plane"
)

// The region is a tilted ellipse with a slot, as in testdata/expected.py.
func TestAgainstScikitImage(t *testing.T) {
	grey := plane.New(40, 30)
	region := plane.MaskOf(40, 30, func(i int) bool {
		x, y := i%40, i/40
		grey.V[i] = float32((x*x*7+y*13+x*y*5)%101 + 3*x)
		return (x-19)*(x-19)+2*(y-14)*(y-14)+(x-19)*(y-14) < 220 && !(x > 22 && y > 10 && y < 14)
	})
	var want map[string]float64
	text, err := os.ReadFile("testdata/expected.json")
	if err != nil || json.Unmarshal(text, &want) != nil {
		t.Fatal("cannot read the expected values", err)
	}
	got := Measure(grey, region, 0.5, 16)
	for _, f := range got {
		if !(math.Abs(f.Value-want[f.Name]) <= 1e-9*math.Abs(want[f.Name])) {
			t.Errorf("%s is %v, want %v", f.Name, f.Value, want[f.Name])
		}
	}
	if len(got) != len(want) {
		t.Errorf("there are %d features, want %d", len(got), len(want))
	}
}

func TestKnownShapes(t *testing.T) {
	inside := func(i int) bool { return math.Hypot(float64(i%201-100)/100, float64(i/201-50)/50) <= 1 }
	ellipse := plane.MaskOf(201, 101, inside)
	want := map[string]float64{
		"shape_mesh_area": math.Pi * 10 * 5, "shape_major_axis": 20, "shape_minor_axis": 10, "shape_elongation": 0.5,
		"shape_maximum_diameter": 20, "shape_solidity": 1,
	}
	for _, region := range []plane.Mask{ellipse, {W: 1, H: 1, V: []bool{true}}} {
		for _, f := range Measure(plane.New(region.W, region.H), region, 0.1, 32) {
			known, ok := want[f.Name]
			if ok && region.W > 1 && math.Abs(f.Value/known-1) > 0.015 || math.IsNaN(f.Value+0*f.Value) {
				t.Errorf("%s is %v, want %v", f.Name, f.Value, known)
			}
		}
	}
}
