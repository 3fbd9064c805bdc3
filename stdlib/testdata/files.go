// %%
os.WriteFile("lesions.csv", []byte("Title\npatient;site;size;pathology\n007;North;12,5;benign\n007;South;8,25;Malignant\n012;North;?;benign\n120;South;15;malignant\n"), 0o644)
load("lesions.csv")
// error: 1 missing value in 1 of 4 rows: 1 in column "size" \(row 5\)

// %%
data := load("lesions.csv", Table{Truth: "pathology", Positive: "malignant", Case: "patient", Keep: []string{"site"}, Missing: "drop"})
fmt.Println(data.Names(), data.Counts(), data.Text("patient"), data.Where("site", "South").Column("size"))
// out: [size] [1 2] [007 007 120] [8.25 15]

// %%
show(data)
// out: Dataset
// out: rows            3
// out: cases           2
// out: features        1
// out: classes         benign (1), malignant (2)
// out: positive class  malignant
// out: missing values  0
// out: other columns   patient, site, pathology
// out: feature   mean  least  greatest  missing
// out: size     11.92   8.25        15        0
// out: Left out above the header: row 1.
// out: Dropped the rows with 1 missing value in 1 of 4 rows: 1 in column "size" (row 5).
// out: In column "pathology", took "malignant" and "Malignant" as one value.

// %%
fmt.Println(example("wdbc").Classes(), example("wdbc").Counts())
// out: [benign malignant] [357 212]

// %%
example("wbdc")
// error: did you mean "wdbc"

// %%
os.WriteFile("rated.csv", []byte("reader,case,lesion,rating\nA,1,0,2\nA,3,1,5\nA,4,2,3\nB,2,0,4\nB,3,1,3\n"), 0o644)
os.WriteFile("truth.csv", []byte("case,lesion\n1,0\n2,0\n3,1\n4,1\n4,2\n"), 0o644)
study := loadRatings("rated.csv", "truth.csv")
a, b := froc(study.Where("reader", "A")), froc(study.Where("reader", "B"))
save("froc.svg", plot(a.Bootstrap(200, 1), b))
save("froc.csv", a)
// Of A's lesions, two beat both normal cases and one ties with the unmarked case.
fmt.Println(a.WeightedAFROC, a.NLF, compare(a, b, Comparison{At: 0.25}).Second == 1.0/3)
// out: 0.8125 [0 0 0 0.25] true

// %%
both := summary(a.Named("A"), b)
fmt.Printf("%v %v %.3f %v\n", both.Text("curve"), both.Column("found"), both.Column("sensitivity at 0.5"), both.Column("low at 2")[1] == b.At(2).Low)
// out: [A reader B] [2 1] [0.667 0.333] true

// %%
save("cases.svg", plot(froc(study.Where("reader", "B"), FROC{By: "case"}).Named("")))
drawn, _ := os.ReadFile("cases.svg")
fmt.Println(strings.Contains(string(drawn), "1 of 2 cases found"))
// out: true

// %%
summary(a, roc(example("wdbc").Scores("mean radius")))
// error: summarise each kind apart

// %%
films := phantoms(4, 1)
table := "file,x,y,p\n"
for _, film := range films.List() {
	table += fmt.Sprintf("%s.png,0,0,0.1\n", film.Name)
	for _, lesion := range film.Lesions {
		table += fmt.Sprintf("%s.png,%v,%v,0.9\n", film.Name, lesion.X, float64(film.Height-1)-lesion.Y)
	}
}
os.WriteFile("cnn.csv", []byte(table), 0o644)
mine := froc(loadMarks("cnn.csv", films, MarkTable{Image: "file", X: "x", Y: "y", Score: "p", Origin: "bottom-left"}))
fmt.Println(mine.Sensitivity(0), mine.FalseMarks)
// out: 1 4

// %%
loadMarks("cnn.csv", films)
// error: Origin
