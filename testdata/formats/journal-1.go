// This script wrote journal-1 and journal-1.csv, in format version 1:
//
//	cadxlab run journal-1.go --journal journal-1
//
// Keep them as they are. A new version of the format gets a folder of its own.

// %%
results := sweep(Grid{"n": {20, 30}, "kind": {"a", "σ"}, "flag": {true}}, 2, func(t Trial) Row {
	script, _ := os.ReadFile("journal-1.go")
	c := roc(simulate(Binormal{D: 1, A: 1, B: 1}, t.Int("n"), t.Seed).Scores("x1"))
	return Row{"curve": c, "partial": c.Partial(0, 0.5), "low": c.Low, "read": len(script) > 0, "word": fmt.Sprint("w", t.SeedFor("word"))}
}, Study{Seed: 3, Common: []string{"kind"}})
save("journal-1.csv", results)
