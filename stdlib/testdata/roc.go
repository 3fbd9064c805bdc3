// %%
// Three of the four pairs are in order.
roc := roc(scores([]float64{0.1, 0.4, 0.35, 0.8}, []int{0, 0, 1, 1}))
fmt.Println(roc.AUC, roc.FPF, roc.TPF, roc.Threshold, roc.Rows, roc.Cases)
// out: 0.75 [0 0 0.5 0.5 1] [0 0.5 0.5 1 1] [+Inf 0.8 0.4 0.35 0.1] 4 4

// %%
cut := roc.Cutoff(Cutoff{Specificity: 0.9})
fmt.Println(cut, roc.At(cut).Sensitivity, roc.Partial(0, 0.5), roc.Sensitivity(0.5))
// out: 0.8 0.5 0.25 1

// %%
roc(scores([]float64{1, math.NaN()}, []int{0, 1}))
// error: row 2 is NaN

// %%
compare(roc, roc(scores([]float64{1, 2, 3, 4}, []int{0, 0, 1, 1})))
// error: compare: .*Pairing

// %%
d := example("wdbc")
trainer := func(d *Dataset) Classifier { return trainLDA(d) }
validated, single := roc(crossValidate(d, trainer)), roc(d.Scores(d.Names()[1]))
difference := compare(validated, single.Named("Texture"))
fmt.Println(validated.AUC > 0.98, len(validated.FoldAUC), difference.Paired, difference.P < 0.001)
// out: true 10 true true

// %%
fit, held := d.Split(0.5, 1)
fmt.Println(compare(roc(fit.Scores(d.Names()[1])), roc(held.Scores(d.Names()[1]))).Paired)
// out: false

// %%
table := summary(validated, single.Binormal(), average(validated, single))
fmt.Println(table.Len(), table.Column("cases"))
// out: 3 [569 569 NaN]

// %%
fmt.Printf("%q\n", summary(single.Named("A"), single.Named("A").Binormal(), validated.Named("B")).Text("curve"))
// out: ["A, empirical" "A, binormal" "B"]

// %%
ratings := simulateReaders(RoeMetz{Readers: 3}, 1)
fmt.Println(mrmc(ratings, Readers{Score: "rating", Reader: "reader", Treatment: "treatment", Fixed: "cases"}).DF2)
// out: 2

// %%
mrmc(ratings, Readers{Score: "ratng"})
// error: mrmc: .*did you mean "rating"

// %%
show(Difference{})
// error: make one with compare
