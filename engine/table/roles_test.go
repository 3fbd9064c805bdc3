package table

import (
	"fmt"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/cadxlab/cadxlab/engine/data"
	"github.com/cadxlab/cadxlab/engine/frame"
)

// generated writes a header and 120 rows. Each has the given cells, a size, and a truth that is the same in six rows.
func generated(header string, cells func(i int) string) string {
	text := header + ",size,truth\n"
	for i := range 120 {
		text += fmt.Sprintf("%s,%d.5,%d\n", cells(i), i*7%31, i/6%2)
	}
	return text
}

// byBothRoutes loads content in one step and in two, which must agree.
func byBothRoutes(t *testing.T, content string, options Options) (*data.Dataset, error) {
	t.Helper()
	path := written(t, content)
	direct, err := Load(t.Context(), path, options)
	staged, errStaged := Dataset(t.Context(), must(LoadTable(t.Context(), path, Layout{})), options)
	if (err == nil) != (errStaged == nil) || err == nil && contentsOfDataset(direct) != contentsOfDataset(staged) {
		t.Errorf("the routes differ for %+v: %v and %v", options, err, errStaged)
	}
	return direct, err
}

func contentsOfDataset(d *data.Dataset) string {
	p := d.Parts()
	features := map[string][]float64{}
	for j, name := range p.Names {
		features[name] = p.Features[j]
	}
	return fmt.Sprint(features, p.Classes, p.Truth, p.Case, p.Source, p.Sources, p.Row)
}

func TestBookkeepingIsNoFeatureUnasked(t *testing.T) {
	whole := func(i int) string { return fmt.Sprint(i % 3) }
	measured := func(i int) string { return fmt.Sprint(i%7, ".25") }
	for _, c := range []struct {
		names     string
		cell      func(i int) string
		isFeature bool
	}{
		{
			"diagnostics_Image-original_Mean T1_diagnostics_Mask-original_VoxelNum general_info_VolumeNum",
			measured, false,
		},
		{"fold Fold CV_fold kfold fold_id split split2 is_train isTest subset dataset batch seed folder", whole, false},
		{"baseline_complete Complete? redcap_repeat_instance", whole, false},
		{
			"redcap_event_name redcap_data_access_group Image Mask file_path",
			func(i int) string { return fmt.Sprint("v_", i%3) }, false,
		},
		{"group", func(i int) string { return []string{"Train", "val", "TEST"}[i%3] }, false},
		{"fold_change skin_fold test_result onset weeks_complete_response", whole, true},
		{"fold percent_complete", measured, true},
	} {
		for name := range strings.FieldsSeq(c.names) {
			content := generated(name, c.cell)
			if got := must(byBothRoutes(t, content, Options{})).Names(); len(got) > 1 != c.isFeature {
				t.Errorf("with %s, the features are %q", name, got)
			}
			if got := must(byBothRoutes(t, content, Options{Features: []string{"*", name}})).Names(); len(got) < 2 {
				t.Errorf("with %s named, the features are %q", name, got)
			}
		}
	}
}

func TestPatternsInOptions(t *testing.T) {
	content := generated(
		"diagnostics_Mean,original_Mean,original_SD,scanner_kv",
		func(int) string { return "1.5,2.5,3.5,4.5" },
	)
	for want, options := range map[string]Options{
		"[original_Mean original_SD size]": {Ignore: []string{"scanner_*"}},
		"[original_Mean]":                  {Features: []string{"*mean"}},
		"[diagnostics_Mean]":               {Features: []string{"diagnostics_*"}},
		"[original_SD]":                    {Features: []string{"original_*"}, Ignore: []string{"*_mean"}},
		"[original_Mean scanner_kv]": {
			Features: []string{"s*", "original_Mean"}, Keep: []string{"*Mean", "size"},
		},
	} {
		if got := fmt.Sprint(must(byBothRoutes(t, content, options)).Names()); got != want {
			t.Errorf("%+v gives %s; want %s", options, got, want)
		}
	}
}

func TestAnIDThatRepeatsNeedsACase(t *testing.T) {
	sixEach := func(i int) string { return fmt.Sprint(i/6 + 1) }
	for _, c := range []struct {
		header  string
		cells   func(i int) string
		options Options
		id      string
	}{
		{"record_id", sixEach, Options{}, "record_id"},
		{"record_id", func(i int) string { return fmt.Sprint(i / 30) }, Options{}, "record_id"},
		{"record_id", sixEach, Options{Features: []string{"size"}}, "record_id"},
		{"record_id", sixEach, Options{Ignore: []string{"*_id"}}, "record_id"},
		{"record_id", sixEach, Options{Ignore: []string{"record_id"}}, "record_id"},
		{
			"visit_id,redcap_event_name,record_id",
			func(i int) string { return fmt.Sprintf("%d,visit_%[1]d_arm_1,%d", i%6, i/6) }, Options{}, "record_id",
		},
		{"id,woman_id", func(i int) string { return fmt.Sprint(i, ",", i/6) }, Options{}, "woman_id"},
		{"age,mouse", func(i int) string { return fmt.Sprint(i%9, ",", 101+i/6) }, Options{}, "mouse"},
		{"who", func(i int) string { return "M" + strings.Repeat("a", i/6) }, Options{}, "who"},
	} {
		content := generated(c.header, c.cells)
		_, err := byBothRoutes(t, content, c.options)
		advice := regexp.MustCompile(`set Case: "(\w+)"`).FindStringSubmatch(fmt.Sprint(err))
		if advice == nil || advice[1] != c.id {
			t.Errorf("%s with %+v gives %v", c.header, c.options, err)
			continue
		}
		asCase, asKept := c.options, c.options
		asCase.Case = advice[1]
		if d := must(byBothRoutes(t, content, asCase)); d.Cases() > 20 {
			t.Errorf("%s gives %d cases", c.header, d.Cases())
		}
		if asKept.Keep, asKept.Ignore = []string{c.id}, nil; !strings.Contains(c.header, "visit") {
			must(byBothRoutes(t, content, asKept))
		}
	}
	for _, options := range []Options{{Keep: []string{"patient"}}, {Ignore: []string{"patient"}}} {
		if d := must(byBothRoutes(t, generated("patient", sixEach), options)); d.Cases() != 20 {
			t.Errorf("%+v gives %d cases", options, d.Cases())
		}
	}
}

// Each message's advice, once followed, gives the dataset.
func TestAdviceWorks(t *testing.T) {
	labelled := func(labels ...string) string { return "size,pathology\n1.5," + strings.Join(labels, "\n2.5,") + "\n" }
	merge := func(into string, labels ...string) map[string][]string { return map[string][]string{into: labels} }
	for _, c := range []struct {
		content       string
		first         Options
		advice        string
		followed      Options
		classesCounts string
	}{
		{
			labelled("B", "B2", "MAL", "B"), Options{}, "against the rest with Positive", Options{Positive: "MAL"},
			"[not MAL MAL] [3 1]",
		},
		{labelled("B", "B2", "M", "B"), Options{}, "Merge", Options{Merge: merge("B", "b2", "absent")}, "[B M] [3 1]"},
		{
			labelled("benign", "malignant", "malignnt"), Options{Positive: "malignant"}, `{"malignant": {"malignnt"}}`,
			Options{Positive: "malignant", Merge: merge("malignant", "malignnt")}, "[benign malignant] [1 2]",
		}, {
			labelled("benign", "malignant", "malignant (DCIS)", "cyst"), Options{Positive: "malignant"},
			`or {"not malignant": {"malignant (DCIS)"}}`,
			Options{Positive: "malignant", Merge: merge("not malignant", "malignant (DCIS)")},
			"[not malignant malignant] [3 1]",
		}, {
			labelled("benign", "malignant", "unknown"), Options{Positive: "malignant"}, "MissingValues",
			Options{Positive: "malignant", MissingValues: []string{"unknown"}, Missing: "drop"},
			"[benign malignant] [1 1]",
		}, {
			labelled("0", "1", "9"), Options{Positive: "1"}, `{"not 1": {"0", "9"}}`,
			Options{Positive: "1", Merge: merge("not 1", "0", "9")}, "[not 1 1] [2 1]",
		}, {
			labelled("benign", "invasive", "in situ"),
			Options{Positive: "invasive", Merge: merge("invasive", "in sitv")}, `has "in situ"`,
			Options{Positive: "invasive", Merge: merge("invasive", "in situ")}, "[benign invasive] [1 2]",
		},
		{labelled("", ""), Options{}, "Unlabelled: true", Options{Unlabelled: true}, "[(no truth)] [2]"},
		{
			"x,y\n1.5,2.5\n3.5,4.5\n", Options{}, "no column holds classes", Options{Unlabelled: true},
			"[(no truth)] [2]",
		},
		{"x,g,y\n1.5,0,0\n2.5,1,1\n", Options{}, `Table{Truth: "y"}`, Options{Truth: "y"}, "[0 1] [1 1]"},
		{
			"y,z\n0,(0.3+0j)\n1,(0.4+0j)\n", Options{Truth: "y"}, `row 2, column "z" holds "(0.3+0j)"`,
			Options{Truth: "y", Ignore: []string{"z"}}, "[0 1] [1 1]",
		},
		{
			"y,z\n0,tensor(0.3)\n1,tensor(0.4)\n", Options{Truth: "y"}, `row 2, column "z"`,
			Options{Truth: "y", Keep: []string{"z"}}, "[0 1] [1 1]",
		},
		{
			"g,class\nlow,0\nmid,1\n", Options{Order: merge("g", "low", "high")},
			`holds "mid", which is not in its Order`,
			Options{Order: merge("g", "low", "mid", "high")}, "[0 1] [1 1]",
		},
	} {
		if _, err := byBothRoutes(t, c.content, c.first); !strings.Contains(fmt.Sprint(err), c.advice) {
			t.Errorf("%q gives %v; want %s", c.content, err, c.advice)
		}
		d, err := byBothRoutes(t, c.content, c.followed)
		if err != nil || fmt.Sprint(d.Classes(), d.Counts()) != c.classesCounts {
			t.Errorf("%q with %+v gives %v, %v", c.content, c.followed, d, err)
		}
	}
}

func TestRatingsHaveAnOrder(t *testing.T) {
	const content = "birads,assessment,grade,truth\n4b,0,high,1\n2,2,low,0\n4A,5,Middle,0\n5,4,high,1\n"
	d := must(byBothRoutes(t, content, Options{Order: map[string][]string{"grade": {"low", "middle", "high"}}}))
	got := fmt.Sprint(must(d.Scores("birads")).Value, must(d.Scores("grade")).Value, d.Names())
	const features = "[birads=4A birads=4b birads=5 assessment=2 assessment=4 assessment=5 grade=Middle grade=high]"
	if got != "[4.2 2 4.1 5] [3 1 2 3] "+features {
		t.Error(got)
	}
	_, err := d.Scores("assessment")
	if !strings.Contains(fmt.Sprint(err), `Except("assessment", "0")`) ||
		!strings.Contains(err.Error(), `{"2", "0", "4", "5"}`) {
		t.Error(err)
	}
	placed := must(byBothRoutes(t, content, Options{Order: map[string][]string{"assessment": {"2", "0", "4", "5"}}}))
	complete := must(must(d.Except("assessment", "0")).Except("birads", ""))
	ranks := func(d *data.Dataset) []float64 { return must(d.Scores("assessment")).Value }
	if got := fmt.Sprint(ranks(complete), ranks(placed)); got != "[2 5 4] [2 1 4 3]" {
		t.Error(got)
	}
	// A classifier that was trained on plain categories reads 0 as missing, and 4b as 4.
	inputs := data.Inputs{Names: []string{"assessment", "birads"}}
	if got := fmt.Sprint(must(inputs.Match(d)), len(inputs.Notes(d))); got != "[[NaN 2 5 4] [4 2 4 5]] 1" {
		t.Error(got)
	}
}

func TestAnUnseenCategoryIsTreatedAlikeInAnyFile(t *testing.T) {
	const rows = "site,truth\nA,0\nB,1\nA,1\nC,0\nD,1\nC,1\n"
	whole, other := must(byBothRoutes(t, rows, Options{})), must(byBothRoutes(t, "Other file\n"+rows, Options{}))
	inputs := data.LearnInputs(must(must(whole.Where("site", "A", "B")).Select("site=B")))
	for _, d := range []*data.Dataset{whole, other} {
		got := fmt.Sprint(must(inputs.Match(d)), inputs.Notes(d))
		if !strings.HasPrefix(got, `[[0 1 0 NaN NaN NaN]] [In 3 rows, column "site" holds "C", "D"`) {
			t.Error(got)
		}
	}
}

func TestAnEmptiedClassIsDropped(t *testing.T) {
	classes := []string{"normal", "benign", "malignant"}
	d := must(byBothRoutes(t, "x,class\n1.5,normal\n2.5,benign\n3.5,malignant\n", Options{Classes: classes}))
	except, where := must(d.Except("class", "benign")), must(d.Where("class", "normal", "malignant"))
	for _, two := range []*data.Dataset{except, where} {
		got := fmt.Sprint(two.Classes(), two.Truth(), two.CheckTrainable(), two.WithClassesOf(classes).Truth())
		if got != "[normal malignant] [0 1] <nil> [0 2]" {
			t.Error(got)
		}
	}
}

func TestADatasetComesBackFromItsTable(t *testing.T) {
	content := generated("woman,site,note,pathology", func(i int) string {
		return fmt.Sprintf("%03d,%c,%d,%s", i/6, "ABC"[i%3], i%4, []string{"cyst", "cancer", "fibroma"}[i/6%3])
	})
	loaded := must(
		byBothRoutes(
			t,
			content,
			Options{Truth: "pathology", Positive: "cancer", Case: "woman", Keep: []string{"note", "truth"}},
		),
	)
	built := must(data.FromRows([][]float64{{1, 2}, {3, 5}, {4, 4}}, []int{0, 2, 1}))
	imputed := must(byBothRoutes(t, "x,site,class\n1.5,,0\n,A,1\n2.5,B,1\n3.5,B,0\n", Options{Missing: "impute"}))
	for _, d := range []*data.Dataset{loaded, must(must(loaded.Select("size")).Except("site", "B")), built, imputed} {
		if back := must(Dataset(t.Context(), must(d.Table()), Options{})); contentsOfDataset(
			back,
		) != contentsOfDataset(
			d,
		) {
			t.Errorf("%s\ncame back as\n%s", contentsOfDataset(d), contentsOfDataset(back))
		}
	}
	roles := must(must(loaded.Describe()).Text("role"))
	if want := []string{"case", "kept", "kept", "kept", "category", "feature", "truth"}; !slices.Equal(roles, want) {
		t.Errorf("the roles are %q", roles)
	}
}

func TestPreparedRowsAreStillKnownToALearner(t *testing.T) {
	path := written(t, generated("key,days", func(i int) string { return fmt.Sprint("K", i, ",", i*37%1000) }))
	whole, table := must(Load(t.Context(), path, Options{})), must(LoadTable(t.Context(), path, Layout{}))
	extra := must(frame.New(frame.Text("key", must(table.Reverse().Text("key"))), frame.Ints("age", whole.Truth())))
	prepared := must(must(extra.Join(table, frame.Join{})).With("early", func(r frame.Row) (bool, error) {
		days, err := r.Float("days")
		return days < 730, err
	}))
	prepared = must(frame.Concat(must(prepared.Where("truth", 1)), must(prepared.Where("truth", 0))))
	d := must(Dataset(t.Context(), prepared, Options{Truth: "early", Keep: []string{"truth"}}))
	if !slices.Equal(d.Names(), []string{"age", "size"}) {
		t.Errorf("the features are %q", d.Names())
	}
	seen := data.SeenIn(whole.Subset([]int{3, 50})).Rows(d)
	keys := slices.DeleteFunc(
		must(d.Text("key")),
		func(string) bool { marked := seen[0]; seen = seen[1:]; return !marked },
	)
	if slices.Sort(keys); !reflect.DeepEqual(keys, []string{"K3", "K50"}) {
		t.Errorf("the seen rows are %q", keys)
	}
}

func TestStackedRowsWithoutAnIDAreOneCase(t *testing.T) {
	wide := must(LoadTable(t.Context(), written(t, "truth,r1,r2\n0,1,2\n1,4,\n1,5,5\n"), Layout{}))
	d := must(Dataset(t.Context(), must(wide.Stack("reader", "rating", "r?")), Options{}))
	if got := fmt.Sprint(d.Cases(), must(d.Column("rating"))); got != "3 [1 4 5 2 NaN 5]" {
		t.Error(got)
	}
}

func TestTablesKeepWhatMatters(t *testing.T) {
	const content = "a,a,lesion_id,code,long,label\n1,2,1.1,007,9007199254740993,Aa\n3,4,1.10,7,9007199254740992,aa\n"
	for asWritten, labels := range map[bool]string{true: "Aa aa", false: "Aa Aa"} {
		f := must(LoadTable(t.Context(), written(t, content), Layout{AsWritten: asWritten}))
		want := "a: 1 3; a (2): 2 4; lesion_id: 1.1 1.10; code: 007 7; " +
			"long: 9007199254740993 9007199254740992; label: " + labels
		if got := columnsOf(f); got != want {
			t.Errorf("got %s; want %s", got, want)
		}
	}
}

// columnsOf spells a table column by column.
func columnsOf(f *frame.Frame) string {
	var columns []string
	for _, name := range f.Names() {
		columns = append(columns, name+": "+strings.Join(must(f.Text(name)), " "))
	}
	return strings.Join(columns, "; ")
}

func TestWhatGivesTheTruthAwayIsNoFeature(t *testing.T) {
	f := must(frame.New(frame.Numbers("size", []float64{1.5, 2.5}), frame.Numbers("days", []float64{400, 900})))
	f = must(f.With("early", func(r frame.Row) any { return must(r.Float("days")) < 730 }))
	f = must(f.With("years", func(r frame.Row) any { return must(r.Float("days")) / 365 }))
	f = must(f.With("weight", func(r frame.Row) any { return must(r.Float("early")) + must(r.Float("size")) }))
	f = must(f.With("area", func(r frame.Row) any { return must(r.Float("size")) * must(r.Float("size")) }))
	if got := fmt.Sprint(must(Dataset(t.Context(), f, Options{Truth: "early"})).Names()); got != "[size area]" {
		t.Errorf("the features are %s", got)
	}
}
