// %% [markdown]
// # Quickstart
//
// Cells are Go, with verbs for computer-aided diagnosis in scope. The value on a cell's last line
// is shown. Run each cell with Shift+Enter.
//
// The first cell loads 569 breast biopsies (the Wisconsin diagnostic data of Wolberg, Street and
// Mangasarian), cross-validates a Bayesian neural network on their 30 features, and draws its ROC
// curve. `caption` gives a figure or a table its number.

// %%
data := example("wdbc")
scores := crossValidate(data, func(d *Dataset) Classifier { return trainBANN(d) })
caption(roc(scores), "Cross-validated ROC curve of a Bayesian neural network on the Wisconsin data.")

// %% [markdown]
// ## Train once, and test on cases held out
//
// The network needs no scaling and no tuning. It reports how much each feature moves its log-odds
// of malignancy.

// %%
fit, held := data.Split(0.5, 7)
net := trainBANN(fit)
caption(net, "The relevance of the features to a network trained on half of the cases.")

// %% [markdown]
// Is it better than a linear discriminant? Both score the same cases, so the comparison is paired.

// %%
network := roc(net.Score(held)).Named("Network")
linear := roc(trainLDA(fit).Score(held)).Named("LDA")
show(caption(plot(network, linear), "The network and a linear discriminant (LDA) on the held-out cases."))
caption(compare(network, linear), "The difference in AUC on the held-out cases.")

// %% [markdown]
// ## Scores are probabilities
//
// Of the cases scored near 0.9, about nine in ten should be malignant. That holds at the training
// set's prevalence; `Rescale` moves the scores to another.

// %%
caption(calibration(net.Score(held)), "Calibration of the network on the held-out cases.")

// %% [markdown]
// ## Simulated data has a right answer
//
// Where the densities are known, so is the ideal observer, which no classifier can beat.

// %%
model := Binormal{A: 1, B: 0.5}
caption(plot(trainBANN(simulate(model, 300, 1)), ideal(model), Figure{XLabel: "Feature value"}),
	"A network trained on 300 simulated cases, with its 95% credible band, and the ideal observer.")

// %% [markdown]
// ## Your own data
//
// ```go
// data := load("lesions.csv", Table{Truth: "pathology", Positive: "malignant", Case: "patient"})
// network := roc(crossValidate(data, func(d *Dataset) Classifier { return trainBANN(d) })).Named("Network")
// linear := roc(crossValidate(data, func(d *Dataset) Classifier { return trainLDA(d) })).Named("LDA")
// figure := plot(network, linear)
// caption(figure, "Cross-validated ROC curves.")
// ```
//
// `save("figure.pdf", figure)` writes the figure, and `save("net.json", trainBANN(data))` a network
// trained on all your cases. `Case` keeps a patient's rows on one side of every split. In a
// terminal, `cadxlab run study.ipynb -o study.html` makes a notebook into a report to share.
//
// `help("trainBANN")` describes a verb, and the notebooks numbered 1 and up each work through a paper.
//
// **Source.** Wolberg WH, Street WN, Mangasarian OL. Breast Cancer Wisconsin (Diagnostic) data set. UCI Machine
// Learning Repository; 1995.
