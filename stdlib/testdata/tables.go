// From a study's own files to a dataset, and from scores back to a file.

// %% A PyRadiomics export and a clinical workbook.
text := "PatientID,Image,diagnostics_Image-original_Mean,original_shape_Volume,original_glcm_Contrast\n"
var patients []Row
for i := range 60 {
	early := i*7%5 < 2
	signal, relapse := 0.0, "2023-06-01"
	if early {
		signal, relapse = 1.5, "2021-01-15"
	}
	text += fmt.Sprintf("%03d,ct/%d.nrrd,%.2f,%.3f,%.3f\n", i+1, i, 100*signal+0.5, math.Sin(float64(i))+signal, math.Cos(float64(3*i)))
	patients = append(patients, Row{"id": i + 1, "site": []string{"A", "B"}[i%2], "scan": "2020-03-01", "relapse": relapse})
}
os.WriteFile("features.csv", []byte(text), 0o644)
save("clinical.xlsx", tabulate(patients...))
features, clinical := loadTable("features.csv"), loadTable("clinical.xlsx", Layout{Sheet: "Sheet1"})

// %%
features.Join(clinical, Join{On: "patient id", Other: "id"})
// error: Join: no match was found for 60 of .*"001" and "1" differ only in leading zeros.*Loose: true

// %%
t := features.Join(clinical, Join{On: "patient id", Other: "id", Loose: true})
t = t.With("days", func(r Row) any { return r.Days("scan", "relapse") })
t = t.With("early", func(r Row) any { return r.Float("days") < 730 })
data := t.Dataset(Table{Truth: "early", Keep: []string{"site"}})
fmt.Println(data.Names(), data.Counts(), data.Cases(), data.Column("days")[:2], data.Head(2).Len(), data.Describe().Len())
// out: [original_shape_Volume original_glcm_Contrast] [36 24] 60 [320 1187] 2 10

// %% Functions of any type, and of a cell's own types.
type Grade int
grade := func(r Row) any { return Grade(r.Int("days") / 365) }
fmt.Println(t.With("g", grade).Column("g")[:2], t.With("s", func(r Row) string { return r.String("PatientID") }).Text("s")[0])
fmt.Println(t.Filter(func(r Row) bool { return r.Bool("early") && r.Date("scan").Year() == 2020 }).Len())
// out: [0 3] 001
// out: 24

// %%
t.With("x", func(r Row) any { return r.Float("dayz") })
// error: unknown column "dayz"; did you mean "days"\?

// %% Rows are known by any route.
other := concat(t.Where("site", "B"), t.Where("site", "A")).Drop("PatientID").Dataset(Table{Truth: "early"})
fmt.Println(compare(roc(data.Scores("original_shape_Volume")), roc(other.Scores("original_glcm_Contrast"))).Paired)
// out: true

// %%
roc(trainLDA(data.Where("site", "A")).Score(other))
// error: has seen the cases of 30 of these 60 rows

// %% Everything comes out again.
s := crossValidate(data, func(d *Dataset) Classifier { return trainLDA(d) }, CV{Repeats: 2})
save("scores.csv", s)
back := loadScores("scores.csv")
fmt.Println(roc(back).Low == roc(s).Low, roc(back.Where("site", "A")).SE == roc(s.Where("site", "A")).SE)
fmt.Println(calibration(back).Slope == calibration(s).Slope, compare(roc(back), roc(data.Scores("days"))).Paired)
for i, result := range []any{data, s.Table(), roc(s).At(0.5), calibration(s)} {
	for _, ending := range []string{".csv", ".xlsx", ".parquet"} {
		save(fmt.Sprint("result", i, ending), result)
		if loadTable(fmt.Sprint("result", i, ending)).Len() == 0 {
			fmt.Println(i, ending, "is empty")
		}
	}
}
fmt.Println(load("result0.parquet", Table{Truth: "early", Features: []string{"original_*"}}).Counts())
// out: true true
// out: true true
// out: [36 24]

// %% New patients.
os.WriteFile("new.csv", []byte("PatientID,original_glcm_Contrast,original_shape_Volume,site\n900,0.5,2.5,C\n"), 0o644)
fresh := trainLDA(t.Dataset(Table{Truth: "early"})).Score(load("new.csv", Table{Unlabelled: true}))
fmt.Println(fresh.Value[0] > 0.5, fresh.Table().Names(), strings.HasPrefix(fresh.Notes[0], `In 1 row, column "site" holds "C"`))
// out: true [score PatientID site] true

// %%
roc(fresh)
// error: the rows have no truth

// %%
trainLDA(load("new.csv", Table{Unlabelled: true}))
// error: the rows have no truth

// %% A column for each reader.
text = "case,truth,reader1,reader2,reader3\n"
for i := range 20 {
	text += fmt.Sprintf("%d,%d,%d,%d,%d\n", i, i%2, i%3+i%2, i%5+i%2*2, i%7+i%2*3)
}
os.WriteFile("wide.csv", []byte(text), 0o644)
study := mrmc(loadTable("wide.csv").Stack("reader", "rating", "reader1", "reader2", "reader3").Dataset())
fmt.Println(study.Readers, study.Cases, study.Treatments[0].ByReader[1] == roc(load("wide.csv").Scores("reader2")).AUC)
// out: [reader1 reader2 reader3] 20 true
