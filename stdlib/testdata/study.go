// %%
square := func(t Trial) Row { return Row{"y": t.Int("n") * t.Int("n"), "odd": t.Repeat%2 == 1} }
results := sweep(Grid{"n": {1, 2, 3}, "kind": {"a", "b"}}, 2, square)
fmt.Println(results.Len(), results.Names())
fmt.Println(results.GroupBy("n").Mean("y").Column("y"), results.Where("kind", "b").Mean("odd"))
// out: 12 [kind n repeat seed odd y]
// out: [1 4 9] 0.5

// %%
sizes := []int{10, 20}
fmt.Println(sweep(Grid{"n": {sizes}, "a": {linspace(0, 1, 3)}}, 1, square).Column("a"))
// out: [0 0 0.5 0.5 1 1]

// %%
fmt.Println(tabulate(Row{"method": "LDA", "auc": 0.81}, Row{"method": "BANN", "auc": 0.88, "converged": true}).Names())
// out: [method auc converged]

// %% The order of the columns depends on the rows alone.
rows := []Row{{"method": "LDA", "auc": 0.81}}
rows[0]["b"], rows[0]["a"] = 1, 2

// %%
unrelated := map[string]int{"auc": 1, "method": 2}
other := Row{"b": 1, "auc": 1, "method": 2}
fmt.Println(tabulate(rows...).Names(), tabulate(other).Names())
// out: [method auc a b] [b auc method]

// %%
curves := sweep(Grid{}, 3, func(t Trial) Row {
	return Row{"curve": roc(simulate(Binormal{D: 1, A: 1, B: 1}, 40, t.Seed).Scores("x1"))}
})
fmt.Println(len(curves.Curves("curve")), curves.Curves("curve")[1].AUC == curves.Column("curve")[1])
// out: 3 true

// %%
sweep(Grid{"n": {1, 2}}, 1, func(t Trial) Row { return Row{"y": []int{5}[t.Int("n")]} })
// error: n = 1, repeat 0, seed \d+ failed: .*index out of range

// %%
sweep(Grid{"hidden": {1}}, 1, func(t Trial) Row { return Row{"y": t.Int("hiden")} })
// error: did you mean "hidden"

// %%
total := 0

// %%
sweep(Grid{}, 2, func(t Trial) Row { total++; return nil })
// error: total

// %%
// A trial prints only when it is computed.
scale := 1
noisy := func(t Trial) Row { fmt.Println("computed"); return Row{"y": scale} }
sweep(Grid{}, 1, noisy, Study{Journal: "trials"})
sweep(Grid{}, 1, noisy, Study{Journal: "trials"})
scale = 2
sweep(Grid{}, 1, noisy, Study{Journal: "trials"})
fmt.Println(loadJournal("trials").Column("y"))
// out: computed
// out: computed
// out: [1 2]

// %%
os.WriteFile("input.txt", []byte("one"), 0o600)
reading := func(t Trial) Row { content, _ := os.ReadFile("input.txt"); return Row{"text": string(content)} }
fmt.Println(sweep(Grid{}, 1, reading, Study{Journal: "trials"}).Text("text"))
os.WriteFile("input.txt", []byte("two"), 0o600)
fmt.Println(sweep(Grid{}, 1, reading, Study{Journal: "trials"}).Text("text"))
// out: [one]
// out: [two]

// %%
requests := make(chan int)
sweep(Grid{}, 1, func(t Trial) Row { return Row{"waiting": len(requests)} }, Study{Journal: "trials"})
// error: cannot be recorded.*requests

// %%
nested := sweep(Grid{"n": {2, 3}}, 1, func(outer Trial) Row {
	return Row{"rows": sweep(Grid{}, outer.Int("n"), func(Trial) Row { return nil }).Len()}
}, Study{Journal: "nested"})
fmt.Println(nested.Column("rows"), loadJournal("nested").Len())
// out: [2 3] 2

// %%
type Size int
fmt.Println(sweep(Grid{"n": {Size(1), []Size{2, 3}}}, 1, func(t Trial) Row { return Row{"y": Size(t.Int("n"))} }).Column("y"))
// out: [1 2 3]

// %%
type Options struct{ Hidden int }
sweep(Grid{"options": {Options{2}}}, 1, square)
// error: parameter "options": it holds \{2\}, but takes numbers

// %%
sweep(Grid{"a": {linspace(0, 1, 10000)}, "b": {linspace(0, 1, 10000)}}, 1, square)
// error: 100000000 trials, and the limit is 20000000

// %%
import "path/filepath"

counting := func(t Trial) Row { found, _ := filepath.Glob("*.dat"); return Row{"files": len(found)} }
fmt.Println(sweep(Grid{}, 1, counting, Study{Journal: "trials"}).Column("files"))
os.WriteFile("new.dat", nil, 0o600)
fmt.Println(sweep(Grid{}, 1, counting, Study{Journal: "trials"}).Column("files"))
// out: [0]
// out: [1]
