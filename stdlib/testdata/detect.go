// %%
films := phantoms(8, 1)
image := films.At(0)
fmt.Println(films.Len(), films.Patients(), image.Width, image.Height, image.PixelMM, len(image.Pixels))
// out: 8 4 400 512 0.4 204800

// %%
fit, held := films.Split(0.5, 7)
detector := trainDetector(fit)
marks := detect(held, Detection{Detector: detector})
save("detector.json", detector)
again := detect(held, Detection{Detector: loadDetector("detector.json")})
fmt.Println(marks.Cap, marks.Films.Len(), marks.ByImage[0][0].Score == again.ByImage[0][0].Score)
// out: 5 4 true

// %%
crossed := crossDetect(films, func(f *Films) *Detector { return trainDetector(f) }, CV{Folds: 2})
found := candidates(films)
fmt.Println(froc(crossed).Sensitivity(5) > 0, froc(found).Sensitivity(32) > 0, len(found.Dataset().Names()))
// out: true true 155

// %%
held.Export("study")
copies := loadImages("study/images", Images{Truth: "study/truth.csv"})
fmt.Println(detect(copies).ByImage[0][0].Score == detect(held).ByImage[0][0].Score)
// out: true

// %%
save("marks.csv", marks)
read := loadMarks("marks.csv", held, MarkTable{Image: "image", X: "x", Y: "y", Score: "score", Origin: "top-left"})
fmt.Println(froc(read).Sensitivity(1) == froc(marks).Sensitivity(1))
// out: true

// %%
mass := image.Lesions[0]
for k, result := range []any{films, image, marks, found, segmentBreast(image), rgiFilter(image), subtractBreasts(image, films.At(1)), segmentLesion(image, mass.X, mass.Y)} {
	save(fmt.Sprint(k, ".txt"), result)
	save(fmt.Sprint(k, ".svg"), result)
}

// %%
reviewed := review(detect(films), Review{At: 1})
save("review.txt", reviewed)
save("review.svg", reviewed)
save("review.csv", reviewed)
save("results.json", marks)
fmt.Println(reviewed.Missed.Len()+reviewed.Hits.Len() == films.Masses(), measure(films).Len() == films.Masses(),
	averagePrecision(loadMarks("results.json", held)).AP == averagePrecision(marks).AP, marks.Scores("patient").Len())
// out: true true true 2

// %%
froc(detect(films, Detection{Detector: loadDetector("detector.json")}))
// error: trained on the patients of 4 of these 8 images

// %%
loadImages("study/images")
// error: loadImages: .*PixelMM

// %%
froc(detect(loadImages("study/images", Images{PixelMM: 0.4})))
// error: (?i)truth

// %%
crossDetect(films, func(f *Films) *Detector { return detector }, CV{Folds: 4})
// error: Train it only on the films

// %%
// Films of every kind can stand in a study that keeps a journal.
inMemory := filmsOf(image)
widths := sweep(Grid{}, 1, func(t Trial) Row {
	return Row{"w": films.At(0).Width + copies.At(0).Width + inMemory.At(0).Width, "marks": marks.Cap}
}, Study{Journal: "journal"})
fmt.Println(widths.Column("w"))
// out: [1200]
// %%
sweepThreshold(phantoms(2, 1), linspace(0.1, 0.9, 100000), linspace(0, 9, 100000))
// error: over the limit of 10000 cuts
// %% Saved models open after an editor has added a byte-order mark.
resaved := func(path string, value any) string {
	save(path, value)
	text, _ := os.ReadFile(path)
	os.WriteFile(path, append([]byte("\uFEFF"), text...), 0o644)
	return path
}
markedFront := npga(simulate(XOR{}, 50, 1), Rules{})
fmt.Println(loadFront(resaved("marked-front.json", markedFront)).Area == markedFront.Area,
	loadDetector(resaved("marked-detector.json", detector)).Counts() == detector.Counts())
// out: true true
