package sharedtest

import (
	"encoding/csv"
	"os"
	"slices"
	"strconv"
	"testing"
)

// A Table holds a reference file's columns. Truth is 1 for a malignant mass.
type Table struct {
	Numbers map[string][]float64
	Truth   []int
	Case    []string // nil when every row is its own case
}

// Masses returns the 830 complete rows of the mammographic masses of Elter and
// others (2007), with the columns birads, age, shape, margin and density.
func Masses(t testing.TB) Table {
	names := []string{"birads", "age", "shape", "margin", "density"}
	table := Table{Numbers: map[string][]float64{}}
	for _, record := range records(t, "data/tables/mammographic_masses.data") {
		if !slices.Contains(record, "?") {
			table.add(names, record, record[len(names)] == "1")
		}
	}
	return table
}

// CBIS returns the 1,318 training masses of CBIS-DDSM, of 691 patients, with the
// columns breast_density, assessment and subtlety.
func CBIS(t testing.TB) Table {
	all := records(t, "data/tables/mass_case_description_train_set.csv")
	table := Table{Numbers: map[string][]float64{}}
	for _, record := range all[1:] {
		table.add(all[0], record, record[slices.Index(all[0], "pathology")] == "MALIGNANT")
		table.Case = append(table.Case, record[0])
	}
	return table
}

func (table *Table) add(names, record []string, malignant bool) {
	for j, name := range names {
		if x, err := strconv.ParseFloat(record[j], 64); err == nil {
			table.Numbers[name] = append(table.Numbers[name], x)
		}
	}
	table.Truth = append(table.Truth, 0)
	if malignant {
		table.Truth[len(table.Truth)-1] = 1
	}
}

func records(t testing.TB, name string) [][]string {
	t.Helper()
	file, err := os.Open(Path(t, name))
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = file.Close() }()
	all, err := csv.NewReader(file).ReadAll()
	if err != nil {
		t.Fatal(err)
	}
	return all
}
