// %%
ratings := simulateReaders(RoeMetz{Readers: 6, Groups: 2, Ratings: 5}, 1)
study := mrmc(ratings, Readers{Margin: 0.2})
fmt.Println(study.Design, study.Covariance, study.Table().Text("non-inferior by 0.2"))
// out: split-plot; 600 of 1200 possible reads ustatistics [  shown]

// %%
calls := mrmc(ratings, Readers{Threshold: 3})
save(tempFile("calls.xlsx"), calls)
save(tempFile("calls.svg"), calls)
save(tempFile("design.pdf"), calls.Design)
save(tempFile("design.csv"), calls.Design)
save(tempFile("study.txt"), calls)
save(tempFile("plan.csv"), sampleSize(Design{Pilot: calls, Sensitivity: 0.9, SensitivityGoal: 0.7}))
fmt.Println(calls.Table().Text("measure")[2:4], calls.ReaderTable().Names(), calls.Design.Table().Column("positives")[0])
// out: [sensitivity specificity] [treatment reader sensitivity specificity] 25

// %% A threshold of 0 is a threshold
fmt.Println(mrmc(simulateReaders(RoeMetz{}, 1), Readers{Threshold: 0}).Notes)
// out: [A rating of 0 or more is a positive call.]

// %%
simulateReaders(RoeMetz{VarR: 0, VarTR: 0, VarC: 0, VarTC: 0, VarRC: 0, VarE: 0}, 1)
// error: cases have no variance

// %%
mrmc(study)
// error: pass a Dataset of ratings, or the marks from loadRatings

// %%
study.Treatments[0].ByReader = nil
study
// error: ByReader were changed
