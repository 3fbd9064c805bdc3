// %% [markdown]
// # A reader study
// Five readers rate 60 cases with and without an aid. The sheet has a column per reader.

// %%
long := loadTable("ratings.csv").Stack("reader", "rating", "reader*")
ratings := long.Dataset(Table{Truth: "truth", Case: "case", Keep: []string{"reader", "mode"}})
study := mrmc(ratings, Readers{Treatment: "mode"})
study.ReaderTable()

// %%
fmt.Printf("gain in AUC %.4f (%.4f to %.4f)\n", study.Difference, study.Low, study.High)
fmt.Printf("F %.3f on 1 and %.2f degrees of freedom, p %.4f\n", study.F, study.DF2, study.P)
save("figure.pdf", study)

// %% A rating of 4 or more is a recall
recalls := mrmc(ratings, Readers{Treatment: "mode", Measure: "sensitivity", Threshold: 4})
fmt.Printf("gain in sensitivity %.4f, in specificity %.4f\n", recalls.Difference, recalls.Specificity.Difference)
recalls.Table()

// %% Plan the main study from this pilot
sampleSize(Design{Pilot: study, Readers: 10, Difference: 0.05})
