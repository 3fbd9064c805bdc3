package table

import (
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/cadxlab/cadxlab/internal/parallel"
	"github.com/cadxlab/cadxlab/internal/sharedtest"
)

// The counts are those that each set's authors give.
func TestReferenceTables(t *testing.T) {
	for _, c := range []struct {
		name    string
		options Options
		want    string
	}{
		{"tables/wdbc.data", Options{}, "30 [B M] [357 212]"},
		{"tables/wdbc.data", Options{Truth: "x2", Case: "x1"}, "30 [B M] [357 212]"},
		{"tables/mammographic_masses.data", Options{Truth: "x6", Missing: "drop"}, "5 [0 1] [427 403]"},
		{"tables/mammographic_masses.data", Options{Missing: "impute"}, "5 [0 1] [516 445]"},
		{"tables/mammography.csv", Options{Truth: "x7", Positive: "'1'"}, "6 [-1 1] [10923 260]"},
		{"tables/synth.tr.csv", Options{Truth: "yc"}, "2 [0 1] [125 125]"},
		{"tables/synth.te.csv", Options{}, "2 [0 1] [500 500]"},
		{"roc/asah.csv", Options{Truth: "outcome", Positive: "Poor"}, "6 [Good Poor] [72 41]"},
		{
			"roc/vandyke.csv", Options{Truth: "truth", Case: "case", Keep: []string{"reader", "treatment"}},
			"1 [0 1] [690 450]",
		},
	} {
		d := must(Load(t.Context(), sharedtest.Path(t, "data/"+c.name), c.options))
		if got := fmt.Sprint(len(d.Names()), d.Classes(), d.Counts()); got != c.want {
			t.Errorf("%s gives %s; want %s", c.name, got, c.want)
		}
	}
}

func TestExampleIsUCIsFile(t *testing.T) {
	d := must(Example(t.Context(), "wdbc"))
	if got := fmt.Sprint(len(d.Names()), d.Classes(), d.Counts()); got != "30 [benign malignant] [357 212]" ||
		len(d.Notes()) != 1 {
		t.Errorf("the example is %s, with the notes %q", got, d.Notes())
	}
	uci := must(Load(t.Context(), sharedtest.Path(t, "data/tables/wdbc.data"), Options{}))
	if !reflect.DeepEqual(d.Rows(), uci.Rows()) || !slices.Equal(d.Truth(), uci.Truth()) {
		t.Error("the example differs from UCI's file")
	}
}

func TestOptions(t *testing.T) {
	const grades = "a,grade,y\n1,2,low\n2,10,high\n3,?,mid\n4,2,\n"
	classes := []string{"low", "mid", "high"}
	for _, c := range []struct {
		content string
		options Options
		want    string
	}{
		{
			clean, Options{Positive: "BENIGN", Ignore: []string{"site"}, Keep: []string{"age"}},
			"[size] [[12.5 8.25 -0.125 1500]] [malignant benign] [1 0 1 0]",
		},
		{clean, Options{Features: []string{"age"}}, "[age] [[54 61 47 70]] "},
		{clean, Options{Truth: "pathologie"}, `did you mean "pathology"?`},
		{clean, Options{Positive: "malign"}, `holds only "benign", "malignant"`},
		{clean, Options{Missing: "dorp"}, `did you mean "drop"?`},
		{clean, Options{Keep: []string{"age"}, Ignore: []string{"Age"}}, "both Keep and Ignore"},
		{"1,0\n2,1\n", Options{Names: []string{"size", "y"}, Truth: "y"}, "[size] [[1 2]] [0 1] [0 1]"},
		{"1,0\n2,1\n", Options{Truth: "y"}, "x1 to x2"},
		{"a,y\n-999,0\n2,1\n", Options{MissingValues: []string{"-999"}, Missing: "impute"}, "[[nan 2]]"},
		{"a,y\n-999.0,0\n2,1\n", Options{MissingValues: []string{"-999"}, Missing: "impute"}, "[[nan 2]]"},
		{"y,a,b\n0,1\n1,2,3\n", Options{Truth: "y", ShortRows: true, Missing: "impute"}, "[[1 2] [nan 3]]"},
		{
			grades, Options{Truth: "y", Classes: classes, Categories: []string{"grade"}, Missing: "impute"},
			"[a grade=10] [[1 2 3] [0 1 nan]] [low mid high] [0 2 1]",
		},
		{
			grades, Options{Truth: "y", Classes: classes, Keep: []string{"grade"}, Missing: "drop"},
			"[a] [[1 2 3]] [low mid high] [0 2 1]",
		},
		{grades, Options{Truth: "y", Classes: classes[:2], Missing: "drop"}, `row 3, column "y" holds "high"`},
		{grades, Options{Truth: "y", Positive: "high", Missing: "impute"}, "[not high high] [0 1 0]"},
		{grades, Options{Truth: "y", Missing: "impute"}, "3 classes"},
	} {
		if got := loaded(t, c.content, c.options); !strings.Contains(got, c.want) {
			t.Errorf("%+v gives %s; want %s", c.options, got, c.want)
		}
	}
	_, err := Load(t.Context(), filepath.Join(filepath.Dir(written(t, clean)), "tabel"), Options{})
	if !errors.Is(err, fs.ErrNotExist) || !strings.Contains(err.Error(), `did you mean "table"?`) {
		t.Errorf("a missing file gives %v", err)
	}
}

func TestClassesAreSpeltAsPositiveIs(t *testing.T) {
	path := written(t, strings.ToUpper(clean))
	told := must(Load(t.Context(), path, Options{Positive: "malignant"}))
	untold := must(Load(t.Context(), path, Options{}))
	if got := fmt.Sprint(told.Classes(), untold.Classes()); got != "[benign malignant] [BENIGN MALIGNANT]" {
		t.Errorf("the classes are %s", got)
	}
}

func TestIdentifiers(t *testing.T) {
	const feature, aside, isCase, refused, noted = "feature", "aside", "case", "refused", "noted"
	for _, c := range []struct {
		name string
		cell func(i int) any
		want string
	}{
		{"PatientID", func(i int) any { return i / 2 }, isCase},
		{"subject", func(i int) any { return fmt.Sprint("S", i/10) }, isCase},
		{"case", func(i int) any { return i / 30 }, feature},
		{"lesion_id", func(i int) any { return i * i }, aside},
		{"lesionID", func(i int) any { return i / 2 }, refused},
		{"site_id", func(i int) any { return i % 3 }, aside},
		{"n", func(i int) any { return i + 1 }, aside},
		{"woman", func(i int) any { return i/2 + 1 }, refused},
		{"woman", func(i int) any { return fmt.Sprintf("W%02d", i%12) }, refused},
		{"key", func(i int) any { return 8_000_003 + 7919*(i*37%60) }, aside},
		{"key", func(i int) any { return 8_000_003 + 7919*(i%30) }, refused},
		{"key", func(i int) any { return fmt.Sprintf("%05d", i*i) }, aside},
		{"remarks", func(i int) any { return "seen by the " + strings.Repeat("x", i) }, aside},
		{"seen", func(i int) any { return fmt.Sprintf("%d/1/2024", i%28+1) }, aside},
		{"age", func(i int) any { return 30 + i*37%60 }, noted},
		{"age", func(i int) any { return 40 + i*i%23 }, feature},
		{"platelets", func(i int) any { return 150_000 + 1000*(i*i%211) }, feature},
		{"valid", func(i int) any { return i % 7 }, feature},
		{"ki67_index", func(i int) any { return i % 7 }, feature},
	} {
		content := c.name + ",size,truth\n"
		for i := range 60 {
			content += fmt.Sprintf("%v,%d.5,%d\n", c.cell(i), i, i%2)
		}
		d, err := Load(t.Context(), written(t, content), Options{Truth: "truth"})
		got := feature
		switch {
		case err != nil:
			if got = err.Error(); strings.Contains(got, "set Case") {
				got = refused
			}
		case d.Parts().Case != nil:
			got = isCase
		case len(d.Names()) == 1 && len(d.Notes()) == 1 && must(d.Text(c.name))[3] == fmt.Sprint(c.cell(3)):
			got = aside
		case len(d.Notes()) > 0:
			got = noted
		}
		if got != c.want {
			t.Errorf("%s, like %v, is %s; want %s", c.name, c.cell(3), got, c.want)
		}
	}
}

func TestRowsKeepTheirIdentityWhateverTheOptions(t *testing.T) {
	path := written(t, "Title\n\n"+replaced("8.25", "?"))
	dropped := must(Load(t.Context(), path, Options{Missing: "drop"})).Parts()
	whole := must(Load(t.Context(), path, Options{Ignore: []string{"size"}, HeaderRow: 3, Separator: ","})).Parts()
	other := must(Load(t.Context(), written(t, "Title\n\n"+clean), Options{})).Parts()
	if dropped.Source != whole.Source || other.Source == whole.Source ||
		fmt.Sprint(dropped.Row, whole.Row) != "[4 6 7] [4 5 6 7]" {
		t.Errorf(
			"the sources are %s, %s and %s, and the rows %v and %v",
			dropped.Source,
			whole.Source,
			other.Source,
			dropped.Row,
			whole.Row,
		)
	}
}

func TestATableOfManyBlocks(t *testing.T) {
	const rows = 150_000
	var content strings.Builder
	for i := range rows {
		fmt.Fprintf(&content, "%d.25;%s;%d\r\n", i, []string{"left", `"right"`}[i%2], i%3/2)
	}
	path := written(t, content.String())
	for _, workers := range []int{1, 3} {
		p := must(Load(parallel.WithWorkers(t.Context(), workers), path, Options{Truth: "x3"})).Parts()
		for i := range rows {
			if p.Features[0][i] != float64(i)+0.25 || p.Features[1][i] != float64(i%2) || p.Truth[i] != i%3/2 ||
				p.Row[i] != i+1 {
				t.Fatalf("with %d workers, row %d is wrong", workers, i+1)
			}
		}
	}
}

func TestAnIndicatorCanBeMadeForAnotherTable(t *testing.T) {
	d := must(Load(t.Context(), written(t, clean), Options{}))
	narrow := must(d.Narrow([]string{"Site=north.", "site=West"}))
	if got := fmt.Sprint(narrow.Parts().Features); got != "[[1 0 1 0] [0 0 0 0]]" {
		t.Errorf("the indicators are %s", got)
	}
	if _, err := d.Narrow([]string{"ward=A"}); err == nil {
		t.Error("an indicator was made without its column")
	}
}

// Saved models know their training rows by this name, so a change would hide leakage from them.
func TestAFilesSourceNeverChanges(t *testing.T) {
	for _, content := range []string{clean, replaced("\n", "\r\n"), gzipped(clean)} {
		d := must(Load(t.Context(), written(t, content), Options{}))
		if got := d.Parts().Source; got != "file:576571153ff981c6" {
			t.Errorf("the source is %s", got)
		}
	}
}
