// %% [markdown]
// # A parameter study with a journal
// How near does a linear discriminant come to the ideal observer as its training set grows?

// %% tags=["parameters"]
repeats := 20

// %%
model := Binormal{D: 8, A: 0.5, B: 1}
fmt.Printf("ideal AUC %.4f\n", ideal(model).ROC().AUC)
trial := func(t Trial) Row {
	train := simulate(model, t.Int("n"), t.Seed)
	test := simulate(model, 1000, t.SeedFor("test"))
	return Row{"auc": roc(trainLDA(train).Score(test)).AUC}
}

// %% A pilot, and then the whole study, which takes the pilot's trials from the journal
pilot := sweep(Grid{"n": {40, 160}}, 5, trial, Study{Journal: "trials"})
grid := Grid{"n": {40, 160, 640}}
results := sweep(grid, repeats, trial, Study{Journal: "trials"})
results.Summary("auc")

// %% The journal holds every trial, and changes no result
stored := loadJournal("trials")
fresh := sweep(grid, repeats, trial)
same := slices.Equal(results.Column("auc"), fresh.Column("auc"))
fmt.Println(stored.Len(), "trials; the same without a journal:", same)
for _, n := range []int{40, 160, 640} {
	trials := stored.Where("n", n)
	fmt.Printf("n %d: mean AUC %.4f, SE %.4f\n", n, trials.Mean("auc"), trials.SE("auc"))
}
save("results.csv", stored)
save("figure.pdf", results.Plot("n", "auc"))
