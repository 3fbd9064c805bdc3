package view

import "strings"

// statistics spells out the endings that a table's Summary gives its columns.
var statistics = map[string]string{
	"mean":   "mean",
	"se":     "SE",
	"sd":     "SD",
	"q25":    "lower quartile",
	"median": "median",
	"q75":    "upper quartile",
}

// spellings holds the abbreviations and units that the names of results' columns write in lower case.
var spellings = map[string]string{
	"auc": "AUC", "fpf": "FPF", "tpf": "TPF", "mm2": "mm²", "lda": "LDA", "ann": "ANN", "bann": "BANN",
}

// Words writes a column's name as a label for a reader: "false_marks" becomes
// "false marks", and "error_q25" becomes "error, lower quartile".
func Words(name string) string {
	words := strings.FieldsFunc(name, func(r rune) bool { return r == '_' })
	if len(words) == 0 {
		return name
	}
	ending := ""
	if statistic, ok := statistics[words[len(words)-1]]; ok && len(words) > 1 {
		words, ending = words[:len(words)-1], ", "+statistic
	}
	for i, word := range words {
		if spelling, ok := spellings[word]; ok {
			words[i] = spelling
		}
	}
	return strings.Join(words, " ") + ending
}
