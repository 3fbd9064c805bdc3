package table

import (
	"fmt"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/xuri/excelize/v2"

	"github.com/cadxlab/cadxlab/engine/frame"
)

// notedBook has a sheet of notes, and then clean with IDs padded by a format,
// sizes rounded for show, dates and truth values.
func notedBook(sheets ...string) string {
	book := excelize.NewFile()
	must(0, book.SetCellValue("Sheet1", "A1", "Notes on the study"))
	padded, rounded := must(
		book.NewStyle(&excelize.Style{CustomNumFmt: new("000")}),
	), must(
		book.NewStyle(&excelize.Style{NumFmt: 1}),
	)
	day := time.Date(2024, 1, 31, 0, 0, 0, 0, time.UTC)
	for _, name := range sheets {
		must(book.NewSheet(name))
		for i, row := range [][]any{
			{"Lesions"}, {}, {"patient", "site", "size", "age", "seen", "pathology"},
			{7, "North", 12.5, 54, day, "benign"}, {7, "South\n", 8.25, "61", day, "malignant"}, {},
			{12, "North", -0.125, 47, day, "benign"}, {120, "South", 1500, 70, day, "malignant"},
		} {
			must(0, book.SetSheetRow(name, "B"+strconv.Itoa(i+1), &row))
		}
		must(0, book.SetCellStyle(name, "B4", "B8", padded))
		must(0, book.SetCellStyle(name, "D4", "D8", rounded))
	}
	return must(book.WriteToBuffer()).String()
}

func TestWorkbooks(t *testing.T) {
	two := notedBook("Train", "Test")
	for _, c := range [][3]string{
		{notedBook("Data"), "", cleanResult}, {gzipped(notedBook("Data")), "", cleanResult}, {two, "test", cleanResult},
		{two, "", `"Train", "Test" all hold tables; choose one with Sheet`},
		{two, "Trian", `did you mean "Train"?`}, {two[:len(two)/2], "", "cut short"},
	} {
		if got := loaded(t, c[0], Options{Sheet: c[1]}); !strings.Contains(got, c[2]) {
			t.Errorf("the Sheet %q gives %s; want %s", c[1], got, c[2])
		}
	}
	path := written(t, two)
	train, test := must(
		Load(t.Context(), path, Options{Sheet: "Train"}),
	).Parts(),
		must(
			Load(t.Context(), path, Options{Sheet: "Test"}),
		).Parts()
	if train.Source == test.Source || !slices.Equal(train.Row, []int{4, 5, 7, 8}) {
		t.Errorf("the sources are %s and %s, and the rows %v", train.Source, test.Source, train.Row)
	}
}

// Each edit is to row 150, past the rows from which the layout is worked out.
func TestCellsOfAWorkbook(t *testing.T) {
	styled := func(value any, style excelize.Style) func(*excelize.File) {
		return func(book *excelize.File) {
			must(0, book.SetCellValue("Sheet1", "A150", value))
			must(0, book.SetCellStyle("Sheet1", "A150", "A150", must(book.NewStyle(&style))))
		}
	}
	shown := func(value any, code string) func(*excelize.File) {
		return styled(value, excelize.Style{CustomNumFmt: &code})
	}
	for want, edit := range map[string]func(*excelize.File){
		"2024-05-12":          styled(45424, excelize.Style{NumFmt: 16}),
		"2024-05-13 12:00:00": shown(45425.5, `yyyy"年"m"月"`),
		"06:00:00":            shown(0.25, "[h]:mm"),
		"TRUE":                styled(true, excelize.Style{}),
		"7.25":                shown(7.25, "000"),
		"P0007":               shown(7, `"P"0000`),
		"0.123456":            shown(0.123456, "0%"),
		"18.5":                shown(18.5, "# ?/?"),
		"12":                  shown(12, `0.0" mm"`),
		"13":                  shown(13, `[Red]#,##0 "days"`),
		`a <"b"> & c`:         styled("a <\"b\">\r& c", excelize.Style{}),
		"148.5":               func(book *excelize.File) { must(0, book.MergeCell("Sheet1", "A149", "A150")) },
		"no saved result": func(book *excelize.File) {
			must(0, book.SetCellValue("Sheet1", "A150", nil))
			must(0, book.SetCellFormula("Sheet1", "A150", "1+1"))
		},
		"rich text": func(book *excelize.File) {
			must(0, book.SetCellRichText("Sheet1", "A150", []excelize.RichTextRun{{Text: "rich "}, {Text: "text"}}))
		},
	} {
		book := excelize.NewFile()
		must(0, book.SetSheetRow("Sheet1", "A1", &[]any{"a", "y"}))
		for i := 1; i < 160; i++ {
			must(0, book.SetSheetRow("Sheet1", "A"+strconv.Itoa(i+1), &[]any{float64(i) + 0.5, i % 2}))
		}
		edit(book)
		cells, err := must(Read(t.Context(), written(t, must(book.WriteToBuffer()).String()), Layout{})).Text(0)
		if err != nil && !strings.Contains(err.Error(), `row 150, column "a" holds a formula with `+want) ||
			err == nil && cells[148] != want {
			t.Errorf("the cells are %q, with the error %v; want %s", cells, err, want)
		}
	}
}

func TestSheetsOfOtherWriters(t *testing.T) {
	const text = `<c t="inlineStr"><is><t>%s</t><rPh><t>sound</t></rPh></is></c>`
	header := "<row>" + fmt.Sprintf(text+text, "a", "class") + "</row>"
	for cell, want := range map[string]string{
		`<c><f>1+1</f><v>2</v></c>`: "[a] [[1 2]]", `<x:c r='A3'> <x:v><![CDATA[2]]></x:v> </x:c>`: "[a] [[1 2]]",
		`<c><f>1+1</f><v/></c>`: "no saved result", `<c t="str"><f>""</f><v/></c>`: "1 missing value",
		`<c t="e"><v>#DIV/0!</v></c>`: `holds "#DIV/0!"`,
		`<c t="s"><v>99</v></c>`:      "damaged",
		`<c r="ZZZZ3"/>`:              "damaged",
		`<c><v>2</c></v>`:             "damaged",
	} {
		book := withSheet(
			"<worksheet><sheetData>" + header + "<row><c><v>1</v></c><c><v>0</v></c></row><row>" +
				cell + "<c><v>1</v></c></row></sheetData></worksheet>",
		)
		if got := loaded(t, book, Options{}); !strings.Contains(got, want) {
			t.Errorf("%s gives %s; want %s", cell, got, want)
		}
	}
}

func TestDecimalLeavesStoredNumbersAlone(t *testing.T) {
	book := excelize.NewFile()
	for i, row := range [][]any{{"a", "class"}, {1.234, 0}, {"1.234,5", 1}} {
		must(0, book.SetSheetRow("Sheet1", "A"+strconv.Itoa(i+1), &row))
	}
	for decimal, want := range map[string]string{",": "[[1.234 1234.5]]", "": "say which mark is decimal"} {
		if got := loaded(t, must(book.WriteToBuffer()).String(), Options{Decimal: decimal}); !strings.Contains(
			got,
			want,
		) {
			t.Errorf("the Decimal %q gives %s", decimal, got)
		}
	}
}

func TestTextWithDecimalCommasAndSpacesInAWorkbook(t *testing.T) {
	book := excelize.NewFile()
	for i, row := range [][]any{{"a", "b", "class"}, {"9 143", "0,5", 0}, {"12", "1,5", 1}} {
		must(0, book.SetSheetRow("Sheet1", "A"+strconv.Itoa(i+1), &row))
	}
	if got := loaded(t, must(book.WriteToBuffer()).String(), Options{}); !strings.Contains(
		got,
		"[[9143 12] [0.5 1.5]]",
	) {
		t.Error(got)
	}
}

// XlsxWriter saves 0 as every formula's result, and asks for a full calculation.
func TestAPlaceholderIsNoResult(t *testing.T) {
	for stale, want := range map[bool]string{true: uncalculated, false: "0"} {
		w := worksheet{
			book:    &workbook{File: excelize.NewFile(), stale: stale, formats: map[string]format{}},
			value:   []byte("0"),
			stored:  true,
			formula: true,
		}
		if got := must(w.cell("", "")); got != want {
			t.Errorf("got %q; want %q", got, want)
		}
	}
}

func TestAdviceOnTextWithThousandsInAWorkbookWorks(t *testing.T) {
	path := filepath.Join(t.TempDir(), "sizes.xlsx")
	must(0, Save(t.Context(), path, must(frame.New(frame.Text("size", []string{"12,5", "1.500,5", "8,25"})))))
	_, err := must(LoadTable(t.Context(), path, Layout{})).Column("size")
	if !strings.Contains(fmt.Sprint(err), "Decimal") {
		t.Errorf("the message is %v", err)
	}
	sizes, err := must(LoadTable(t.Context(), path, Layout{Decimal: ","})).Column("size")
	if got := fmt.Sprint(sizes, err); got != "[12.5 1500.5 8.25] <nil>" {
		t.Errorf("with Decimal, got %s", got)
	}
}

// Excel for the Mac used to count days from 1904.
func TestAWorkbookThatCountsDaysFrom1904(t *testing.T) {
	book := excelize.NewFile()
	must(0, book.SetWorkbookProps(&excelize.WorkbookPropsOptions{Date1904: new(true)}))
	must(0, book.SetSheetCol("Sheet1", "A1", &[]any{"scan", 366}))
	must(0, book.SetCellStyle("Sheet1", "A2", "A2", must(book.NewStyle(&excelize.Style{NumFmt: 14}))))
	path := written(t, must(book.WriteToBuffer()).String())
	if got := must(must(LoadTable(t.Context(), path, Layout{HeaderRow: 1})).Text("scan")); got[0] != "1905-01-01" {
		t.Errorf("day 366 is %s", got)
	}
}
