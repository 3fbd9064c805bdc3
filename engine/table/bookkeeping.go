package table

import (
	"slices"
	"strings"

	"github.com/cadxlab/cadxlab/engine/column"
	"github.com/cadxlab/cadxlab/internal/spelling"
)

// bookkeeping says why a column describes the study and not the patient, or returns "".
// Such columns often follow the classes, so a classifier would learn the study's logistics.
func (l *loader) bookkeeping(j int) reason {
	parts := words(l.names[j])
	if len(parts) == 0 {
		return ""
	}
	whole, last := strings.Join(parts, ""), parts[len(parts)-1]
	isWhole := !l.facts[j].fractional
	isFormStatus := last == "complete" || len(parts) == 2 && parts[0] == "complete" && spelling.IsDigits(last)
	switch {
	case slices.Contains(parts[:len(parts)-1], "diagnostics"), strings.Contains(whole, "generalinfo"):
		return "PyRadiomics's diagnostics"
	case strings.HasPrefix(whole, "redcap"),
		isAnyOf(whole, "eventname", "repeatinstrument", "repeatinstance", "dataaccessgroup", "surveyidentifier"),
		isFormStatus && l.holdsOnly(j, "0", "1", "2", "incomplete", "unverified", "complete"):
		return "REDCap's bookkeeping"
	case isWhole && isSplitName(parts), l.holdsSplits(j):
		return "the folds or parts of a split"
	case isWhole && isAnyOf(last, "path", "paths", "file", "filename", "filepath", "folder", "directory", "dir", "url"),
		l.facts[j].numbers == 0 && isAnyOf(whole, "image", "mask"):
		return "the names of files"
	case l.columns[j].Role == column.Identity, isWhole && isAnyOf(whole, "seed", "randomseed", "batch", "version"):
		return "the record of a run"
	}
	return ""
}

// isSplitName reports a name such as "fold", "cv_fold", "split_2" or "is_train", but not "fold_change" or "skin_fold".
func isSplitName(parts []string) bool {
	isSplit := false
	for _, part := range parts {
		switch word := strings.Trim(part, "0123456789"); {
		case isAnyOf(word, "fold", "folds", "kfold", "cvfold", "foldid", "split", "splits", "partition", "subset",
			"set", "dataset", "train", "training", "holdout", "traintest", "istrain", "istest", "isvalid"):
			isSplit = true
		case isAnyOf(word, "test", "valid", "val", "validation"):
			isSplit = isSplit || isAnyOf(parts[0], "is", "in") && len(parts) == 2 && word != "valid"
		case !isAnyOf(word, "", "cv", "k", "is", "in", "id", "no", "nr", "num", "number", "idx", "index", "name",
			"data", "outer", "inner", "strat", "stratified", "random", "cross", "or",
			"flag", "assignment", "original", "official"):
			return false
		}
	}
	return isSplit
}

// holdsSplits reports a column of labels such as "train" and "test", whatever its name.
func (l *loader) holdsSplits(j int) bool {
	return l.columns[j].IsText() && l.holdsOnly(j, "train", "training", "test", "testing", "val", "valid", "validation",
		"dev", "development", "tune", "tuning", "holdout", "heldout", "discovery", "derivation", "fold",
		"internaltest", "externaltest", "internalvalidation", "externalvalidation",
		"trainset", "trainingset", "testset", "validationset")
}

// holdsOnly reports whether every value is one of the labels, perhaps with a number after a word.
func (l *loader) holdsOnly(j int, labels ...string) bool {
	const most = 20
	found := l.fewLabels(j, most)
	return found != nil && !slices.ContainsFunc(found, func(label string) bool {
		label = spelling.FoldName(label)
		return !isAnyOf(label, labels...) && !isAnyOf(strings.TrimRight(label, "0123456789"), labels...)
	})
}
