package column

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/cadxlab/cadxlab/internal/seed"
)

func encoded(texts []string) Column {
	encoder := NewEncoder(len(texts))
	for batch := range slices.Chunk(texts, 100) {
		encoder.Append(batch)
	}
	return Column{Name: "x", Kind: TextKind, Coded: encoder.Coded()}
}

// A plain slice of strings goes through the same steps, and a map groups it.
func TestCodedTextAgreesWithPlainText(t *testing.T) {
	for trial := range 100 {
		random := seed.New(trial, "coded")
		draw := func() []string {
			levels := 1 + random.IntN(1<<random.IntN(10))
			texts := make([]string, 1+random.IntN(1<<random.IntN(11)))
			for row := range texts {
				k := random.IntN(levels)
				texts[row] = []string{"", "a" + fmt.Sprint(k/4), "A" + fmt.Sprint(k/4), "gone"}[k%4]
			}
			return texts
		}
		first, second := draw(), draw()
		c, err := Concat(encoded(first), text(second...), Repeat(encoded(second), 2))
		if err != nil {
			t.Fatal(err)
		}
		edit := func(text string) string { return strings.TrimPrefix(strings.ToLower(text), "gone") }
		c.Coded = c.Coded.Map(edit)
		all := slices.Concat(first, second, second, second)

		var rows []int
		var want []string
		for range 1 + random.IntN(1<<random.IntN(12)) {
			row := random.IntN(len(all)+1) - 1
			rows = append(rows, row)
			if row < 0 {
				want = append(want, "")
			} else {
				want = append(want, edit(all[row]))
			}
		}
		c = Take(c, rows)
		if !slices.Equal(Texts(&c), want) {
			t.Fatalf("trial %d: got %q; want %q", trial, Texts(&c), want)
		}
		numbers := map[string]int32{}
		for row, group := range Group(c.Len(), c).Of {
			if _, met := numbers[want[row]]; !met {
				numbers[want[row]] = int32(len(numbers))
			}
			if group != numbers[want[row]] || c.Missing(row) != (want[row] == "") {
				t.Fatalf("trial %d: row %d, %q, is in group %d", trial, row, want[row], group)
			}
		}
	}
}

// So many keys have some hashes in common, and outgrow the table several times.
func TestManyKeysStayApart(t *testing.T) {
	const keys = 200_000
	ids := make([]string, 2*keys)
	numbers := make([]float64, 2*keys)
	for row := range ids {
		ids[row] = Spell(float64(row % keys))
		numbers[row] = float64(row%keys) / 7
	}
	for _, c := range []Column{encoded(ids), {Numbers: numbers}} {
		for row, group := range Group(c.Len(), c).Of {
			if int(group) != row%keys {
				t.Fatalf("%v: row %d is in group %d", c.Kind, row, group)
			}
		}
	}
}

func TestGroupsOfUnusualNumbers(t *testing.T) {
	others := []float64{0.5, -3, 1 << 32, LargestExact + 2, 1 << 63, -(1 << 63), math.Inf(1), math.Inf(-1)}
	for _, other := range others {
		c := Column{Numbers: []float64{0, other, math.Copysign(0, -1), math.NaN(), other, -math.NaN()}}
		if got := Group(c.Len(), c).Of; !slices.Equal(got, []int32{0, 1, 0, 2, 1, 2}) {
			t.Errorf("with %v the groups are %v", other, got)
		}
	}
}

func TestSpellingsOfALabelFoldTogether(t *testing.T) {
	for _, other := range []string{"AB C", " ab c", "ab c ", "ab  c", "ab c.", "'ab c'", "ab\tc", "ａb c"} {
		c := encoded([]string{"ab c", other, "ab c", "d"})
		if got := LevelsOf(&c).Fold().Text(); !slices.Equal(got, []string{"ab c", "ab c", "ab c", "d"}) {
			t.Errorf("with %q the labels are %q", other, got)
		}
	}
}
