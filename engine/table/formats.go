package table

import (
	"fmt"
	"math"
	"strconv"
	"strings"
	"time"

	"github.com/xuri/excelize/v2"
	"github.com/xuri/nfp"
)

// A format is what a cell's style says that its number means. Its zero value is a plain number.
type format struct {
	date bool // or a time
	// An ID is padded with zeros to so many digits, after a prefix.
	digits int
	prefix string
}

// written returns a number with all its stored digits, never rounded for show, unless it is a date or an ID.
func (b *workbook) written(number float64, stored, style string) string {
	f, known := b.formats[style]
	if !known {
		f = b.formatOf(style)
		b.formats[style] = f
	}
	if f.digits > 0 && number >= 0 && number == math.Trunc(number) {
		return cellText(fmt.Appendf(nil, "%s%0*.0f", f.prefix, f.digits, number))
	}
	if !f.date && b.commas {
		stored = strings.Replace(stored, ".", ",", 1)
	}
	if !f.date {
		return strings.Clone(stored)
	}
	moment, err := excelize.ExcelDateToTime(number, b.from1904)
	switch {
	case err != nil:
		return "########" // as a spreadsheet shows it
	case number < 1:
		return moment.Format(time.TimeOnly)
	}
	return spellMoment(moment)
}

// spellMoment writes a date, and its time of day unless that is midnight.
func spellMoment(moment time.Time) string {
	return strings.TrimSuffix(moment.UTC().Format(time.DateTime), " 00:00:00")
}

func (b *workbook) formatOf(style string) format {
	number, _ := strconv.Atoi(style)
	s, err := b.GetStyle(number)
	switch {
	case err != nil:
		return format{}
	case s.CustomNumFmt != nil:
		return parseFormat(*s.CustomNumFmt)
	}
	return format{date: isDateFormat(s.NumFmt)}
}

// isDateFormat knows the built-in formats of dates and times (ECMA-376, 18.8.30).
func isDateFormat(id int) bool {
	among := func(first, last int) bool { return first <= id && id <= last }
	return among(14, 22) || among(27, 36) || among(45, 47) || among(50, 58) || among(71, 81)
}

func parseFormat(code string) (f format) {
	const longest = 255 // that Excel allows
	parser := nfp.NumberFormatParser()
	sections := parser.Parse(code[:min(len(code), longest)])
	if len(sections) == 0 {
		return f
	}
	isID := true
	for _, token := range sections[0].Items {
		switch token.TType {
		case nfp.TokenTypeDateTimes, nfp.TokenTypeElapsedDateTimes:
			return format{date: true}
		case nfp.TokenTypeZeroPlaceHolder:
			f.digits += len(token.TValue)
		case nfp.TokenTypeLiteral:
			if f.digits == 0 {
				f.prefix += token.TValue
			}
		case nfp.TokenTypeColor, nfp.TokenTypeAlignment:
		default:
			isID = false
		}
	}
	if !isID || f.digits < 2 {
		return format{}
	}
	return f
}
