// %%
write := func(path string, header string, sites ...string) {
	text := header + "\n"
	for i := range 60 {
		text += fmt.Sprintf("%.2f,%s,%d,%s,%d\n", math.Sin(float64(i))+float64(i%2), sites[(i/2+i%2*(i%5))%len(sites)], 2+i%3, []string{"", "", "see report", "recall"}[i%4], i%2)
	}
	os.WriteFile(path, []byte(text), 0o644)
}
write("train.csv", "size,site,BI-RADS,Notes,truth", "East", "North", "South")
write("new.csv", "size,site,BI-RADS,Notes,truth", "East", "West")
write("respelt.csv", "Size,SITE,bi_rads,Notes,truth", "east", "north.", "SOUTH")
train := load("train.csv", Table{Categories: []string{"birads"}})
fmt.Println(train.Names(), train.Scores("birads").Value[:3])
// out: [size site=North site=South BI-RADS=3 BI-RADS=4] [2 3 4]

// %%
fmt.Println(train.Select("Site", "size").Names())
// out: [site=North site=South size]

// %%
train.Select("notes")
// error: column "Notes" is readable but not a feature

// %%
save("net.json", trainBANN(train))
net := loadBANN("net.json")

// %%
// A value that training never saw is scored in any file.
fmt.Println(net.Score(load("new.csv")).Len())
// out: 60

// %%
// Other spellings, and a category that the second table read as numbers.
fmt.Println(mse(scores(net.Score(load("respelt.csv")).Value, train.Truth()), scores(net.Score(train).Value, train.Truth())))
// out: 0

// %%
// A table without some values has no indicators for them.
pick := selectFeatures(train.Select("site=North", "site=South"), Selection{Method: "single", Count: 2, SkipEstimate: true})
fmt.Println(len(pick.Score(load("new.csv").Except("site", "West")).Value) > 0)
// out: true

// %%
// In the training file, an unseen value reads as the mean of the seen ones, whichever it is.
for _, site := range []string{"East", "South"} {
	seen := train.Select("site=North", "site=South").Except("site", site)
	model := trainLogistic(seen)
	average := 0.0
	for _, row := range model.LogLR(seen) {
		average += row[1] / float64(seen.Len())
	}
	fmt.Println(math.Abs(model.LogLR(train.Where("site", site))[0][1]-average) < 1e-9)
}
fmt.Println(len(crossValidate(train, func(d *Dataset) Classifier { return trainLDA(d) }, CV{By: "site"}).Value))
// out: true
// out: true
// out: 60

// %%
os.WriteFile("sparse.csv", []byte("size,grade,truth\n1.5,,0\n2.5,,1\n3.5,2,1\n"), 0o644)
load("sparse.csv")
// error: or Ignore "grade", which is mostly empty

// %%
os.WriteFile("first.csv", []byte("x,truth\n1.5,benign\n2.5,benign\n2.2,malignant\n3.5,malignant\n"), 0o644)
os.WriteFile("second.csv", []byte("x,truth\n1.5,Benign\n3.5,Malignant\n"), 0o644)
first, turned := load("first.csv"), load("second.csv", Table{Positive: "Benign"})
front := npga(first, Linear{}, NPGA{Population: 20, Generations: 2})

// %%
trainLDA(first).Score(turned)
// error: load both tables with the same Positive

// %%
front.At(0.9).Score(turned)
// error: load both tables with the same Positive

// %%
front.Score(turned)
// error: load both tables with the same Positive

// %%
rated := load("sparse.csv", Table{Keep: []string{"grade"}})
fmt.Println(rated.Except("grade", "").Scores("grade").Value)
// out: [2]

// %%
rated.Scores("grade")
// error: column "grade" has missing values.*Except\("grade", ""\)
