package frame

import (
	"archive/zip"
	"bufio"
	"context"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"regexp"
	"strconv"
	"strings"
	"unicode/utf16"

	"github.com/klauspost/compress/flate"

	"github.com/cadxlab/cadxlab/engine/column"
)

// A workbook of one plain sheet (ECMA-376) is written here, because excelize's
// writer cuts numbers to 15 digits, which would tie a confident classifier's scores.

// The limits of a sheet.
const (
	sheetRows    = 1 << 20
	sheetColumns = 1 << 14
	cellLength   = 1<<15 - 1 // in UTF-16
)

const (
	schemas       = "http://schemas.openxmlformats.org/"
	spreadsheetML = schemas + "spreadsheetml/2006/main"
	relations     = schemas + "officeDocument/2006/relationships"
	mediaType     = "application/vnd.openxmlformats-"
)

func relationTo(kind, target string) string {
	return `<Relationships xmlns="` + schemas + `package/2006/relationships">` +
		`<Relationship Id="rId1" Type="` + relations + "/" + kind + `" Target="` + target + `"/></Relationships>`
}

// fixedParts are the name and content of each part but the sheet.
func fixedParts() [][2]string {
	return [][2]string{
		{"[Content_Types].xml", `<Types xmlns="` + schemas + `package/2006/content-types">` +
			`<Default Extension="rels" ContentType="` + mediaType + `package.relationships+xml"/>` +
			`<Default Extension="xml" ContentType="application/xml"/>` +
			`<Override PartName="/xl/workbook.xml" ContentType="` + mediaType +
			`officedocument.spreadsheetml.sheet.main+xml"/>` +
			`<Override PartName="/xl/worksheets/sheet1.xml" ContentType="` + mediaType +
			`officedocument.spreadsheetml.worksheet+xml"/></Types>`},
		{"_rels/.rels", relationTo("officeDocument", "xl/workbook.xml")},
		{"xl/workbook.xml", `<workbook xmlns="` + spreadsheetML + `" xmlns:r="` + relations + `">` +
			`<sheets><sheet name="Sheet1" sheetId="1" r:id="rId1"/></sheets></workbook>`},
		{"xl/_rels/workbook.xml.rels", relationTo("worksheet", "worksheets/sheet1.xml")},
	}
}

func (f *Frame) writeWorkbook(ctx context.Context, w io.Writer) error {
	if f.Len() >= sheetRows || len(f.columns) > sheetColumns {
		return fmt.Errorf("a sheet holds %d rows of %d columns, and the table has %d of %d; save it as .csv",
			sheetRows-1, sheetColumns, f.Len(), len(f.columns))
	}
	archive := zip.NewWriter(w)
	archive.RegisterCompressor(zip.Deflate, func(w io.Writer) (io.WriteCloser, error) {
		return flate.NewWriter(w, flate.DefaultCompression)
	})
	for _, fixed := range fixedParts() {
		part, err := archive.Create(fixed[0])
		if err == nil {
			_, err = io.WriteString(part, xml.Header+fixed[1])
		}
		if err != nil {
			return err
		}
	}
	part, err := archive.Create("xl/worksheets/sheet1.xml")
	if err != nil {
		return err
	}
	return errors.Join(f.writeSheet(ctx, bufio.NewWriter(part)), archive.Close())
}

func (f *Frame) writeSheet(ctx context.Context, w *bufio.Writer) error {
	// XML has no control characters, so the format spells them _x0007_, and must escape such text in turn.
	special := regexp.MustCompile(`[\x00-\x08\x0b\x0c\x0e-\x1f\x{fffe}\x{ffff}]|_x[0-9a-fA-F]{4}_`)
	escape := func(found string) string {
		if found[0] == '_' {
			return "_x005F" + found
		}
		return fmt.Sprintf("_x%04X_", []rune(found)[0])
	}
	letters := convert(column.Sequence(len(f.columns)), columnLetters)
	writeRow := func(line int, value func(j int) any) error {
		number := strconv.Itoa(line)
		fmt.Fprint(w, `<row r="`+number+`">`)
		for j := range f.columns {
			switch value := value(j).(type) {
			case float64:
				fmt.Fprint(w, `<c r="`+letters[j]+number+`"><v>`+column.Spell(value)+"</v></c>")
			case bool:
				fmt.Fprintf(w, `<c r="%s%s" t="b"><v>%v</v></c>`, letters[j], number, column.Indicator(value))
			case string:
				if len(value) > cellLength && len(utf16.Encode([]rune(value))) > cellLength {
					return fmt.Errorf("row %d of column %q is longer than a cell's %d characters; save it as .csv",
						line-1, f.columns[j].Name, cellLength)
				}
				if value == "" {
					continue
				}
				if strings.Contains(value, "_x") || strings.ContainsFunc(value, mayBeSpecial) {
					value = special.ReplaceAllStringFunc(value, escape)
				}
				fmt.Fprint(w, `<c r="`+letters[j]+number+`" t="inlineStr"><is><t xml:space="preserve">`)
				_ = xml.EscapeText(w, []byte(value)) // Flush reports a failed write
				fmt.Fprint(w, "</t></is></c>")
			}
		}
		_, err := w.WriteString("</row>")
		return err
	}
	fmt.Fprint(w, xml.Header+`<worksheet xmlns="`+spreadsheetML+`"><sheetData>`)
	err := writeRow(1, func(j int) any { return f.columns[j].Name })
	if err == nil {
		err = f.eachRow(ctx, func(row int) error {
			return writeRow(row+2, func(j int) any { return plain(&f.columns[j], row) })
		})
	}
	fmt.Fprint(w, "</sheetData></worksheet>")
	return errors.Join(err, w.Flush())
}

func mayBeSpecial(r rune) bool { return r < ' ' || r >= 0xfffe }

// columnLetters returns A for column 0, and AA for column 26.
func columnLetters(j int) (letters string) {
	for ; j >= 0; j = j/26 - 1 {
		letters = string(rune('A'+j%26)) + letters
	}
	return letters
}
