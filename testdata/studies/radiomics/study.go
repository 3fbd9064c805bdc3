// %% [markdown]
// # A radiomics pipeline across three sites
// Each site's scanner shifts the features. The pipeline harmonises them inside each fold.

// %%
var sites []*Frame
for _, site := range []string{"A", "B", "C"} {
	sites = append(sites, loadTable("site-"+site+".csv").With("site", site))
}
tumours := concat(sites...).Dataset(Table{Truth: "relapse", Case: "patient", Keep: []string{"site"}})
fmt.Println(tumours.Len(), "patients,", len(tumours.Names()), "features, by class", tumours.Counts())

// %% Known sites, with and without harmonisation
lasso := func(d *Dataset) Classifier { return trainLogistic(d, Logistic{Penalty: "lasso"}) }
harmonised := pipeline(Prepare{Harmonise: "site", MaxCorrelation: 0.9}, lasso)
after := roc(crossValidate(tumours, harmonised, CV{Folds: 5})).Named("ComBat and LASSO")
before := roc(crossValidate(tumours, lasso, CV{Folds: 5})).Named("LASSO")
compare(after, before)

// %% A site that the model has not seen
baseline := func(d *Dataset) Classifier { return trainLDA(d) }
bySite := roc(crossValidate(tumours, baseline, CV{By: "site"}))
fmt.Printf("AUC of each held-out site %.4f\n", bySite.FoldAUC)
fmt.Printf("AUC within sites %.4f (%.4f to %.4f)\n", bySite.AUC, bySite.Low, bySite.High)

// %% The final model
model := harmonised(tumours).(*Pipeline)
prepared := model.Prepared(tumours)
fmt.Println(len(prepared.Names()), "features are kept")
fixed := trainLogistic(tumours, Logistic{Penalty: "lasso", Lambda: 0.05})
risks := fixed.Score(tumours).Value
fmt.Printf("LASSO at lambda 0.05: %d features, first risks %.3f\n", len(fixed.Features()), risks[:3])
fmt.Println("most important:", explain(model, tumours).Top(3))
