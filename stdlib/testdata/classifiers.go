// %% Every baseline trains, scores and comes back from its file.
fit, held := example("wdbc").Split(0.5, 1)
lasso := trainLogistic(fit, Logistic{Penalty: "lasso"})
trainer := pipeline(Prepare{MaxCorrelation: 0.9}, func(d *Dataset) Classifier { return trainLDA(d) })
pick := selectFeatures(fit, Selection{Classifier: "boosting", Count: 2, Method: "single", SkipEstimate: true})
for _, model := range []Classifier{lasso, trainForest(fit, Forest{Trees: 50}), trainBoosting(fit), trainer(fit), pick} {
	save("model.json", model)
	save("model.onnx", model)
	auc := roc(model.Score(held)).AUC
	fmt.Print(auc > 0.93, roc(loadModel("model.json").Score(held)).AUC == auc, ";")
}
fmt.Println()
// out: true true;true true;true true;true true;true true;

// %% A loaded model still refuses the rows that it was trained on.
loaded := loadModel("model.json")
crossValidate(fit, func(d *Dataset) Classifier { return loaded })
// error: has seen

// %%
fmt.Println(roc(crossValidate(fit, trainer)).AUC > 0.95)
// out: true

// %% Every result has a plot or a table.
e := explain(lasso, held)
row := e.Row(0)
total := row.Baseline
for _, part := range row.Parts {
	total += part
}
fmt.Println(math.Abs(total-lasso.Score(held).Value[0]) < 1e-12, len(e.Top(3)))
save("all.svg", panels(lasso, trainLDA(fit), trainForest(fit, Forest{Trees: 5}), e, row))
save("groups.csv", e)
save("parts.csv", e.PartsTable())
save("path.csv", lasso.Path())
save("pipeline.txt", trainer(fit))
// out: true 3
