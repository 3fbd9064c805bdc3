package column

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/cadxlab/cadxlab/internal/seed"
)

func text(values ...string) Column { return Column{Name: "x", Kind: TextKind, Text: values} }

// Each kind of key takes another path: a direct table, hashed numbers, shared and unshared text.
func TestGroupsAgreeWithAMap(t *testing.T) {
	random := seed.New(1, "groups")
	for trial := range 200 {
		n, levels := random.IntN(1<<random.IntN(13)), 1+random.IntN(1<<random.IntN(13))
		shared := make([]string, levels)
		for k := range shared {
			shared[k] = strings.Repeat("0", k%2) + fmt.Sprint(k/2)
		}
		keys := make([]Column, 1+random.IntN(3))
		for j := range keys {
			kind := random.IntN(5)
			for range n {
				switch k := random.IntN(levels); {
				case kind == 3:
					keys[j].Text = append(keys[j].Text, shared[k][:min(k, len(shared[k]))])
				case kind == 4:
					keys[j].Text = append(keys[j].Text, strings.Clone(shared[k]))
				case k == 3:
					keys[j].Numbers = append(keys[j].Numbers, math.NaN())
				default:
					keys[j].Numbers = append(keys[j].Numbers, float64(k-5)*[]float64{1, 1e9, 0.25}[kind])
				}
			}
		}
		got, known := Group(n, keys...), map[string]int32{}
		for row := range n {
			key := ""
			for j := range keys {
				key += keys[j].Exact(row) + "|"
			}
			if _, met := known[key]; !met {
				known[key] = int32(len(known))
				if got.First[len(known)-1] != row {
					t.Fatalf("trial %d: row %d does not start a group", trial, row)
				}
			}
			if got.Of[row] != known[key] {
				t.Fatalf("trial %d: row %d is in group %d, not %d", trial, row, got.Of[row], known[key])
			}
		}
	}
}

func TestPatterns(t *testing.T) {
	known := []string{"t1_mean", "T1 sd", "t10_mean", "Complete?", "Completed", "a[1]"}
	for pattern, want := range map[string]string{
		"t1_*": "[0 1]", "T1-*": "[0 1]", "*mean": "[0 2]", "t1?_mean": "[2]", "complete?": "[3]", "a[*": "[5]",
		"T1.Mean": "[0]", "x*": "no column fits", "t1_maen": `did you mean "t1_mean"`,
	} {
		if got := fmt.Sprint(Match("column", pattern, known)); !strings.Contains(got, want) {
			t.Errorf("%s gives %s; want %s", pattern, got, want)
		}
	}
}

func TestBIRADS(t *testing.T) {
	c := text("4B", "2", "BI-RADS 4a", "5", "4c", "", "0", "4", "3")
	if c.BIRADS = HoldsBIRADS(&c); fmt.Sprint(Ranks(&c)) != "[4.2 2 4.1 5 4.3 NaN 0 4.2 3]" {
		t.Errorf("the ranks are %v", Ranks(&c))
	}
	if got := SortedLevels(&c).Names; !slices.Equal(got, []string{"0", "2", "3", "BI-RADS 4a", "4", "4B", "4c", "5"}) {
		t.Errorf("the order is %q", got)
	}
	names := map[string]bool{"BI-RADS": true, "final_assessment": true, "birads_density": false, "grade": false}
	for name, want := range names {
		if got := HoldsBIRADS(&Column{Name: name, Numbers: []float64{0, 2, 4}}); got != want {
			t.Errorf("%s gives %v", name, got)
		}
	}
}

func TestConcatKeepsSpellingsAndKinds(t *testing.T) {
	padded := Column{Numbers: []float64{7}, Text: []string{"007"}}
	flags := Column{Kind: BoolKind, Numbers: []float64{1}}
	for want, parts := range map[string][]Column{
		`numbers ["007" "7"] [7 7]`:    {padded, {Numbers: []float64{7}}},
		`text ["a" "7"] [NaN 7]`:       {text("a"), {Numbers: []float64{7}}},
		`text ["true" "7"] [NaN 7]`:    {flags, {Numbers: []float64{7}}},
		`booleans ["" "true"] [NaN 1]`: {text(""), flags},
		`text ["" "a"] []`:             {{Numbers: Absent(1)}, text("a")},
	} {
		c, err := Concat(parts...)
		if got := fmt.Sprintf("%v %q %v", c.Kind, Texts(&c), c.Numbers); got != want || err != nil {
			t.Errorf("got %s and %v; want %s", got, err, want)
		}
	}
}

func ExampleGroup() {
	site := Column{Name: "site", Kind: TextKind, Text: []string{"North", "South", "North"}}
	fmt.Println(Group(site.Len(), site).Rows())
	// Output: [[0 2] [1]]
}
