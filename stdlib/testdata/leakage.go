// %%
lda := func(d *Dataset) Classifier { return trainLDA(d) }
noise := simulate(Features{Total: 40}, 60, 3)
crossValidate(noise, func(d *Dataset) Classifier { return trainLDA(noise) })
// error: has seen 6 of the 6 held-out rows.*trainLDA\(d\)

// %%
lda := func(d *Dataset) Classifier { return trainLDA(d) }
noise := simulate(Features{Total: 40}, 60, 3)
pick := selectFeatures(noise, Selection{Count: 3, SkipEstimate: true})
front := npga(noise, Rules{}, NPGA{Population: 20, Generations: 2})
fit, held := noise.Split(0.5, 1)

// %%
crossValidate(noise.Select(pick.Features[:2]...), lda)
// error: selectFeatures chose these features.*select inside the trainer

// %%
permutationTest(noise, func(*Dataset) Classifier { return pick })
// error: has seen

// %%
crossValidate(noise, func(*Dataset) Classifier { return front.At(0.5) })
// error: has seen

// %%
selectFeatures(noise.Select(pick.Features...))
// error: an earlier selection

// %%
selectFeatures(noise, Selection{Count: 1, Trainer: func(d *Dataset) Classifier { return trainLDA(noise.Select(d.Names()...)) }})
// error: has seen

// %%
crossValidate(noise.Table().Select(append([]string{"truth"}, pick.Features[1:]...)...).Dataset(), lda)
// error: selectFeatures chose these features

// %%
// The form that the messages give works, and so does asking for the bias.
right := roc(crossValidate(noise, func(d *Dataset) Classifier { return selectFeatures(d, Selection{SkipEstimate: true}) }))
biased := roc(crossValidate(noise.Select(pick.Features...), lda, CV{Apparent: true}))
fmt.Println(right.Apparent, biased.Apparent, compare(biased, right).Measure)
// out: false true apparent AUC

// %%
roc(trainLDA(fit.Select("x1", "x2")).Score(noise))
// error: has seen the cases of 30 of these 60 rows

// %%
npga(fit, Rules{}, NPGA{Population: 20, Generations: 2}).Test(noise)
// error: the front has seen the cases of 30

// %%
own := roc(trainLDA(fit.Select("x1", "x2")).Score(fit)).Named("LDA")
fmt.Println(strings.Contains(fmt.Sprint(own), "apparent AUC"), own.Binormal().Apparent, front.Test(noise).Apparent)
fmt.Println(roc(trainLDA(fit.Select(pick.Features...)).Score(held)).Apparent, roc(noise.Scores(pick.Features[0])).Apparent)
save(tempFile("own.svg"), plot(own))
save(tempFile("own.csv"), summary(own))
for _, name := range []string{"own.svg", "own.csv"} {
	text, _ := os.ReadFile(tempFile(name))
	fmt.Println(strings.Contains(string(text), "apparent"))
}
// out: true true true
// out: true true
// out: true
// out: true

// %%
// An option that is 0 is honoured.
fmt.Printf("%.3f\n", ideal(XOR{Offset: 0}).ROC().AUC)
still := npga(noise, Linear{}, NPGA{Method: "paper", Population: 20, Generations: 40, Crossover: 0, Mutation: 0})
bred := npga(noise, Linear{}, NPGA{Method: "paper", Population: 20, Generations: 40})
fmt.Println(still.Area <= still.History[0].Area, bred.Area > bred.History[0].Area)
// out: 0.500
// out: true true

// %%
// Copies share nothing.
area := front.At(0.5).Point.Accuracy[0]
front.Named("copy").Points[0].Accuracy[0] = -1
front.At(0.5).Point.Accuracy[0] = -1
s := trainLDA(fit.Select("x1")).Score(held)
s.Rescale(0.1).Truth[0] = 7
fmt.Println(front.At(0.5).Point.Accuracy[0] == area, front.Points[0].Accuracy[0] >= 0, s.Truth[0])
// out: true true 0
