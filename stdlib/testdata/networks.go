// %%
// The spellings of the language's description, end to end.
model := Binormal{D: 2, A: 1, B: 0.5}
train, test := simulate(model, 400, 1), simulate(model, 1000, 2)
net := trainBANN(train)
s := net.Score(test)
fmt.Println(mse(s, ideal(model).Score(test)) < 0.01, len(net.Posterior(test)[0]), net.LogLR(test)[0][0])
fmt.Printf("%.4f %.4f\n", ideal(Binormal{A: 1}).ROC().AUC, model.SNR())
// out: true 2 0
// out: 0.7602 1.7889

// %%
save("net.json", net)
fmt.Println(mse(s, loadBANN("net.json").Score(test)))
// out: 0

// %%
// Every result shows, and every plot draws.
line1, three := simulate(Binormal{A: 1}, 60, 1), simulate(Gaussians{Mean: []float64{0, -1, 1.5}}, 90, 1)
evidence := trainBANN(simulate(Binormal{D: 3, A: 1}, 60, 1), BANN{Method: "evidence"})
for _, result := range []any{net, evidence, trainLDA(three), trainLogistic(train), trainANN(train, ANN{Hidden: 2}), ideal(model), calibration(s), net.Interval(test)} {
	save("result.txt", result)
}
for _, chart := range []*Chart{
	plot(net, ideal(model)), plot(evidence), plot(trainBANN(line1), ideal(Binormal{A: 1})), plot(calibration(s), calibration(s.Rescale(0.3))),
	mapping(three, trainLDA(three), ideal(Gaussians{Mean: []float64{0, -1, 1.5}})), surface(train, net, trainLDA(train)),
} {
	save("chart.svg", chart)
}

// %%
trainBANN(dataset([][]float64{{1}, {2}}, []int{1, 1}))
// error: trainBANN: .*only one class

// %%
trainBANN(train, BANN{Method: "evidnce"})
// error: did you mean "evidence"

// %%
net.Score(line1)
// error: lacks features .*"x2"

// %%
loadBANN("absent.json")
// error: loadBANN: .*absent.json

// %%
mapping(train, net)
// error: the data has 2 features

// %%
simulate(model, 1000000000000, 1)
// error: too many

// %%
fmt.Println(net.Rows, train.Len())
// out: 400 400
