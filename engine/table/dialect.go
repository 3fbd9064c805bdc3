package table

import (
	"strings"
)

// A dialect is a format that holds a table inside something else. Its reader rewrites
// the sheet's text as a plain table, line for line, so that rows keep their numbers.
type dialect struct {
	// A function that is not nil completes the columns once they are read.
	complete func(*contents) (*contents, error)
}

// translate rewrites the text if it is ARFF or iMRMC input.
func (s *Sheet) translate() error {
	const preamble = 1 << 16
	start := strings.ToLower(s.text[:min(len(s.text), preamble)])
	switch {
	case s.sheetName == "" && isARFF(start):
		return s.translateARFF()
	case strings.Contains(start, "begin data"):
		return s.translateIMRMC()
	}
	return nil
}

func (d dialect) finish(t *contents) (*contents, error) {
	if d.complete != nil {
		return d.complete(t)
	}
	if isIMRMCFrame(t) {
		return joinTruthRows(t, nil)
	}
	return t, nil
}

// splitLines cuts text at any line ending.
func splitLines(text string) []string {
	return strings.Split(strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(text), "\n")
}

// quoted writes text as a cell of tab-separated text.
func quoted(text string) string {
	if !strings.ContainsAny(text, "\"\t") && !strings.HasPrefix(text, "#") {
		return text
	}
	return `"` + strings.ReplaceAll(text, `"`, `""`) + `"`
}
