// %%
train, test := simulate(XOR{}, 200, 1), simulate(XOR{}, 2000, 2)
front := npga(train, Network{Hidden: 2}, NPGA{Population: 600, Generations: 40})
fmt.Println(front.Area > 0.85, front.Test(test).Area > 0.75, len(front.History), len(front.Points) == len(front.Members))
// out: true true 40 true

// %% A member is a Classifier, and gives its own point.
var member Classifier = front.At(0.9)
s, found := member.Score(train), 0.0
for i, value := range s.Value {
	if value >= 0.5 && s.Truth[i] == 1 {
		found++
	}
}
fmt.Println(found/100 == front.At(0.9).Point.Sensitivity, found >= 90)
// out: true true

// %%
fmt.Println(math.Abs(front.Binormal().AUC-front.Area) < 0.03, math.Abs(front.Test(test).Binormal().AUC-front.Test(test).Area) < 0.03)
// out: true true

// %%
steps := dataset([][]float64{{1, 9}, {2, 1}, {6, 8}, {7, 2}, {8, 3}}, []int{0, 0, 0, 1, 1})
rules := npga(steps, Rules{})
save("front.json", rules)
save("member.json", rules.At(1))
fmt.Println(loadFront("front.json").Area, loadMember("member.json"))
// out: 1 abnormal if x1 ≥ 6.5

// %%
above := func(w, x []float64) bool { return x[0] > w[0] }
custom := npga(steps, Custom{Low: []float64{0}, High: []float64{10}, Call: above})
fmt.Println(custom.Area, math.Floor(custom.At(1).Parameters[0]))
// out: 1 6

// %%
npga(steps, Custom{Low: []float64{0}, High: []float64{10}, Call: func(w, x []float64) bool { return x[0] > w[1] }})
// error: index out of range

// %%
calls := 0
npga(steps, Custom{Low: []float64{0}, High: []float64{10}, Call: func(w, x []float64) bool { calls++; return true }})
// error: calls

// %%
npga(train, Linear{}, NPGA{Crossover: 30})
// error: npga: Crossover is 30

// %% Every result has a plot.
three := npga(simulate(Gaussians{Mean: []float64{0, -2, 2}}, 30, 1), Linear{})
save("all.svg", panels(front, front.Test(test), front.At(0.5), front.History, linearRegion(train), restartANN(train, 4), three))
save("points.txt", front.Points)
