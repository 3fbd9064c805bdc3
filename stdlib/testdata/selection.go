// %%
d := simulate(Features{Total: 12, Good: 2, AzGood: 0.85}, 300, 1)
pick := selectFeatures(d, Selection{Method: "exhaustive", Classifier: "lda", Count: 2})
fmt.Println(pick.Features, pick.Frequency[0], pick.AUC == roc(pick.Scores).AUC, pick.Apparent == roc(pick.Score(d)).AUC)
// out: [x1 x2] {x1 5 true} true true

// %% A selection is a Classifier, and a function can be its trainer.
var c Classifier = selectFeatures(d, Selection{Method: "ga", Count: 2, Population: 20, Generations: 10, SkipEstimate: true,
	Trainer: func(d *Dataset) Classifier { return trainLogistic(d) }})
fmt.Println(roc(c.Score(d.Select("x2", "x1"))).AUC > 0.9)
// out: true

// %%
fmt.Printf("%.4f\n", optimalSubsetProbability(Features{Total: 30, Good: 4, AzGood: 0.7, AzRest: 0.6}, 4, 200))
// out: 0.3112

// %%
selectFeatures(d, Selection{Count: 13})
// error: selectFeatures: Count is 13

// %% Every result has a plot.
save("all.svg", panels(pick, pick.History, pick.Frequency, selectionBias(Features{Total: 8, Good: 2, AzGood: 0.7}, 2, 40)))
save("features.csv", pick)
