package table

import (
	"archive/zip"
	"bytes"
	"context"
	"io"
	"os"
	"runtime"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/xuri/excelize/v2"
)

// withSheet returns a workbook whose one sheet has other XML.
func withSheet(xml string) string {
	source := notedBook()
	var packed bytes.Buffer
	w := zip.NewWriter(&packed)
	for _, part := range must(zip.NewReader(strings.NewReader(source), int64(len(source)))).File {
		if strings.HasSuffix(part.Name, "sheet1.xml") {
			must(io.WriteString(must(w.Create(part.Name)), xml))
		} else {
			must(0, w.Copy(part))
		}
	}
	must(0, w.Close())
	return packed.String()
}

// sharing returns a workbook whose rows all refer to one text.
func sharing(text string, rows int) string {
	book := excelize.NewFile()
	for i := range rows {
		must(0, book.SetCellStr("Sheet1", "A"+strconv.Itoa(i+1), text))
	}
	return must(book.WriteToBuffer()).String()
}

// understated makes a workbook's directory claim that its sheet is small.
func understated(book string) string {
	entry := strings.LastIndex(book[:strings.LastIndex(book, "xl/worksheets/sheet1.xml")], "PK\x01\x02")
	return book[:entry+24] + "\x00\x10\x00\x00" + book[entry+28:]
}

// Every allocation counts towards the cap on memory, even if it is freed.
func TestLimitsAreRefusedUnderCaps(t *testing.T) {
	const start = "<worksheet><sheetData>"
	bomb := withSheet(start + strings.Repeat("<row/>", 5<<20))
	sparse := func(size int64) string {
		path := written(t, "")
		must(0, os.Truncate(path, size))
		return path
	}
	for _, c := range []struct {
		name, path, want string
		megabytes        uint64
	}{
		{"a zip bomb", written(t, bomb), "200 times its size", 2},
		{"a zip bomb that lies", written(t, understated(bomb)), "damaged", 2},
		{"deep XML", written(t, withSheet(start+strings.Repeat("<a>", 1<<20))), "nests deeper", 2},
		{"a sheet that stops short", written(t, withSheet(start+"<row><c><v>1</v></c></row>")), "cut short", 2},
		{
			"a far corner",
			written(t, withSheet(start+strings.Repeat("<row><c><v>1</v></c></row>", 4000)+
				`<row><c r="XFD4001"><v>1</v></c></row></sheetData></worksheet>`)),
			"50 million cells", 40,
		},
		{"one long text, shared", written(t, sharing(strings.Repeat("x", 30_000), 3000)), "200 times its size", 100},
		{
			"a gzip bomb of 10 GB", written(t, strings.Repeat(gzipped(strings.Repeat("1,0\n", 1<<20)), 2500)),
			"200 times its size", 300,
		},
		{"a huge file", sparse(MaxBytes + 1), "8 GB", 2},
		{"a large file of zeros", sparse(MaxBytes / 2), "not a text table", 2},
		{"an endless cell", written(t, strings.Repeat("x", 20<<20)), "over the limit of 1 MB", 10},
		{
			"a long quoted cell", written(t, "a,y\n1,0\n\""+strings.Repeat("x ", 1<<20)+"\",1\n2,1\n"),
			`row 3, column 1 is too long`, 10,
		},
		{
			"a long cell further down",
			written(t, "a,y\n"+strings.Repeat("1,0\n", 200)+"\""+strings.Repeat("x ", 1<<20)+"\",1\n2,1\n"),
			`row 202, column "a" is too long`, 10,
		},
		{
			"too many columns", written(t, strings.Repeat(strings.Repeat("1,", 2*MaxColumns)+"1\n", 3)),
			"100000 columns", 100,
		},
		{
			"too many cells", written(t, strings.Repeat("a,", 9999)+"y\n"+strings.Repeat("1\n", 60_000)),
			"500 million cells", 40,
		},
	} {
		ctx, cancel := context.WithTimeout(t.Context(), time.Minute) // a busy machine needs the room
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		_, err := Load(ctx, c.path, Options{HeaderRow: 1})
		runtime.ReadMemStats(&after)
		cancel()
		if spent := (after.TotalAlloc - before.TotalAlloc) >> 20; err == nil ||
			!strings.Contains(err.Error(), c.want) ||
			spent > c.megabytes {
			t.Errorf("%s gives %v, after %d MB; want %q within %d MB", c.name, err, spent, c.want, c.megabytes)
		}
	}
}
