// %% [markdown]
// # From detection to diagnosis, on phantoms
// The phantoms are written as image files and read back. Spiculated masses stand in for cancers.

// %%
phantoms(24, 1, Phantom{Contrast: 1.5}).Export("phantoms")
severity := map[string]string{"SPIC": "malignant", "CIRC": "benign"}
truth := loadTable("phantoms/truth.csv").With("severity", func(r Row) any { return severity[r.String("kind")] })
save("truth.csv", truth)
films := loadImages("phantoms/images", Images{Truth: "truth.csv"})
fmt.Println(films.Len(), "images,", films.Patients(), "patients,", films.Masses(), "masses")

// %% Detection
marks := detect(films)
save("marks.csv", marks)
curve := froc(marks)
fmt.Printf("sensitivity %.4f at 0.25 and %.4f at 1 false mark per image\n",
	curve.Sensitivity(0.25), curve.Sensitivity(1))
fmt.Printf("weighted AFROC area %.4f\n", curve.WeightedAFROC)
fmt.Printf("AUC per image %.4f\n", roc(marks.Scores("image")).AUC)
fmt.Println(review(marks, Review{At: 1}).Missed.Len(), "missed at 1 false mark per image")

// %% Diagnosis. So few masses show the steps, but give a very wide confidence interval.
lesions := measure(films)
save("lesions.csv", lesions)
fmt.Println("benign and malignant masses", lesions.Counts())
fmt.Printf("AUC of spiculation %.4f\n", roc(lesions.Scores("spiculation")).AUC)
trainer := func(d *Dataset) Classifier { return trainLDA(d) }
validated := roc(crossValidate(lesions.Select("spiculation", "circularity"), trainer, CV{Folds: 3}))
fmt.Printf("cross-validated AUC %.4f (%.4f to %.4f)\n", validated.AUC, validated.Low, validated.High)
