package frame

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/cadxlab/cadxlab/engine/column"
	"github.com/cadxlab/cadxlab/engine/internal/property"
)

// tableOf makes a table of text from a header and rows, parted by semicolons. A dash is a missing value.
func tableOf(lines string) *Frame {
	rows := strings.Split(lines, "; ")
	columns := convert(strings.Fields(rows[0]), func(name string) Column { return Text(name, []string{}) })
	for _, row := range rows[1:] {
		for j, cell := range strings.Fields(row) {
			columns[j].Text = append(columns[j].Text, strings.TrimPrefix(cell, "-"))
		}
	}
	return must(New(columns...))
}

// outcomeOf spells a table with its notes, or else the error.
func outcomeOf(f *Frame, err error) string {
	if err != nil {
		return err.Error()
	}
	return spelt(f) + " | " + strings.Join(f.Notes(), " ")
}

func TestJoinsAgreeWithNestedLoops(t *testing.T) {
	property.Check(t, func(t *rapid.T) {
		key := rapid.SampledFrom([]float64{1, 2, 3, 4, 5, 6, 7, 8, math.NaN()})
		a, b := rapid.SliceOfN(key, 0, 7).Draw(t, "a"), rapid.SliceOfN(key, 0, 7).Draw(t, "b")
		unmatched := rapid.SampledFrom([]string{"error", "drop", "keep", "left", "right"}).Draw(t, "unmatched")
		left := must(New(Numbers("k", a), Ints("i", column.Sequence(len(a))))).WithOrigin(Origin{Source: "a"})
		right := must(New(Numbers("k", b), Ints("j", column.Sequence(len(b))))).WithOrigin(Origin{Source: "b"})

		want, lost := []string{"k i j"}, false
		leftMatches, rightMatches := make([]int, len(a)), make([]int, len(b))
		spell := func(x float64) string { return strings.TrimPrefix(fmt.Sprint(x), "NaN") }
		for i, x := range a {
			for j, y := range b {
				if x == y {
					want = append(want, fmt.Sprint(x, i, j))
					leftMatches[i]++
					rightMatches[j]++
				}
			}
			if lost = lost || leftMatches[i] == 0; leftMatches[i] == 0 && (unmatched == "keep" || unmatched == "left") {
				want = append(want, fmt.Sprintf("%s %d ", spell(x), i))
			}
		}
		for j, y := range b {
			if lost = lost || rightMatches[j] == 0; rightMatches[j] == 0 &&
				(unmatched == "keep" || unmatched == "right") {
				want = append(want, fmt.Sprintf("%s  %d", spell(y), j))
			}
		}
		isMany := func(matches int) bool { return matches > 1 }
		rightRepeats := slices.ContainsFunc(leftMatches, isMany)
		refused := rightRepeats && slices.ContainsFunc(rightMatches, isMany) || lost && unmatched == "error"

		got, err := left.Join(right, Join{On: "k", Unmatched: unmatched})
		if refused != (err != nil) {
			t.Fatalf("the error is %v", err)
		}
		if refused {
			return
		}
		if spelt(got) != strings.Join(want, "; ") || (lost || rightRepeats) != (got.Notes() != nil) {
			t.Fatalf("got %s; want %q", outcomeOf(got, nil), want)
		}
		// Every row is one row of a source, and no two are the same.
		origin := got.Origin()
		for row, number := range origin.Row {
			source := origin.Source
			if origin.Sources != nil {
				source = origin.Sources[row]
			}
			if must(got.Column(map[string]string{"a": "i", "b": "j"}[source]))[row] != float64(number) {
				t.Fatalf("row %d is said to be row %d of %s", row, number, source)
			}
		}
		if origin.Groups().Len() != got.Len() {
			t.Fatalf("the origin is %+v", origin)
		}
	})
}

// Each refusal names its cause, and following its advice gives the join.
func TestJoinsSayWhatIsWrong(t *testing.T) {
	numbered := must(New(Numbers("id", []float64{7, 12}), Text("b", []string{"x", "y"})))
	for _, c := range []struct {
		left, right    *Frame
		first, settled Join
		message, want  string
	}{
		{
			tableOf("id a; 007 p; 012 q"), numbered, Join{}, Join{Loose: true},
			`keys such as "007" and "7" differ only in leading zeros; if they are the same, set Loose: true`,
			"id a b; 007 p x; 012 q y |",
		}, {
			tableOf("id a; 007 p; 012 q"), numbered, Join{Unmatched: "drop"}, Join{Loose: true},
			"leading zeros", "id a b; 007 p x; 012 q y |",
		}, {
			tableOf("id a; P1 p; P2 q"), tableOf("ID b; p2 y; P1 x"), Join{On: "id"}, Join{On: "id", Loose: true},
			`"P2" and "p2" differ only in letter case`, "id a b; P1 p x; P2 q y |",
		}, {
			tableOf("id a; A p; B q; - r"), tableOf("id b; A x; C z"), Join{}, Join{Unmatched: "drop"},
			`2 of the first table's 3 rows ("B", no key in row 3), or for 1 of the second table's 2 rows ("C")`,
			`id a b; A p x | Join left out 2 of the first table's 3 rows`,
		}, {
			tableOf("id side a; A L p; A R q"), tableOf("id side b; A R y; A L x"), Join{On: "id"},
			Join{On: "id", And: []string{"side"}},
			`"A" is in rows 1, 2 of the first, and "A" is in rows 1, 2 of the second`,
			"id side a b; A L p x; A R q y |",
		}, {
			tableOf("id age; A 50"), tableOf("id age; A 51"), Join{On: "id"}, Join{On: "id", Suffix: "_2"},
			`a column "age", with different values ("50" and "51" for the key "A")`, "id age age_2; A 50 51 |",
		}, {
			tableOf("id age; A 50"), tableOf("patient age b; A 50 x"), Join{On: "id"}, Join{On: "id", Other: "patient"},
			"Other", "id age b; A 50 x |",
		},
	} {
		if got := outcomeOf(c.left.Join(c.right, c.first)); !strings.Contains(got, c.message) {
			t.Errorf("got %s; want %s", got, c.message)
		}
		if got := outcomeOf(c.left.Join(c.right, c.settled)); !strings.HasPrefix(got, c.want) {
			t.Errorf("got %s; want %s", got, c.want)
		}
	}
	if a, b := looseKey("P-001-23"), looseKey("p1_023"); a != b || a == looseKey("P-12-3") || looseKey("100") != "100" {
		t.Errorf("the loose keys are %s and %s", a, b)
	}
}

func TestUnstackUndoesStack(t *testing.T) {
	property.Check(t, func(t *rapid.T) {
		n := rapid.IntRange(1, 6).Draw(t, "rows")
		values := rapid.SliceOfN(rapid.SampledFrom([]float64{0, 1, math.NaN()}), n, n)
		wide := must(
			New(
				Numbers("other", values.Draw(t, "other")),
				Numbers("r1", values.Draw(t, "r1")),
				Numbers("r2", values.Draw(t, "r2")),
			),
		)
		long := must(wide.Stack("reader", "rating", "r*"))
		back := must(long.Unstack("reader", "rating"))
		if spelt(back) != spelt(wide) || fmt.Sprint(back.Origin()) != fmt.Sprint(wide.Origin()) {
			t.Fatalf("%s came back as %s", spelt(wide), spelt(back))
		}
		if second := must(long.Where("reader", "r2")); fmt.Sprint(second.Origin()) != fmt.Sprint(wide.Origin()) {
			t.Fatalf("one reader's rows are %+v", second.Origin())
		}
	})
}

func TestReshaping(t *testing.T) {
	wide, long := tableOf("id a b; 1 p q; 2 r -"), tableOf("id k v t; 1 a p 5; 1 b q 6; 2 a r 7")
	for want, got := range map[string]string{
		"id k v; 1 a p; 2 a r; 1 b q; 2 b  |":                   outcomeOf(wide.Stack("k", "v", "a", "b")),
		`"id" is empty or taken`:                                outcomeOf(wide.Stack("id", "v", "a")),
		"id a b; 1 p q; 2 r  | Unstack found no row for 1 of 4": outcomeOf(must(long.Drop("t")).Unstack("k", "v")),
		"no two rows agree":                                     outcomeOf(long.Unstack("k", "v")),
		`column "t" differs among the rows`:                     outcomeOf(long.Unstack("k", "v", "id")),

		`row 1 and row 2 both belong in one cell`: outcomeOf(tableOf("id k v; 1 a p; 1 a q").Unstack("k", "v")),

		`id a b c; 1 p q ; 2 r  ; 3 s  t | Table 1 of concat lack`: outcomeOf(Concat(wide, tableOf("A ID c; s 3 t"))),
	} {
		if !strings.Contains(got, want) {
			t.Errorf("got %s; want %s", got, want)
		}
	}
}

func TestRowsKeepTheirOrigin(t *testing.T) {
	a, b := tableOf("id x; 1 p; 2 q; 3 r"), tableOf("id x; 4 s")
	byOneRoute := must(must(must(a.With("y", 1)).Sort("x")).Reverse().Except("id", "2"))
	byAnother := must(must(must(Concat(b, a)).Where("id", "1", "3")).Rename("x", "z")).Reverse()
	for _, f := range []*Frame{byOneRoute, byAnother} {
		if o := f.Origin(); o.Source != a.Origin().Source || o.Sources != nil || !slices.Equal(o.Row, []int{2, 0}) {
			t.Errorf("the origin is %+v", o)
		}
	}
	if a.Origin().Source == b.Origin().Source {
		t.Error("two tables have one source")
	}
}

func ExampleFrame_Join() {
	lesions, _ := New(Text("patient", []string{"A", "A", "B"}), Numbers("size", []float64{12, 7, 9}))
	clinical, _ := New(Text("patient", []string{"B", "A"}), Numbers("age", []float64{61, 54}))
	joined, _ := lesions.Join(clinical, Join{On: "patient"})
	fmt.Println(joined.Column("age"))
	// Output: [54 54 61] <nil>
}

func TestCombinedTablesKeepBothLineages(t *testing.T) {
	known := func(f *Frame, name string) *Frame { return f.WithOrigin(Origin{Source: name, Lineages: []any{name}}) }
	first, second := known(tableOf("id a; 1 p"), "first"), known(tableOf("id b; 1 q"), "second")
	for _, both := range []*Frame{must(Concat(first, second)), must(first.Join(second, Join{}))} {
		if got := fmt.Sprint(both.Origin().Lineages); got != "[first second]" {
			t.Errorf("the lineages are %s", got)
		}
	}
}
