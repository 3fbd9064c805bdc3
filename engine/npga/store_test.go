package npga

import (
	"encoding/json"
	"os"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/cadxlab/cadxlab/engine/data"
	"github.com/cadxlab/cadxlab/engine/simulate"
)

func TestStoredFrontsAndMembersScoreAlike(t *testing.T) {
	d := draw(simulate.XOR{}, 80, 1)
	for _, family := range []Family{Linear{}, Network{}, Rules{}} {
		f := must(Train(t.Context(), d, family, Options{Population: 100, Generations: 10, Complexity: true}))
		for _, m := range f.Members {
			m.seen = nil // it is stored as digests
		}
		var front Front
		err := json.Unmarshal(must(json.Marshal(f)), &front)
		if err != nil || front.Area != f.Area || !reflect.DeepEqual(front.Members, f.Members) {
			t.Errorf("%T: the front changed (%v)", family, err)
		}
		var member Member
		err = json.Unmarshal(must(json.Marshal(f.Members[1])), &member)
		if err != nil || !reflect.DeepEqual(&member, f.Members[1]) {
			t.Errorf("%T: the member changed (%v)", family, err)
		}
	}
	if _, err := json.Marshal(must(Train(t.Context(), d, product, Options{Generations: 1}))); err == nil {
		t.Error("a Custom front was stored")
	}
}

func TestVersionOneOpens(t *testing.T) {
	text := string(must(os.ReadFile("../../testdata/formats/front-v1.json")))
	var f Front
	if err := json.Unmarshal([]byte(text), &f); err != nil {
		t.Fatal(err)
	}
	d := must(data.FromRows([][]float64{{0.5, 2}, {0.4, 0}, {1, 3}}, []int{1, 0, 0}))
	if got := must(f.Score(t.Context(), d)).Value; !slices.Equal(got, []float64{1, 0.5, 0.5}) || f.Area != 0.48 {
		t.Errorf("the votes are %v, and the area %v", got, f.Area)
	}
	for want, change := range map[string][2]string{
		"upgrade":  {`"version": 1`, `"version": 2`},
		"format":   {"cadxlab-front", "other"},
		"damaged":  {"[2, 4,", "[2, 40,"},
		"together": {`"sd": [1, 1]`, `"sd": [1]`},
		`"x3"`:     {`"feature": "x2"`, `"feature": "x3"`},
	} {
		err := json.Unmarshal([]byte(strings.Replace(text, change[0], change[1], 1)), new(Front))
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want an error with %q", err, want)
		}
	}
}
