package table

import (
	"fmt"
	"strings"

	"github.com/cadxlab/cadxlab/engine/column"
	"github.com/cadxlab/cadxlab/internal/suggest"
)

// handleMissing refuses missing values, or drops the rows that Missing gives up.
func (l *loader) handleMissing() error {
	var places []string
	var incomplete []bool
	count, otherRemedy := 0, ""
	for j, r := range l.roles {
		c, missing := &l.columns[j], l.facts[j].missing
		isFeature := r == feature || r == category
		isImputed := isFeature && (l.options.Missing == "impute" || c.Impute && !l.missingIsGiven)
		l.imputes = l.imputes || isImputed
		if missing == 0 || r == kept || r == ignored || isImputed {
			continue
		}
		if r == truth && missing == l.Len() {
			return fmt.Errorf("column %q has no value in any row; to score rows whose truth is unknown, "+
				"set Unlabelled: true", c.Name)
		}
		if incomplete == nil {
			incomplete = make([]bool, l.Len())
		}
		var lines []int
		for row := range incomplete {
			if c.Missing(row) {
				incomplete[row], lines = true, append(lines, l.origin.Line(row))
			}
		}
		count += missing
		if isFeature && 2*missing > l.Len() {
			otherRemedy = fmt.Sprintf(", or Ignore %q, which is mostly empty", c.Name)
		}
		plural := strings.Repeat("s", min(1, missing-1))
		places = append(places, fmt.Sprintf("%d in column %q (row%s %s)",
			missing, c.Name, plural, suggest.Listed(lines)))
	}
	if count == 0 {
		return nil
	}
	const shown = 8
	if len(places) > shown {
		places = append(places[:shown], "more in "+suggest.Counted(len(places)-shown, "other column"))
	}
	left := column.RowsMarked(incomplete, false)
	summary := fmt.Sprintf("%s in %d of %d rows: %s",
		suggest.Counted(count, "missing value"), l.Len()-len(left), l.Len(), strings.Join(places, ", "))
	switch {
	case len(left) == 0:
		return fmt.Errorf(`no row is complete, with %s; Ignore the sparsest columns, or set Missing: "impute"`, summary)
	case l.options.Missing == "error":
		return fmt.Errorf(`%s; set Missing: "drop" or "impute"%s`, summary, otherRemedy)
	}
	l.note("Dropped the rows with %s.", summary)
	for j, r := range l.roles {
		if r != ignored {
			l.columns[j] = column.Take(l.columns[j], left)
		}
	}
	l.origin = l.origin.Take(left)
	clear(l.labels)
	return nil
}
