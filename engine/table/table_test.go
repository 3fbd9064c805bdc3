package table

import (
	"bytes"
	"cmp"
	"compress/gzip"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"
	"pgregory.net/rapid"

	"github.com/cadxlab/cadxlab/engine/internal/property"
	"github.com/cadxlab/cadxlab/internal/seed"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func written(t testing.TB, content string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "table")
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

// loaded describes what a file's content loads as, or gives the error.
func loaded(t *testing.T, content string, options Options) string {
	t.Helper()
	path := written(t, content)
	d, err := Load(t.Context(), path, options)
	if err != nil {
		return strings.TrimPrefix(err.Error(), path+": ")
	}
	p := d.Parts()
	return strings.ToLower(fmt.Sprint(p.Names, p.Features, p.Classes, p.Truth, p.Case))
}

func gzipped(content string) string {
	var packed bytes.Buffer
	w := gzip.NewWriter(&packed)
	must(w.Write([]byte(content)))
	must(0, w.Close())
	return packed.String()
}

const (
	clean = "patient,site,size,age,pathology\n" +
		"007,North,12.5,54,benign\n007,South,8.25,61,malignant\n" +
		"012,North,-0.125,47,benign\n120,South,1500,70,malignant\n"
	// cleanResult is read off clean by eye.
	cleanResult = "[site=south size age] [[0 1 0 1] [12.5 8.25 -0.125 1500] [54 61 47 70]] " +
		"[benign malignant] [0 1 0 1] [007 007 012 120]"
)

func replaced(pairs ...string) string { return strings.NewReplacer(pairs...).Replace(clean) }

// eachLine rewrites every line of clean, counting the header as 0.
func eachLine(edit func(i int, line string) string) (text string) {
	for i, line := range strings.Fields(clean) {
		text += edit(i, line) + "\n"
	}
	return text
}

func TestFilesAsPeopleSaveThem(t *testing.T) {
	utf16 := func(order unicode.Endianness, text string) string {
		return must(unicode.UTF16(order, unicode.UseBOM).NewEncoder().String(text))
	}
	numbered := func(corner, separator string) string {
		return eachLine(func(i int, line string) string {
			return strings.ReplaceAll([]string{corner, `"1",`, `"2",`, `"3",`, `"4",`}[i]+line, ",", separator)
		})
	}
	for name, content := range map[string]string{
		"clean": clean, "byte-order mark": "\ufeff" + clean, "gzip": gzipped(clean),
		"UTF-16 from Excel":         utf16(unicode.LittleEndian, replaced(",", "\t", "\n", "\r\n")),
		"big UTF-16, gzipped":       gzipped(utf16(unicode.BigEndian, clean)),
		"CRLF":                      replaced("\n", "\r\n"),
		"CR":                        replaced("\n", "\r"),
		"CR CR LF":                  replaced("\n", "\r\r\n"),
		"no last line end":          strings.TrimSpace(clean),
		"decimal commas":            replaced(",", ";", ".", ","),
		"tabs and decimal commas":   replaced(",", "\t", ".", ","),
		"semicolons":                replaced(",", ";"),
		"spaces and decimal commas": replaced(",", " ", ".", ","),
		"quoted decimal commas":     replaced("12.5", `"12,5"`, "8.25", `"8,25"`, "-0.125", `"-0,125"`),
		"bars":                      replaced(",", " | "),
		"aligned":                   replaced(",", " \t  ", "\n", " \n  "),
		"spaces after commas":       replaced(",", ", "),
		"sep line":                  "sep=;\n" + replaced(",", ";"),
		"fence":                     "```csv\n" + clean + "```\n",
		"numpy header":              "# " + replaced(",", " "),
		"titles":                    "Lesions, 2024\nExported by \"PACS\n\n" + clean,
		"padded titles":             "Lesions,,,,\nRows,4,,,\n,,,,\n" + clean,
		"long title over spaces":    "All the lesions that we saw in 2024\n" + replaced(",", " "),
		"group names":               ",,measured,,\n" + clean,
		"units":                     replaced("pathology\n", "pathology\n,,mm,years,\n"),
		"totals":                    clean + "Total,,1520.625,232,\n",
		"comments":                  replaced("012", "# checked\n012"),
		"blank rows":                replaced("\n", "\n\n,,,,\n  \n"),

		"trailing separator":               replaced("\n", ",\n"),
		"trailing separator in the header": replaced("pathology\n", "pathology,\n"),
		"trailing separator in the data":   replaced("n\n", "n,\n", "t\n", "t,\n"),

		"names": replaced("patient", " Patient ", "pathology", "PATHOLOGY\u00a0"),
		"labels": replaced("54,benign", "54, Benign ", "61,malignant", "61,MALIGNANT",
			"012,North", "012,north."),
		"quoted labels": replaced("benign", "'benign'", "malignant", `"malignant"`),

		"all quoted": eachLine(func(_ int, line string) string {
			return `"` + strings.ReplaceAll(line, ",", `","`) + `"`
		}),
		"R's write.csv":   numbered(`"",`, ","),
		"R's write.table": numbered("", " "),
		"pandas twice":    numbered("Unnamed: 0,", ","),
		"R twice":         numbered("X,", ","),
		"footnotes": clean + "Total (n=4),,1520.625,232,\nSD,,746,9.8,\n" +
			"\n* in mm,,,,\nSource: PACS\nChecked by the site, twice\n",

		"merged header": replaced("patient,site,size,age,pathology", "patient,site,measured,,pathology\n,,size,age,"),

		"thousands":        replaced("1500", `"1,500.0"`),
		"French thousands": replaced(",", ";", ".", ",", "1500", "1\u202f500"),
		"Swiss thousands":  replaced("1500", "1’500"),

		"percentages": replaced("12.5", "1250%", "8.25", "825 %", "-0.125", "-12.5%", "1500", "150000%"),

		"IDs guarded for Excel": replaced("007", `="007"`, "012", `"=""012"""`),

		"typography": replaced("-0.125", "\u22120.125", "54", "５４", "1500", "1.5E+03", "61", "61.0"),
	} {
		for _, options := range []Options{{Truth: "pathology", Positive: "malignant", Case: "patient"}, {}} {
			if got := loaded(t, content, options); got != cleanResult {
				t.Errorf("%s, with the Truth %q, gives %s", name, options.Truth, got)
			}
		}
	}
}

func TestAmbiguityNamesItsPlaceAndRemedy(t *testing.T) {
	for _, c := range []struct {
		content, place, remedy string
		settled                Options
	}{
		{replaced("1500", `"1,500"`), `row 5, column "size" holds "1,500"`, "Decimal", Options{Decimal: "."}},
		{
			strings.Replace(replaced(",", ";", ".", ","), "1500", "1.500", 1), `row 5, column "size" holds "1.500"`,
			"Decimal", Options{Decimal: ","},
		},
		{
			replaced("12.5", "12.500", "8.25", "8.250", "-0.125", "-0.125", "1500", `"1,500"`),
			`row 5, column "size"`, "Decimal", Options{Decimal: "."},
		},
		{
			clean + "patient,site,size,age,pathology\n", `row 6, column "size"`, "Skip: []int{6}",
			Options{Skip: []int{6}},
		},
		{clean + "checked\n", "row 6 has 1 cell,", "Skip: []int{6}", Options{Skip: []int{6}}},
		{clean + "121,South,1,5,70,benign\n", "row 6 has 6 cells", "quote", Options{Skip: []int{6}}},
		{
			clean + "121,South,big,70,benign\n", `row 6, column "size" holds "big"`, "MissingValues",
			Options{MissingValues: []string{"BIG"}, Missing: "drop"},
		},
		{
			clean + "121,South,?,NA,benign\n122,,1,2,benign\n",
			`3 missing values in 2 of 6 rows: 1 in column "site" (row 7), 1 in column "size" (row 6)`, "Missing",
			Options{Missing: "drop"},
		},
		{clean + "121,South,1,70,malignnt\n", `"malignnt", is first in row 6`, "Classes", Options{Skip: []int{6}}},
		{
			"who,where,what,when,why\n" + replaced("pathology", "result"), "rows 1 and 2", "HeaderRow",
			Options{HeaderRow: 2, Truth: "result"},
		},
		{
			replaced("patient", "pati\xebnt"), "row 1 is not UTF-8", "Encoding",
			Options{Encoding: "windows-1252", Case: "patiënt"},
		},
	} {
		if got := loaded(t, c.content, Options{}); !strings.Contains(got, c.place) || !strings.Contains(got, c.remedy) {
			t.Errorf("the message is %q; want %q and %q", got, c.place, c.remedy)
		}
		if got := loaded(t, c.content, c.settled); got != cleanResult {
			t.Errorf("%s, once settled, gives %s", c.place, got)
		}
	}
}

func TestSmallTables(t *testing.T) {
	for content, want := range map[string]string{
		"1.5,0\n2.5,1\n":                      "[x1] [[1.5 2.5]] [0 1] [0 1] []",
		"1,5;0\n2,5;1\n":                      "[x1] [[1.5 2.5]] [0 1] [0 1] []",
		"a;y\n1,234;0\n2,500;1\n":             "[a] [[1.234 2.5]] [0 1] [0 1] []",
		"a;y\n1.234;0\n999;1\n":               `row 2, column "a" holds "1.234", whose mark`,
		"Lesions\n1.5 2.5 no\n3 4 yes\n":      "[x1 x2] [[1.5 3] [2.5 4]] [no yes] [0 1] []",
		"0,1,2,3\n.5,.5,.5,0\n.1,.2,.3,1\n":   "[0 1 2] [[0.5 0.1] [0.5 0.2] [0.5 0.3]] [0 1] [0 1] []",
		"2019,2020,label\n.5,.5,0\n.1,.2,1\n": "[2019 2020] [[0.5 0.1] [0.5 0.2]] [0 1] [0 1] []",
		"shape,class\nround,B\noval,M\n":      "[shape=round] [[1 0]] [b m] [0 1] []",

		"round,B\noval,M\nround,M\nflat,B\n": "[x1=oval x1=round] [[0 1 0 0] [1 0 1 0]] [b m] [0 1 1 0] []",

		"a,y\n1,1.0\n2,0\n3,+1\n4,1e0\n":                   "[a] [[1 2 3 4]] [0 1] [1 0 1 1] []",
		"a,class\n1,benign\n":                              "[a] [[1]] [benign malignant] [0] []",
		"a,n,class\n1,\"x\n\"\"y\",0\n2,z,1\n":             "[a n=z] [[1 2] [0 1]] [0 1] [0 1] []",
		"P1,,,,0\nP2,1,2,3,1\nP3,1,2,3,0\n":                "3 missing values",
		"a,b,class\n1,2,0\n3\n":                            "row 3 has 1 cell, but the header in row 1 has 3",
		"a,a,class\n1,2,0\n3,4,1\n":                        `columns 1 and 2 are both named "a"`,
		"a,class\n1,0\nInf,1\n":                            `row 3, column "a" is infinite`,
		"a,class\n12 mm,0\n9 mm,1\n":                       `row 2, column "a" holds "12 mm"`,
		"a,class\n2a,0\n2b,1\n3,1\n":                       "Categories",
		"a,class\nnone,0\nfew,1\n2.5,0\nlow,1\nhigh,0\n":   `row 2, column "a" holds "none"`,
		"n,a,class\n\"\nx\",1,0\ny,2,1\nx,3,1\n":           "[n=y a] [[0 1 0] [1 2 3]]",
		"n a class\n\"5\\\" x\" 1 0\n\"\\\"y\\\"\" 2 1\n":  `[n=5" x a] [[1 0] [1 2]]`,
		"n,m,class\n\"c:\\\",\"x\",0\n\"d:\\\",\"y\",1\n":  `[n=d:\ m=y] [[0 1] [0 1]]`,
		"cut,a,class\npart,1,B\npart,2,M\ntotal,3,M\n":     "[[0 0 1] [1 2 3]]",
		"cut,a,class\npart,1,0\ntotal,2,0\ntotal,3,1\n":    "[[0 1 1] [1 2 3]]",
		"n,a,class\nthe first one,1,0\nthe second one,,\n": "2 missing values",
		"Study,Mammo,\n,a,class\n7,1,0\n3,2,1\n":           "[a] [[1 2]]",
		"a class\n1 1,5 0\n2 2,5 1\n":                      "[a] [[1.5 2.5]]",
		"?\n?\n":                                           "it has no rows",
		"a;class\n250.000;0\n310.000;1\n":                  `holds "250.000", whose mark`,
		"a,class\n5%,0\n7,1\n":                             `holds "5%"`,
		"a,b,class\n1.234,0.5,0\n1.234.567,1,1\n":          `holds "1.234.567"`,
		"a,class\n10³,0\n9,1\n":                            `holds "10³"`,
		"smoker,a,result\n0,1,Good\n1,2,Poor\n":            "say which column",
		"a,class\n":                                        "it has no rows",
		"":                                                 "it has no rows",
		"\x89PNG\r\n\x1a\n\x00\x00\x00\x0d\x01":            "not a text table",
		gzipped(clean)[:60]:                                "cut short",
		gzipped(gzipped(clean)):                            "gzipped twice",
	} {
		if got := loaded(t, content, Options{}); !strings.Contains(got, want) {
			t.Errorf("%q gives %s; want %s", content, got, want)
		}
	}
}

// strconv gives the expected values, to the bit.
func TestNumbersAreCorrectlyRounded(t *testing.T) {
	check := func(text string) {
		want, _ := strconv.ParseFloat(text, 64)
		for _, rest := range []string{"", ",123456789"} {
			got, end, f := notation{point: true}.scan(text+rest, 0)
			if f == 0 || end != len(text) || math.Float64bits(got) != math.Float64bits(want) {
				t.Fatalf("%q gives %v after %d bytes; want %v", text, got, end, want)
			}
		}
	}
	for _, text := range []string{
		"-0", "+1.", ".5", "9007199254740993", "9007199254740993.0", "4503599627370496.5", "4503599627370497.5",
		"18446744073709551616", "0.00000000000000000000000000", "1e23", "1e-323", "1e400", "0e-25",
		"00000000000000000000001.5",
	} {
		check(text)
	}
	random := seed.New(0, "numbers")
	for range 100_000 {
		x := random.NormFloat64() * math.Pow(10, float64(random.IntN(40)-25))
		check(strconv.FormatFloat(x, "feg"[random.IntN(3)], random.IntN(24)-1, 64))
	}
}

func TestAnyTableReadsBack(t *testing.T) {
	path := written(t, "")
	property.Check(t, func(r *rapid.T) {
		separator, ending := rapid.SampledFrom([]string{",", ";", "\t", "|", " "}).
			Draw(r, "separator"),
			rapid.SampledFrom([]string{"\n", "\r\n", "\r"}).
				Draw(r, "ending")
		numbers := rapid.SliceOfN(rapid.Float64(), 2, 20).Draw(r, "numbers")
		texts := rapid.SliceOfN(rapid.StringMatching(`[b-d][a-cé,;|"']{0,6}`), len(numbers), len(numbers)).
			Draw(r, "texts")
		content := "value" + separator + "text" + ending
		for i, x := range numbers {
			content += fmt.Sprintf(`%v%s"%s"%s`, x, separator, strings.ReplaceAll(texts[i], `"`, `""`), ending)
		}
		must(0, os.WriteFile(path, []byte(content), 0o600))
		s := must(Read(t.Context(), path, Layout{Decimal: "."}))
		if len(s.columns) != 2 || !slices.Equal(must(s.Numbers(0)), numbers) || !slices.Equal(must(s.Text(1)), texts) {
			r.Fatalf("%q does not read back", content)
		}
	})
}

// Long rows of short numbers take the vector routine, and MissingValues turns it off.
func TestRunsOfNumbersReadAsSingleOnesDo(t *testing.T) {
	property.Check(t, func(r *rapid.T) {
		separator := rapid.SampledFrom([]string{",", ";", "\t", " "}).Draw(r, "separator")
		patterns := []string{`-?[0-9]{1,4}(\.[0-9]{0,4})?`, `-?[0-9]{1,9}([.,][0-9]{3})?`, `[-0-9.,e?]{1,3}`}
		cell := rapid.StringMatching(rapid.SampledFrom(patterns).Draw(r, "cells"))
		var text string
		for range 20 {
			text += strings.Join(rapid.SliceOfN(cell, 6, 6).Draw(r, "row"), separator) + "\r\n"
		}
		layout := Layout{NoHeader: true, Decimal: rapid.SampledFrom([]string{"", ".", ","}).Draw(r, "decimal")}
		read := func() string {
			s := &Sheet{text: text, delimiter: delimiter(separator[0]), layout: layout}
			return fmt.Sprint(s.parse(t.Context(), nil), s.columns)
		}
		got := read()
		if layout.MissingValues = []string{"absent"}; got != read() {
			r.Fatalf("%s; want %s", got, read())
		}
	})
}

func FuzzLoad(f *testing.F) {
	for _, content := range []string{
		clean, replaced(",", ";", ".", ","), "t\n\"a\" b\n1 \"x\ny\" 0\n2 ? 1\nTotal 3\n", "# a,b\n'1',1e3,\n",
	} {
		f.Add(content, false)
	}
	f.Add("@relation r\n@attribute a real\n@attribute b {x,y}\n@data\n1,'x'\n{0 2,1 y}\n", false)
	f.Add("N0:1\nBEGIN DATA:\n-1,1,0,0\ntruth,2,truth,1\nr,1,m,3\nr,2,m,4\n", false)
	f.Fuzz(func(t *testing.T, content string, short bool) {
		s := &Sheet{text: content, layout: Layout{ShortRows: short}}
		if s.translate() != nil {
			return
		}
		if s.delimiter = cmp.Or(s.delimiter, chooseDelimiter(s.text, "")); s.parse(
			t.Context(),
			[]string{"pathology"},
		) != nil {
			return
		}
		read, err := s.contents(t.Context(), "")
		if err != nil {
			return
		}
		d, err := read.dataset(t.Context(), Options{Missing: "drop"})
		if err == nil && d.Len() > len(splitLines(content)) {
			t.Errorf("there are %d rows", d.Len())
		}
	})
}
