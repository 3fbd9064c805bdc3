package stdlib

import (
	"fmt"
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/cadxlab/cadxlab/engine/frame"
	"github.com/cadxlab/cadxlab/internal/sharedtest"
)

// runShortJob runs a job of at most six lines, which may write no file. PATH1 and PATH2 stand for the paths.
func runShortJob(t *testing.T, job string, paths ...string) string {
	t.Helper()
	if lines := strings.Count(strings.TrimSpace(job), "\n") + 1; lines > 6 {
		t.Errorf("the job takes %d lines", lines)
	}
	for k, path := range paths {
		job = strings.ReplaceAll(job, fmt.Sprint("PATH", k+1), fmt.Sprintf("%q", must(filepath.Abs(path))))
	}
	return strings.TrimSpace(runExamples(t, []string{job})[0])
}

func writeTable(t *testing.T, name, text string) string {
	path := filepath.Join(t.TempDir(), name)
	must(0, os.WriteFile(path, []byte(text), 0o600))
	return path
}

// The counts are the collection's own.
func TestCBISTrainsOnOneTableAndIsTestedOnTheOther(t *testing.T) {
	got := runShortJob(t, `
		options := Table{Truth: "pathology", Positive: "MALIGNANT", Missing: "impute"}
		train, test := load(PATH1, options), load(PATH2, options)
		curve := roc(trainLogistic(train).Score(test))
		fmt.Println(train.Counts(), train.Cases(), test.Counts(), curve.Low > 0.8, curve.High < 0.95)`,
		sharedtest.Path(t, "data/tables/mass_case_description_train_set.csv"),
		sharedtest.Path(t, "data/tables/mass_case_description_test_set.csv"))
	if want := "[681 637] 691 [231 147] true true"; got != want {
		t.Errorf("got %s; want %s", got, want)
	}
}

// Every third patient relapses early. A column of diagnostics gives that away, and so do the dates.
func TestRadiomicsJoinsAWorkbookWithAnOutcomeFromDates(t *testing.T) {
	export := "PatientID,diagnostics_Image-original_Mean,original_shape_Volume\n"
	var clinical []frame.Row
	for i := range 30 {
		patient := fmt.Sprintf("P%03d", i)
		relapse, giveaway := "2022-03-01", 0.5 // 730 days after the scan
		if i%3 == 0 {
			relapse, giveaway = "2022-02-28", 9.5
		}
		export += fmt.Sprintf("%s,%v,%.3f\n", patient, giveaway, math.Sin(float64(i)))
		row := frame.Row{"patient": patient, "scan": "2020-03-01", "relapse": relapse, "age": 40.5 + float64(i)}
		clinical = append([]frame.Row{row}, clinical...)
	}
	workbook := filepath.Join(t.TempDir(), "clinical.xlsx")
	must(0, frame.Save(t.Context(), workbook, must(frame.FromRows(clinical...))))
	got := runShortJob(t, `
		t := loadTable(PATH1).Join(loadTable(PATH2), Join{On: "PatientID", Other: "patient"})
		t = t.With("early", func(r Row) any { return r.Days("scan", "relapse") < 730 })
		data := t.Dataset(Table{Truth: "early"})
		fmt.Println(data.Names(), data.Counts(), data.Truth()[:4], data.Column("age")[:2])`,
		writeTable(t, "features.csv", export), workbook)
	if want := "[original_shape_Volume age] [20 10] [1 0 0 1] [40.5 41.5]"; got != want {
		t.Errorf("got %s; want %s", got, want)
	}
}

// Of the nine pairs of a positive and a negative case, the readers order 7.5, 7.5 and 8 rightly.
func TestAColumnForEachReaderGoesIntoMRMC(t *testing.T) {
	wide := "case,truth,reader1,reader2,reader3\n" +
		"1,0,2,2,3\n2,0,1,3,1\n3,0,4,1,1\n4,1,5,4,2\n5,1,3,5,4\n6,1,4,2,5\n"
	got := runShortJob(t, `
		study := mrmc(loadTable(PATH1).Stack("reader", "rating", "reader*").Dataset())
		fmt.Printf("%d %.4f", study.Cases, study.Treatments[0].ByReader)`,
		writeTable(t, "wide.csv", wide))
	if want := fmt.Sprintf("6 %.4f", []float64{7.5 / 9, 7.5 / 9, 8.0 / 9}); got != want {
		t.Errorf("got %s; want %s", got, want)
	}
}
