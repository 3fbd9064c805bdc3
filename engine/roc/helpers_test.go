package roc

import (
	"encoding/csv"
	"math"
	"math/rand/v2"
	"os"
	"strconv"
	"strings"
	"testing"

	"github.com/cadxlab/cadxlab/engine/data"
	"github.com/cadxlab/cadxlab/internal/sharedtest"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func near(t *testing.T, what string, got, want, within float64) {
	t.Helper()
	if !(math.Abs(got-want) <= within) {
		t.Errorf("%s is %.12g, want %.12g within %g", what, got, want, within)
	}
}

func refused(t *testing.T, err error, want string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), want) {
		t.Errorf("got error %v, want one with %q", err, want)
	}
}

// reference reads a file of numbers by column. The outcome Poor reads as 1.
func reference(t *testing.T, name string) map[string][]float64 {
	t.Helper()
	reader := csv.NewReader(strings.NewReader(string(must(os.ReadFile(sharedtest.Path(t, "data/roc/"+name))))))
	reader.FieldsPerRecord, reader.TrimLeadingSpace = -1, true
	records, columns := must(reader.ReadAll()), map[string][]float64{}
	for _, record := range records[1:] {
		for j, text := range record {
			x, _ := strconv.ParseFloat(strings.Replace(text, "Poor", "1", 1), 64)
			columns[records[0][j]] = append(columns[records[0][j]], x)
		}
	}
	return columns
}

func curveOf(values, truth []float64) *Curve {
	s := data.Scores{Value: values, Source: "file"}
	for i, class := range truth {
		s.Truth = append(s.Truth, int(class))
		s.Row = append(s.Row, i)
	}
	return must(New(s, Options{}))
}

// rated makes a curve from each class's counts of ratings, lowest first.
func rated(negatives, positives []int) *Curve {
	var values, truth []float64
	for class, counts := range [][]int{negatives, positives} {
		for rating, count := range counts {
			for range count {
				values = append(values, float64(rating))
				truth = append(truth, float64(class))
			}
		}
	}
	return curveOf(values, truth)
}

// binormalScores draws n rows of each class.
func binormalScores(random *rand.Rand, n int, a, b float64) data.Scores {
	s := data.Scores{Source: "drawn"}
	for i := range 2 * n {
		x := random.NormFloat64()
		if i >= n {
			x = (x + a) / b
		}
		s.Value = append(s.Value, x)
		s.Truth = append(s.Truth, i/n)
		s.Row = append(s.Row, i)
	}
	return s
}

// kernel is the definition of the area, for one pair.
func kernel(negative, positive float64) float64 {
	return float64(one(positive > negative)+one(positive >= negative)) / 2
}

func pairwiseArea(s data.Scores) float64 {
	var sum, pairs float64
	for i, x := range s.Value {
		for j, y := range s.Value {
			if s.Truth[i] == 0 && s.Truth[j] == 1 {
				sum, pairs = sum+kernel(x, y), pairs+1
			}
		}
	}
	return sum / pairs
}
