// The core of the public language, as users write it. Each cell must keep compiling and running.

// %% Data
model := Binormal{D: 5, A: 0.447, B: 0.5}
train, test := simulate(model, 200, 1), simulate(model, 400, 2)
three := Gaussians{Mean: []float64{0, -1, 1.5}, SD: []float64{1, 0.5, 2.5}}
simulate(three, 30, 1); simulate(XOR{Offset: 1.3}, 20, 1); simulate(Features{Total: 6, Good: 2, AzGood: 0.7, AzRest: 0.6}, 20, 1)
text := "patient,site,birads,age,margin,rating,notes,pathology\n"
for i := range 60 {
	text += fmt.Sprintf("%03d,%c,%d,%d,%d,%d,seen %d,%s\n", i/2, "ABC"[i/2%3], 2+i%4, 40+i*7%30, i*3%5, 1+i%4+i/2%2, i, []string{"benign", "malignant"}[i/2%2])
}
os.WriteFile("lesions.csv", []byte(text), 0o666)
data := load("lesions.csv", Table{Truth: "pathology", Positive: "malignant", Case: "patient",
	Keep: []string{"site", "birads"}, Ignore: []string{"notes"}})
fit, held := data.Split(0.5, 7)
fmt.Println(data.Len(), data.Names(), data.Classes(), data.Column("age")[1], data.Select("age", "margin").Names(),
	data.Where("site", "A", "C").Len(), data.Except("site", "B").Len(), fit.Len()+held.Len())
// out: 60 [age margin rating] [benign malignant] 47 [age margin] 40 40 60

// %% Classifiers
net := trainBANN(train)
net = trainBANN(train, BANN{Hidden: 10, Method: "evidence"})
s := net.Score(test)
var errorSize float64 = mse(s, ideal(model).Score(test))
var posterior, ratios [][]float64 = net.Posterior(test), net.LogLR(test)
ideal(model).ROC(); trainLDA(train); trainLogistic(train); trainANN(train, ANN{Hidden: 2})
trainer := func(d *Dataset) Classifier { return trainLDA(d) }
crossValidate(data, trainer, CV{Folds: 10}); crossValidate(data, trainer, CV{By: "site"}); crossValidate(data, trainer, CV{Folds: 30})
var p float64 = permutationTest(data, trainer, Permutation{Count: 20}).P
rated := data.Scores("rating")
scores([]float64{1, 2}, []int{0, 1}); rated.Versus("malignant", "benign")
show(calibration(s)); save("net.json", net); net = loadBANN("net.json")
fmt.Println(len(s.Value), s.Truth[0], rated.Case[2], len(rated.ByCase("max").Value))

// %% ROC analysis
c := roc(s)
c1, c2 := c, roc(trainLDA(train).Score(test), ROC{Interval: "wald"})
binormal, proper, resampled, difference := c.Binormal(), c.Proper(), c.Bootstrap(200, 1), compare(c1, c2)
cut := c.Cutoff(Cutoff{Specificity: 0.9})
point := roc(net.Score(train)).At(cut)
_ = []float64{c.AUC, c.SE, c.Low, c.High, c.FPF[0], c.TPF[0], c.Threshold[0], binormal.A, binormal.B, binormal.AUC, binormal.SE,
	proper.C, proper.Da, proper.AUC, c.Partial(0, 0.1), c.PartialTPF(0.9, 1), c.Sensitivity(0.9), resampled.Low, resampled.High,
	point.Sensitivity, point.Specificity, point.PPV, point.NPV, difference.Difference, difference.Low, difference.High, difference.Z, difference.P}
summary(c1, c2); average(c1, c2)
figure := plot(c1.Named("Internal"), c2.Named("External")).With(Figure{Title: "Validation", WidthMM: 85})
save("figure.pdf", panels(figure, plot(binormal)))
fmt.Println(difference.Paired, compare(c1, c2, Comparison{Pairing: "unpaired"}).Paired)
// out: true false

// %%
text := "case,reader,treatment,rating,truth\n"
for i := range 120 {
	text += fmt.Sprintf("%d,r%d,t%d,%d,%d\n", i%20, i/20%3, i/60, i*i%7+i%2*3, i%2)
}
os.WriteFile("readers.csv", []byte(text), 0o666)
readers := mrmc(load("readers.csv", Table{Truth: "truth", Case: "case"}), Readers{Score: "rating", Reader: "reader", Treatment: "treatment"})
_ = []float64{readers.F, readers.DF1, readers.DF2, readers.P}

// %% Pareto training and feature selection
front := npga(train, Network{Hidden: 2}, NPGA{Population: 100, Generations: 5})
npga(train, Linear{}, NPGA{Population: 50, Generations: 2}); npga(train, Rules{}, NPGA{Population: 50, Generations: 2})
_ = []float64{front.Area, front.Test(test).Area, float64(len(front.Points)), front.Binormal().AUC}
var member Classifier = front.At(0.9)
pick := selectFeatures(train, Selection{Method: "forward", Classifier: "lda", Count: 3})
var chosen []string = pick.Features
member = pick
_ = []float64{pick.AUC, pick.Apparent, roc(pick.Scores).AUC, optimalSubsetProbability(Features{Total: 30, Good: 4, AzGood: 0.7, AzRest: 0.6}, 4, 200)}
selectFeatures(train, Selection{Method: "single", Count: 2, SkipEstimate: true})

// %% Detection
films := phantoms(4, 1)
half, others := films.Split(0.5, 7)
image := films.At(0)
marks := detect(films)
var sensitivity float64 = froc(marks).Sensitivity(2)
froc(marks, FROC{Hit: "overlap", By: "case"})
found := candidates(half); froc(found); found.Dataset()
compare(froc(marks), froc(marks), Comparison{At: 2})
_ = func() {
	loadImages("mias", Images{Truth: "mias/Info.txt"})
	detect(others, Detection{Detector: trainDetector(films)})
	crossDetect(films, func(f *Films) *Detector { return trainDetector(f) }, CV{Folds: 5})
	loadMarks("cnn.csv", films, MarkTable{Image: "file", X: "x", Y: "y", Score: "p", Origin: "top-left"})
}
fmt.Println(films.Len(), image.Width*image.Height == len(image.Pixels), image.PixelMM > 0)
// out: 4 true true

// %% Parameter studies
results := sweep(Grid{"n": {40, 80}, "hidden": {2, 3}}, 2, func(t Trial) Row {
	train, test := simulate(model, t.Int("n"), t.Seed), simulate(model, 100, t.SeedFor("test"))
	s := trainBANN(train, BANN{Hidden: t.Int("hidden"), Seed: t.Seed, Method: "evidence"}).Score(test)
	return Row{"mse": mse(s, ideal(model).Score(test)), "curve": roc(s)}
}, Study{Common: []string{"hidden"}})
save("results.csv", results)
fmt.Println(results.Len(), len(results.Column("mse")), len(results.Curves("curve")), tabulate(Row{"a": 1}, Row{"a": 2}).Len())
// out: 8 8 8 2
// %%
x := linspace(0, 1, 5)
show(histogram(x), scatter(x, x), line(x, x), mean(x), sd(x), quantile(x, 0.5))
results.Plot("n", "mse", "hidden")
// %% A journalled trial may use any result, and is known by what that result holds.
sweep(Grid{}, 1, func(t Trial) Row { return Row{"n": films.Len(), "area": pick.AUC + front.Area + c.AUC} }, Study{Journal: "journal"}).Len()
// out: 1
