package view

import (
	"fmt"
	"math"
	"strconv"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func TestColumns(t *testing.T) {
	tenth := 0.1
	for want, values := range map[string][]float64{
		"20|1000":             {20, 1000},
		"0.25|0.50|":          {0.25, 0.5, math.NaN()},
		"0.3|0.6":             {tenth + 0.2, 0.6},
		"0.906|12.401":        {0.90566, 12.4007},
		"0.6417|0.0000":       {0.641667, 0x1p-53},
		"0.6417|1.23e-16":     {0.641667, 1.23e-16},
		"0.81235|0.99997":     {0.812346, 0.99997},
		"0.812|> 0.999|1.000": {0.812346, 0.9999999, 1},
	} {
		if got := strings.Join(Column(values), "|"); got != want {
			t.Errorf("%v are written %s, not %s", values, got, want)
		}
	}
}

func TestAColumnHasOneNumberOfDecimalsAndLosesNoValue(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		values := rapid.SliceOfN(rapid.Float64Range(-1e4, 1e4), 1, 6).Draw(t, "values")
		decimals := map[int]bool{}
		for i, text := range Column(values) {
			if strings.HasPrefix(text, ">") {
				continue
			}
			read, err := strconv.ParseFloat(text, 64)
			if err != nil || math.Abs(read-values[i]) > 0.051*math.Abs(values[i])+1e-15 {
				t.Fatalf("%v is written %q", values[i], text)
			}
			if _, fraction, _ := strings.Cut(text, "."); !strings.Contains(text, "e") {
				decimals[len(fraction)] = true
			}
		}
		if len(decimals) > 1 {
			t.Fatalf("%q has several numbers of decimals", Column(values))
		}
	})
}

func TestTheLimitsOfAnIntervalShareTheirDecimals(t *testing.T) {
	table := Table{Header: []string{"low", "high"}}
	table.Add(Value(0.5), Value(0.75))
	table.Add(Value(-1), Value(2))
	if got, want := display(t, table).Text, "  low  high\n 0.50  0.75\n-1.00  2.00"; got != want {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
}

func TestAWideTableIsPrintedInParts(t *testing.T) {
	g := grid{rows: make([][]string, 1), right: make([]bool, 30)}
	for j := range g.right {
		g.rows[0] = append(g.rows[0], fmt.Sprintf("%8d", j))
	}
	next := 1
	for _, part := range g.printedParts() {
		if part[0] != 0 || len(part) > 8 { // 8 columns of 8 digits and their gaps fit in 88
			t.Errorf("a part has the columns %v", part)
		}
		for _, j := range part[1:] {
			if j != next {
				t.Fatalf("column %d stands where %d should", j, next)
			}
			next++
		}
	}
	if next != len(g.right) {
		t.Errorf("%d of %d columns are printed", next, len(g.right))
	}
}

func TestWords(t *testing.T) {
	for name, want := range map[string]string{
		"error_q25": "error, lower quartile", "auc_se": "AUC, SE",
		"false_marks": "false marks", "mean": "mean", "_": "_",
	} {
		if got := Words(name); got != want {
			t.Errorf("%s reads %q, not %q", name, got, want)
		}
	}
}
