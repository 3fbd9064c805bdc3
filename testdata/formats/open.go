// This script opens every stored file as a user would, and prints what it holds.

// %% Files that the first release wrote
probe := dataset([][]float64{{0, 0}, {1, -1}, {2, 1.5}}, []int{0, 0, 1})
for _, name := range []string{"sampled.json", "evidence.json", "front.json", "member.json"} {
	fmt.Printf("%s %.4f\n", name, loadModel("first-release/"+name).Score(probe).Value)
}

// %% Models
paths, _ := filepath.Glob("models/*.json")
for _, path := range append(paths, "network-v1.json", "front-v1.json") {
	model := loadModel(path)
	fmt.Println(filepath.Base(path), model.Names(), model.Classes())
}

// %% Detectors
for _, path := range []string{"detector-v1.json", "detector-v2.json"} {
	fmt.Println(path, loadDetector(path).Features())
}

// %% Marks, on blank images of the right names
os.Mkdir("images", 0o755)
blank := "P5 50 40 255\n" + strings.Repeat("\x00", 50*40)
os.WriteFile("images/a.pgm", []byte(blank), 0o644)
os.WriteFile("images/b.pgm", []byte(blank), 0o644)
marks := loadMarks("marks-v1.json", loadImages("images", Images{PixelMM: 0.5}))
mark := marks.ByImage[1][0]
fmt.Println("marks-v1.json", marks.Name, mark.X, mark.Y, mark.Score)

// %% Scores. Of their 400 pairs, 269 are in order.
fmt.Println("scores-1.csv", roc(loadScores("scores-1.csv")).AUC)

// %% A journal, with the curves in it
journal := loadJournal("journal-1")
for _, curve := range journal.Curves("curve") {
	fmt.Printf("%.4f ", curve.AUC)
}
fmt.Println("in journal-1")
