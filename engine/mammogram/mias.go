package mammogram

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/cadxlab/cadxlab/engine/table"
)

// The images of mini-MIAS are square, with pixels of 200 microns.
const miasSide, miasPixelMM = 1024, 0.2

// A miasRow is name, tissue, class, and perhaps severity, x, y and radius.
type miasRow struct {
	line   int
	fields []string
}

// miasRows picks the rows out of the prose around them. The text is MIAS's if
// any row is whole.
func miasRows(text string) (rows []miasRow, isMIAS bool, err error) {
	classes := []string{"NORM", "CIRC", "SPIC", "MISC", "ARCH", "ASYM", "CALC"}
	named := regexp.MustCompile(`(?i)^mdb\d+$`)
	separates := func(r rune) bool { return unicode.IsSpace(r) || strings.ContainsRune(`,;"`, r) }
	for n, line := range strings.Split(text, "\n") {
		fields := strings.FieldsFunc(line, separates)
		if len(fields) < 2 {
			continue
		}
		for k := 1; k < len(fields); k++ {
			fields[k] = strings.ToUpper(fields[k])
		}
		hasTissue := slices.Contains([]string{"F", "G", "D"}, fields[1])
		hasClass := len(fields) > 2 && slices.Contains(classes, fields[2])
		switch {
		case hasTissue && hasClass:
			rows = append(rows, miasRow{n + 1, fields})
		case named.MatchString(fields[0]) && (hasTissue || hasClass) && err == nil:
			err = fmt.Errorf("line %d: a row needs a name, a tissue (F, G or D) and one of %s",
				n+1, strings.Join(classes, ", "))
		}
	}
	return rows, rows != nil, err
}

func (l *loader) readMIAS(ctx context.Context) (isMIAS bool, err error) {
	if strings.HasSuffix(strings.ToLower(l.Truth), ".xlsx") || l.Layout.Encoding != "" {
		return false, nil
	}
	text, err := table.ReadText(ctx, l.Truth)
	if err != nil {
		return false, err
	}
	rows, isMIAS, err := miasRows(text)
	if !isMIAS {
		return false, nil
	}
	if err != nil {
		return true, fmt.Errorf("%s, %w", l.Truth, err)
	}
	find := l.finder()
	listed, absent := map[int]bool{}, map[string]bool{}
	for _, row := range rows {
		i, err := find(row.fields[0])
		if err != nil && !errors.Is(err, ErrAmbiguous) {
			absent[row.fields[0]] = true
			continue
		}
		if err == nil {
			listed[i], err = true, l.applyMIAS(l.files[i], row.fields)
		}
		if err != nil {
			return true, fmt.Errorf("%s, line %d: %w", l.Truth, row.line, err)
		}
	}
	for i, f := range l.files {
		if !listed[i] {
			f.leftOut = cmp.Or(f.leftOut, "it is not listed in "+l.Truth)
		}
	}
	if len(listed) == 0 {
		return true, l.errNoneFits(rows[0].fields[0])
	}
	if len(absent) > 0 {
		l.note("%s lists %d more images, which are not here.", l.Truth, len(absent))
	}
	return true, nil
}

func (l *loader) applyMIAS(f *file, fields []string) error {
	if f.leftOut != "" {
		return nil
	}
	if f.PixelMM == 0 && (f.Width != miasSide || f.Height != miasSide) {
		return fmt.Errorf("%s is %d by %d pixels, but mini-MIAS's positions and pixel size are for %d by %d; "+
			"if these positions are for this size, set PixelMM", f.Name, f.Width, f.Height, miasSide, miasSide)
	}
	f.PixelMM, f.View = cmp.Or(f.PixelMM, miasPixelMM), "MLO"
	stem := strings.TrimRightFunc(strings.ToLower(withoutExtension(fields[0])), unicode.IsDigit)
	if number, err := strconv.Atoi(withoutExtension(fields[0])[len(stem):]); err == nil {
		first := number - 1 + number%2
		f.Patient, f.Side = fmt.Sprintf("%s%03d-%03d", stem, first, first+1), [...]string{"R", "L"}[number%2]
	}
	if fields[2] == "NORM" {
		return nil
	}
	lesion, located, err := miasLesion(fields, f.Height)
	isMass := slices.Contains([]string{"CIRC", "SPIC", "MISC"}, lesion.Kind)
	switch {
	case err != nil:
		return err
	case located && len(l.Classes) > 0:
		return l.addOfClass(f, lesion)
	case located:
		return f.add(lesion, !isMass)
	case isMass:
		f.leftOut = "it has a mass with no coordinates"
	}
	return nil
}

func miasLesion(fields []string, height int) (lesion Lesion, located bool, err error) {
	lesion.Kind, fields = fields[2], fields[3:]
	if len(fields) > 0 && (fields[0] == "B" || fields[0] == "M") {
		lesion.Severity, fields = map[string]string{"B": "benign", "M": "malignant"}[fields[0]], fields[1:]
	}
	if len(fields) == 0 || strings.Contains(fields[0], "NOTE") || fields[0] == "NA" || fields[0] == "NAN" {
		return lesion, false, nil
	}
	for k, value := range []*float64{&lesion.X, &lesion.Y, &lesion.Radius} {
		if len(fields) == 3 {
			*value, err = strconv.ParseFloat(fields[k], 64)
		}
		if len(fields) != 3 || err != nil {
			written := strings.Join(fields, " ")
			return lesion, false, fmt.Errorf("%q should be three numbers: x, y and the radius", written)
		}
	}
	lesion.Y = float64(height-1) - lesion.Y
	return lesion, true, nil
}
