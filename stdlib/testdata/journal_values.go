// A trial may use any of the engine's values. Their caches are neither shared state nor part of a journal's key.

// %%
data := simulate(Features{Total: 3, Good: 2, AzGood: 0.8}, 60, 1)
decay := 1.0
trainer := pipeline(Prepare{MaxCorrelation: 0.9}, func(d *Dataset) Classifier {
	return trainLogistic(d, Logistic{Decay: decay})
})
scores := crossValidate(data, trainer, CV{Folds: 4})
curve, fixed := roc(scores), roc(data.Scores("x1"))
models := []Classifier{trainLDA(data), trainForest(data), trainBoosting(data), trainBANN(data, BANN{Method: "evidence"})}
pick, front := selectFeatures(data, Selection{Count: 1}), npga(data, Rules{}, NPGA{Population: 20, Generations: 3})
films, table := phantoms(2, 1), data.Table()
marks := detect(films)
study := mrmc(simulateReaders(RoeMetz{Readers: 3, Negatives: 10, Positives: 10}, 1))
trial := func(t Trial) Row {
	fmt.Println("computed")
	test := simulate(Features{Total: 3, Good: 2, AzGood: 0.8}, 30, t.Seed)
	for _, model := range append(slices.Clip(models), trainer(data)) {
		model.Score(test)
	}
	selectFeatures(data, Selection{Count: 1, SkipEstimate: true})
	_ = fmt.Sprint(compare(curve, fixed), fixed.At(0), calibration(scores), pick.Table(), front.Test(test), table.Len(), study.P)
	return Row{"marks": froc(detect(films)).Found - froc(marks).Found}
}
sweep(Grid{}, 1, trial, Study{Journal: "trials"})
sweep(Grid{}, 1, trial, Study{Journal: "trials"}).Column("marks")
// out: computed
// out: [0]

// %% The key covers the function inside a pipeline.
fit := func(t Trial) Row { return Row{"first": trainer(data).Score(data).Value[0]} }
before := sweep(Grid{}, 1, fit, Study{Journal: "trials"}).Column("first")
decay = 100
after := sweep(Grid{}, 1, fit, Study{Journal: "trials"}).Column("first")
fmt.Println(before[0] == after[0], after[0] == fit(Trial{})["first"])
// out: false true

// %%
var fits atomic.Int64
crossValidate(data, pipeline(Prepare{MaxCorrelation: 0.9}, func(d *Dataset) Classifier { fits.Add(1); return trainLDA(d) }))
// error: cannot change fits,
