package frame

import (
	"fmt"
	"math"
	"math/big"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/cadxlab/cadxlab/engine/column"
	"github.com/cadxlab/cadxlab/engine/internal/property"
	"github.com/cadxlab/cadxlab/internal/seed"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func example() *Frame {
	return must(New(
		Column{Name: "n", Role: Parameter, Numbers: []float64{20, 10, 20, 10, 20, 10, 20}},
		Column{Name: "kind", Role: Parameter, Kind: TextKind, Text: []string{"b", "b", "b", "b", "a", "a", "b"}},
		Column{Name: "seed", Role: Identity, Numbers: []float64{1, 2, 3, 4, 5, 6, 7}},
		Numbers("x", []float64{1, 2, 4, 8, 16, 32, 10}),
		Bools("hit", []bool{true, false, true, true, false, false, false}),
	))
}

// spelt gives a table as its header and rows, to six digits.
func spelt(f *Frame) string {
	lines := []string{strings.Join(f.Names(), " ")}
	for row := range f.Len() {
		lines = append(lines, strings.Join(convert(f.columns, func(c Column) string { return c.Level(row) }), " "))
	}
	return strings.Join(lines, "; ")
}

func TestTablesOfTables(t *testing.T) {
	f := example()
	byN := must(f.GroupBy("n"))
	for _, c := range []struct {
		got  *Frame
		want string
	}{
		// R: x <- c(1, 4, 16, 10); mean(x); sd(x) / 2; sd(x); quantile(x), and likewise c(2, 8, 32).
		{
			must(byN.Summary("x")),
			"n count x_mean x_se x_sd x_q25 x_median x_q75; " +
				"20 4 7.75 3.32603 6.65207 3.25 7 11.5; 10 3 14 9.16515 15.8745 5 8 20",
		},
		{must(byN.Mean()), "n x hit; 20 7.75 0.5; 10 14 0.333333"},
		{must(byN.Quantile(0.9, "x")), "n x; 20 14.2; 10 27.2"},
		{must(byN.Max("x")), "n x; 20 16; 10 32"},
		{must(must(f.GroupBy("kind", "n")).SE("x")), "kind n x; b 20 2.64575; b 10 3; a 20 ; a 10 "},
		{must(must(f.Summary()).Select("n", "kind", "count")), "n kind count; 20 b 3; 10 b 2; 20 a 1; 10 a 1"},
		{must(must(f.Where("n", 10)).Select("x")), "x; 2; 8; 32"},
		{must(must(f.Where("n", "10")).Select("x")), "x; 2; 8; 32"},
		{must(must(f.Except("kind", "b")).Select("x")), "x; 16; 32"},
		{must(must(f.Where("hit", true)).Select("x")), "x; 1; 4; 8"},
		{must(must(f.Between("x", 4, 10)).Select("x")), "x; 4; 8; 10"},
		{must(must(f.Sort("kind", "n")).Reverse().Head(4).Select("x")), "x; 10; 4; 1; 8"},
		{must(FromRows(Row{"a": 1, "b": "x"}, Row{"a": "two", "c": true})), "a b c; 1 x ; two  true"},
		{must(must(FromRows(Row{"a": 1}, Row{"b": 2}, Row{"a": 3, "b": 4})).Complete()), "a b; 3 4"},
		{must(must(FromRows(Row{"a": math.Nextafter(0.3, 1)}, Row{"a": 0.4})).Where("a", 0.3)), "a; 0.3"},
	} {
		if got := spelt(c.got); got != c.want {
			t.Errorf("got  %s\nwant %s", got, c.want)
		}
	}
}

func TestAMissingValueIsNeverSkippedUnasked(t *testing.T) {
	f := must(FromRows(Row{"n": 1, "x": 1}, Row{"n": 1}, Row{"n": 1, "x": 3}))
	for _, got := range []float64{must(f.Mean("x")), must(f.SE("x")), must(f.Quantile("x", 1))} {
		if !math.IsNaN(got) {
			t.Errorf("got %v, want NaN", got)
		}
	}
	if got := must(must(f.Complete("x")).Mean("x")); got != 2 {
		t.Errorf("the complete rows' mean is %v", got)
	}
}

// threeQuarters is an exact curve with that area.
type threeQuarters struct{}

func (threeQuarters) Outline() column.Outline {
	return column.Outline{AUC: 0.75, Low: 0.75, High: 0.75, FPF: []float64{0, 0, 1}, TPF: []float64{0, 0.5, 1}}
}

func TestMistakesAreNamed(t *testing.T) {
	f, curve := example(), threeQuarters{}
	failure := func(_ any, err error) string { return fmt.Sprint(err) }
	for want, got := range map[string]string{
		`did you mean "seed"`:         failure(f.Column("sed")),
		`holds text`:                  failure(f.Mean("kind")),
		`choose from 20, 10`:          failure(f.Where("n", 3)),
		`between 0 and 1`:             failure(f.Quantile("x", 50)),
		`no row 7`:                    failure(f.Row(7)),
		`two columns are named "x"`:   failure(f.Rename("hit", "x")),
		`has 1 values`:                failure(f.With("y", []float64{1})),
		`not a []int`:                 failure(FromRows(Row{"a": []int{1}})),
		`too large`:                   failure(FromRows(Row{"a": 1<<53 + 1})),
		`mixes ROC curves`:            failure(FromRows(Row{"a": 1}, Row{"a": curve})),
		`missing in 1 of 2 rows`:      failure(must(FromRows(Row{"a": 1, "b": 1}, Row{"a": 2})).Plot("a", "b")),
		`no rows`:                     failure(new(Frame).Plot("a", "b")),
		`unknown column "a"; there a`: failure((*Frame)(nil).Column("a")),
	} {
		if !strings.Contains(got, want) {
			t.Errorf("%q lacks %q", got, want)
		}
	}
}

func TestPlotsHoldMeansAndSayWhatTheyPool(t *testing.T) {
	f := example()
	lines := must(f.Plot("n", "x", "kind"))
	want := "[{kind [10 20] [5 5] [3 2.646]} {kind [10 20] [32 16] [NaN NaN]}]"
	if got := fmt.Sprintf("%.4v", lines.Series); got != want ||
		lines.Note != "" {
		t.Errorf("got %s with note %q, want %s", got, lines.Note, want)
	}
	if pooled := must(f.Plot("kind", "x")); pooled.Note != "pooled over n" ||
		!slices.Equal(pooled.X.Levels, []string{"b", "a"}) {
		t.Errorf("got %+v", pooled)
	}
	want = "{{n [10 20]} {kind [b a]} x [[5 5] [32 16]] }"
	if got := fmt.Sprint(*must(f.HeatMap("n", "kind", "x"))); got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestMeanAndDeviationSurviveALargeOffset(t *testing.T) {
	values := []float64{1e9 + 4, 1e9 + 7, 1e9 + 13, 1e9 + 16}
	if m, sd := mean(values, nil), deviation(values, nil); m != 1e9+10 || sd != math.Sqrt(30) {
		t.Errorf("mean %v, deviation %v", m, sd)
	}
}

func TestQuantilesAgreeWithSorting(t *testing.T) {
	random := seed.New(1, "quantiles")
	for range 2000 {
		values, levels := make([]float64, 1+random.IntN(300)), 1+random.IntN(1<<random.IntN(12))
		for i := range values {
			values[i] = []float64{float64(random.IntN(levels)), math.Inf(1)}[random.IntN(levels+1)/levels]
		}
		sorted, k := slices.Sorted(slices.Values(values)), random.IntN(len(values))
		if place(values, k); values[k] != sorted[k] || slices.Max(values[:k+1]) != sorted[k] ||
			slices.Min(values[k:]) != sorted[k] {
			t.Fatalf("rank %d of %v", k, values)
		}
		n := len(sorted)
		if got, want := quantile(0.5)(values, nil), (sorted[(n-1)/2]+sorted[n/2])/2; got != want {
			t.Fatalf("the median of %v is %v, not %v", sorted, want, got)
		}
	}
}

func TestGroupsAreTheRowsWithEqualKeys(t *testing.T) {
	property.Check(t, func(t *rapid.T) {
		numbers := rapid.SliceOf(rapid.SampledFrom([]float64{0, 1, 2, math.NaN()})).Draw(t, "numbers")
		text := rapid.SliceOfN(rapid.SampledFrom([]string{"", "a"}), len(numbers), len(numbers)).Draw(t, "text")
		want, position := [][]int{}, map[string]int{}
		for row := range numbers {
			key := fmt.Sprint(numbers[row], text[row])
			if _, ok := position[key]; !ok {
				position[key], want = len(want), append(want, nil)
			}
			want[position[key]] = append(want[position[key]], row)
		}
		if got := groupRows([]Column{Numbers("a", numbers), Text("b", text)}, len(numbers)); !slices.EqualFunc(
			got,
			want,
			slices.Equal,
		) {
			t.Fatalf("got %v, want %v", got, want)
		}
	})
}

// Exact fractions give the expected values.
func TestMeansAreCorrectlyRounded(t *testing.T) {
	random := seed.New(1, "means")
	draws := []func() float64{
		func() float64 { return 0.1 },
		func() float64 { return float64(random.IntN(2)) },
		func() float64 { return 1e9 + random.NormFloat64() },
		func() float64 { return math.Exp(5 * random.NormFloat64()) },
	}
	for trial := range 200 {
		values := make([]float64, 3+2*random.IntN(50)) // with an odd count, no mean lies halfway between two floats
		sum := new(big.Rat)
		for i := range values {
			values[i] = draws[trial%len(draws)]()
			sum.Add(sum, new(big.Rat).SetFloat64(values[i]))
		}
		want, _ := sum.Quo(sum, big.NewRat(int64(len(values)), 1)).Float64()
		f := must(New(Numbers("x", values)))
		byGroup := must(must(must(f.GroupBy()).Mean("x")).Column("x"))
		if got := must(f.Mean("x")); got != want || byGroup[0] != want {
			t.Fatalf("the mean of %v is %v, and %v by group; want %v", values, got, byGroup, want)
		}
	}
	if got := must(must(New(Numbers("x", []float64{1, math.Inf(-1), 2}))).Mean("x")); !math.IsInf(got, -1) {
		t.Errorf("the mean with -Inf is %v", got)
	}
}

// The values 1, 3, 5 and 11 have the mean 5. Their residuals sum to -6 and 6 in the two seeds,
// so the standard error is √(2/1 × 72) / 4. Copies of the rows add nothing to know.
func TestRowsThatShareASeedAreOneCluster(t *testing.T) {
	values := []float64{1, 3, 5, 11}
	f := must(New(Numbers("a", values), Numbers("b", values))).Clustered([]float64{7, 7, 8, 8})
	stacked := must(f.Stack("name", "a", "a", "b"))
	for name, table := range map[string]*Frame{"as made": f, "stacked": stacked, "twice": must(Concat(f, f))} {
		if got := must(table.SE("a")); math.Abs(got-3) > 1e-14 {
			t.Errorf("%s: the standard error is %v; want 3", name, got)
		}
	}
}
