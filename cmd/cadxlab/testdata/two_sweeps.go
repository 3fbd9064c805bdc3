// %% tags=["parameters"]
reps := 6
pause := 0 // milliseconds a trial
limit := 1000 // a trial with more rows fails

// %%
import "runtime"

fmt.Println("workers:", runtime.GOMAXPROCS(0))
model := Binormal{D: 2, A: 0.7, B: 0.5}
first := sweep(Grid{"n": {20, 60}, "hidden": {1, 3}}, reps, func(t Trial) Row {
	time.Sleep(time.Duration(pause) * time.Millisecond)
	if t.Int("n") > limit {
		panic("too many rows")
	}
	net := trainBANN(simulate(model, t.Int("n"), t.Seed), BANN{Hidden: t.Int("hidden"), Method: "evidence", Seed: t.Seed})
	s := net.Score(simulate(model, 50, t.SeedFor("test")))
	return Row{"curve": roc(s), "first": s.Value[0]}
}, Study{Common: []string{"hidden"}})
save("first.json", first)
save("means.csv", first.GroupBy("n").Mean())
marks, _ := os.OpenFile("runs.txt", os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o600)
marks.WriteString("x")
marks.Close()

// %%
second := sweep(Grid{"n": {20, 60}}, reps, func(t Trial) Row {
	time.Sleep(time.Duration(pause) * time.Millisecond)
	means, _ := os.ReadFile("means.csv")
	curve := first.Where("n", t.Int("n")).Curves("curve")[t.Repeat]
	return Row{"se": curve.SE, "bytes": len(means)}
})
save("second.csv", second)
fmt.Println("trials:", first.Len()+second.Len())
