package guide

import (
	"cmp"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"

	"github.com/cadxlab/cadxlab/dsl"
	"github.com/cadxlab/cadxlab/stdlib/internal/cell"
	"github.com/cadxlab/cadxlab/stdlib/internal/slips"
)

// A word counts for more, the more prominent its place in a name's help.
const (
	inText    = 1
	inSummary = 2
	inName    = 3
)

// mostHits fill about half a screen, which leaves room for an example.
const mostHits = 7

func (g guide) Search(query string) string {
	switch topic := strings.ToLower(query); topic {
	case "":
		return overview()
	case "python", "r", "go", "syntax", "pandas", "sklearn", "scikit-learn", "loop", "for", "list":
		return syntaxHelp
	case "html", "report", "export":
		return g.Search("paper")
	default:
		if i := slices.IndexFunc(tasks, func(t task) bool { return t.topic == topic }); i >= 0 {
			return tasks[i].page(g.manual())
		}
	}
	hits, text := rank(g.manual(), query), ""
	for ours, names := range slips.ForeignNames() {
		if strings.Contains(ours, " ") && slices.Contains(names, query) { // a sentence, for want of a counterpart
			text = ours + "\n\n"
		}
	}
	if hits == nil {
		return text
	}
	text += fmt.Sprintf("Help on %q:\n\n", query)
	for _, doc := range hits[:min(len(hits), mostHits)] {
		text += "  " + cell.Heading(doc) + "\n"
		if summary := cell.Summary(doc); summary != "" {
			text += shorten("      "+summary) + "\n"
		}
	}
	if example := cell.Example(hits[0]); example != "" {
		text += "\nFor example:\n\n" + cell.Indent(example) + "\n"
	}
	return text + fmt.Sprintf("\nhelp(%s) has the details.\n", hits[0].Name)
}

// usualTerms are what users search for, where the help has other words or has them in many places.
var usualTerms = map[string][]string{
	"Table.Missing":  {"missing", "missing values", "impute"},
	"Frame.Complete": {"missing", "missing values"},
	"Curve.Cutoff":   {"Youden", "Youden index", "best threshold"},
	"Frame.Filter":   {"filter rows", "exclude"},
	"Chart.With":     {"axis label"},
	"roc":            {"AUC", "area under the curve"},
	"compare":        {"DeLong test", "p-value", "compare AUCs"},
}

// rank lists the help that has the most of a query's words, the best first. A word's weight is
// its inverse document frequency, so that rare words decide.
func rank(manual *cell.Manual, query string) (hits []dsl.Doc) {
	foreign := slips.ForeignNames()
	for name, terms := range usualTerms {
		foreign[name] = append(foreign[name], terms...)
	}
	places := make([]map[string]float64, len(manual.Docs))
	frequency := map[string]float64{}
	for i, doc := range manual.Docs {
		places[i] = placesOf(doc, foreign[doc.Name])
		for word := range places[i] {
			frequency[word]++
		}
	}
	wanted := wordsOf(query)
	scores, mostFound := map[string]float64{}, 1
	for i, doc := range manual.Docs {
		score, found := 0.0, 0
		for _, word := range wanted {
			if place := places[i][word]; place > 0 {
				score += place * math.Log(1+float64(len(places))/frequency[word])
				found++
			}
		}
		if isNamed(doc, foreign[doc.Name], query) {
			score, found = math.MaxInt32, len(wanted)
		}
		if found > mostFound {
			hits, mostFound = nil, found
		}
		if found == mostFound {
			hits = append(hits, doc)
			scores[doc.Key] = score * prominence(manual, doc)
		}
	}
	slices.SortStableFunc(hits, func(a, b dsl.Doc) int { return cmp.Compare(scores[b.Key], scores[a.Key]) })
	return hits
}

// isNamed reports whether a query is a verb's own name, or one that it has in Python or R.
func isNamed(doc dsl.Doc, foreign []string, query string) bool {
	return slices.ContainsFunc(append(slices.Clip(foreign), doc.Name), func(name string) bool {
		return cell.Fold(name) == cell.Fold(query)
	})
}

// prominence puts what a new user needs before the rest: the verbs and methods of the tasks, then
// other methods and options, and last the types and fields of results.
func prominence(manual *cell.Manual, doc dsl.Doc) float64 {
	owner, _, isMember := strings.Cut(doc.Name, ".")
	switch {
	case slices.ContainsFunc(tasks, func(t task) bool { return slices.Contains(strings.Fields(t.first), doc.Name) }):
		return 3
	case slices.ContainsFunc(tasks, func(t task) bool { return slices.Contains(t.names(), doc.Name) }):
		return 2
	case manual.Doc(owner).Name == "" || !isMember:
		return 0.5
	case strings.Contains(doc.Signature, "(") || manual.IsOptions(owner):
		return 1.2
	}
	return 0.7
}

// placesOf returns the most prominent place of each word in some help.
func placesOf(doc dsl.Doc, foreign []string) map[string]float64 {
	places := map[string]float64{}
	add := func(text string, place float64) {
		for _, word := range wordsOf(text) {
			places[word] = place
		}
	}
	prose, _, _ := strings.Cut(doc.Text, "\n\t") // examples mention all sorts of things
	add(prose+" "+doc.Name, inText)
	add(cell.Summary(doc)+" "+strings.Join(foreign, " "), inSummary)
	add(doc.Name[strings.LastIndexByte(doc.Name, '.')+1:], inName)
	return places
}

var (
	humps   = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(\p{Ll})(\p{Lu})`) })
	fillers = strings.Fields("a an the of to in for from with and or how do i my is by on what can get make two")
	// The manual's word for another that users search for.
	synonyms = map[string]string{
		"excel": "xlsx", "spreadsheet": "xlsx", "nan": "missing", "na": "missing", "ci": "interval",
		"auroc": "auc", "graph": "plot", "colour": "color", "dataframe": "table", "radiologist": "reader",
	}
)

// wordsOf splits a text into its words, without their endings.
func wordsOf(text string) (words []string) {
	text = strings.ToLower(humps().ReplaceAllString(text, "$1 $2"))
	isBreak := func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }
	for word := range strings.FieldsFuncSeq(text, isBreak) {
		if !slices.Contains(fillers, word) {
			words = append(words, stem(cmp.Or(synonyms[word], word)))
		}
	}
	return words
}

// stem makes the forms of a word alike, such as validate, validates and validation.
func stem(word string) string {
	const shortest = 3
	word = strings.Replace(word, "iz", "is", 1)
	for _, ending := range []string{"ions", "ion", "ing", "ies", "ed", "es", "e", "s", "y"} {
		if root, ok := strings.CutSuffix(word, ending); ok && len(root) >= shortest {
			return root
		}
	}
	return word
}
