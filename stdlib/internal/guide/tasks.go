package guide

import (
	"fmt"
	"strings"

	"github.com/cadxlab/cadxlab/stdlib/internal/cell"
)

// A task groups the verbs and methods that serve one purpose. Every verb is in at least one.
type task struct {
	topic   string // what help takes
	purpose string
	first   string // the names that the overview has room for
	others  string
}

func (t task) names() []string { return strings.Fields(t.first + " " + t.others) }

var tasks = []task{
	{
		"tables", "read and prepare tables", "loadTable Frame.Join Frame.With Frame.Dataset load",
		`example concat tabulate Frame.Describe Frame.Head Frame.Where Frame.Filter Frame.Complete Frame.Select
		Frame.Drop Frame.Rename Frame.Cut Frame.Sort Frame.GroupBy Frame.Stack Frame.Unstack Frame.Column
		Dataset.Table dataset mean sd quantile linspace`,
	},
	{
		"classifiers", "train a classifier", "trainLogistic trainForest trainBANN",
		`trainLDA trainBoosting trainANN Classifier.Score pipeline selectFeatures explain oddsRatios
		loadModel loadBANN npga linearRegion restartANN loadFront loadMember`,
	},
	{
		"validation", "validate a classifier", "crossValidate Dataset.Split calibration",
		"permutationTest decisionCurve subgroups threshold mse Scores.ByCase loadScores",
	},
	{
		"curves", "analyse ROC curves", "Dataset.Scores roc compare Curve.Cutoff Curve.At",
		`summary scores Curve.Named Curve.Sensitivity Curve.Partial Curve.Bootstrap Curve.Binormal
		Curve.PrecisionRecall volume average averageTPF binormalCurve fitPoints`,
	},
	{
		"readers", "compare readers, or plan", "mrmc sampleSize power",
		"loadRatings simulateReaders areaSD",
	},
	{
		"images", "find masses in images", "loadImages detect froc review",
		`trainDetector crossDetect loadDetector loadMarks averagePrecision measure candidates phantoms filmsOf
		newImage segmentBreast segmentLesion segmentLesions rgiFilter subtractBreasts sweepThreshold`,
	},
	{
		"simulation", "simulate and repeat", "simulate ideal sweep",
		"loadJournal lattice selectionBias subsetProbability optimalSubsetProbability",
	},
	{
		"plots", "draw a figure", "plot panels histogram scatter line",
		"bars heatmap contour hline vline mapping surface Chart.With Frame.Plot",
	},
	{
		"paper", "write the paper", "describe summary caption save",
		"oddsRatios subgroups claims show",
	},
	{
		"cells", "work with cells", "show help input",
		"clearOutput tempFile",
	},
}

const firstExample = `Cells are Go, and the verbs need no import. Try this:

    data := example("wdbc")   // or: load("lesions.csv", Table{Truth: "pathology"})
    trainer := func(d *Dataset) Classifier { return trainLogistic(d) }
    roc(crossValidate(data, trainer))

`

const moreHelp = `
help(roc) describes a verb, and help(data) lists what a variable can do.
help("missing values") searches the help. help("python") and help("R") show the syntax.
Tab completes names, files, columns and the values of options.
`

// overview is the text of help().
func overview() string {
	const row = "%-25s %-40s %s\n"
	text := firstExample + fmt.Sprintf(row, "To", "Use", "For more")
	for _, t := range tasks {
		var names []string
		for name := range strings.FieldsSeq(t.first) {
			names = append(names, name[max(strings.IndexByte(name, '.'), 0):])
		}
		text += fmt.Sprintf(row, t.purpose, strings.Join(names, " "), fmt.Sprintf("help(%q)", t.topic))
	}
	return text + moreHelp
}

// page lists a task's names, each with the first sentence of its help.
func (t task) page(manual *cell.Manual) string {
	text := "To " + t.purpose + ":\n\n"
	for _, name := range t.names() {
		if doc := manual.Doc(name); doc.Name != "" {
			text += shorten(fmt.Sprintf("  %-24s %s", name, cell.Summary(doc))) + "\n"
		}
	}
	text += fmt.Sprintf("\nhelp(%s) has the details, as does help of any other name.\n", t.names()[0])
	if t.topic == "paper" {
		text += reportHelp
	}
	if t.topic == "cells" {
		text += magicHelp
	}
	return text
}

const reportHelp = `
Write the text in Markdown cells, and save the notebook. Then make the paper in a terminal:

    cadxlab run study.ipynb -o paper.html
`

const magicHelp = "%time times the rest of a cell, %who lists what is declared, and %reset forgets it.\n"

// syntaxHelp is for those who know Python or R.
const syntaxHelp = `Cells are Go. These lines show most of what differs from Python and R:

    data := example("wdbc")               // := makes a variable; text has "double quotes"
    trainForest(data, Forest{Trees: 50})  // options go last, in braces
    names := []string{"mean area"}        // a list states the type of its elements
    for i, name := range names {          // blocks are in braces; indexes start at 0
        if i == 0 && name != "" {         // && is and, || is or, ! is not
            show(roc(data.Scores(name)))  // methods and fields start with a capital
        }
    }
    t := data.Table()                     // a method returns a new table
    t = t.With("large", func(r Row) any { return r.Float("mean radius") > 15 })
    math.Pow(float64(t.Len())/100, 2)     // 7/2 is 3, but 7.0/2 is 3.5; ^ is not a power

If you type a line of Python or R, the message usually shows it in Go.
help also knows the names in pandas, scikit-learn and pROC, as in help("read_csv").
`

// screenWidth is the most characters that a line of an overview or a list has.
const screenWidth = 100

// shorten cuts a line at a space, so that it fits the screen.
func shorten(line string) string {
	letters := []rune(line)
	if len(letters) <= screenWidth {
		return line
	}
	line = string(letters[:screenWidth-1])
	return strings.TrimRight(line[:strings.LastIndexByte(line, ' ')], ",:;") + "…"
}
