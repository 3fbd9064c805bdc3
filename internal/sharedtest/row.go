package sharedtest

import (
	"math"
	"testing"
)

// A NumberTable is a result's table, as far as CheckRow reads it.
type NumberTable interface {
	Column(name string) ([]float64, error)
}

// CheckRow fails the test unless a row of a table holds exactly the wanted numbers, by column.
func CheckRow(t testing.TB, table NumberTable, row int, want map[string]float64) {
	t.Helper()
	for name, value := range want {
		column, err := table.Column(name)
		if err != nil {
			t.Fatal(err)
		}
		if got := column[row]; got != value && !(math.IsNaN(got) && math.IsNaN(value)) {
			t.Errorf("row %d has %v under %q, want %v", row, got, name, value)
		}
	}
}
