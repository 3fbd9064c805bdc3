// The first release wrote the other files of this folder: cadxlab run write.go > scores.txt
// They are never written again. ../open.go must get the same scores from them.

// %%
model := Binormal{D: 2, A: 1, B: 0.5}
train := simulate(model, 60, 1)
probe := dataset([][]float64{{0, 0}, {1, -1}, {2, 1.5}}, []int{0, 0, 1})

sampled := trainBANN(train, BANN{Hidden: 2})
save("sampled.json", sampled)
fmt.Printf("sampled.json %.4f\n", sampled.Score(probe).Value)

evidence := trainBANN(train, BANN{Hidden: 2, Method: "evidence"})
save("evidence.json", evidence)
fmt.Printf("evidence.json %.4f\n", evidence.Score(probe).Value)

front := npga(train, Network{Hidden: 2}, NPGA{Population: 50, Generations: 10})
save("front.json", front)
fmt.Printf("front.json %.4f\n", front.Score(probe).Value)

member := npga(train, Rules{}).At(0.8)
save("member.json", member)
fmt.Printf("member.json %.4f\n", member.Score(probe).Value)
