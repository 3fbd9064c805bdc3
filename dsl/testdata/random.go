// The global generator repeats from run to run. The values are compiled Go's, from rand.NewSource.

// %%
fmt.Println(rand.Intn(100), rand.Intn(100), rand.Intn(100))
// out: 81 87 47
// %%
rand.Seed(42)
draw := rand.Intn
fmt.Println(draw(100), rand.Intn(100))
// out: 5 87
// %%
import ("gonum.org/v1/gonum/stat/distuv"; v2 "math/rand/v2")
draws := func() string {
	var rander distuv.Rander = &distuv.Beta{Alpha: 2, Beta: 3}
	bytes := make([]byte, 3)
	rand.Read(bytes)
	return fmt.Sprint(v2.Float64(), v2.N(1000), distuv.UnitNormal.Rand(), rander.Rand(), bytes, rand.Perm(5),
		distuv.NewCategorical(linspace(1, 2, 1000), nil).Rand(), distuv.NewTriangle(0, 2, 1, nil).Rand())
}
rand.Seed(7)
one, two := draws(), draws()
rand.Seed(7)
fmt.Println(one == draws(), two == draws(), one == two)
// out: true true false
// %% In parallel, the order of the draws would be chance.
sweep(Grid{}, 2, func(t Trial) Row { rand.Seed(int64(t.Seed)); return nil })
// error: cannot use the global random generator.*rand.New\(rand.NewSource\(int64\(t.Seed\)\)\)
// %%
sweep(Grid{}, 2, func(t Trial) Row { return Row{"x": v2.N(10)} })
// error: global random generator
// %%
sweep(Grid{}, 2, func(t Trial) Row { return Row{"x": distuv.Gamma{Alpha: 1, Beta: 1}.Rand()} })
// error: global random generator
// %%
crossValidate(example("wdbc"), func(d *Dataset) Classifier { draw(2); return trainLDA(d) })
// error: global random generator
// %% The advice works.
trial := func(t Trial) Row {
	rng := rand.New(rand.NewSource(int64(t.Seed)))
	other := v2.New(v2.NewPCG(uint64(t.Seed), 0))
	return Row{"x": rng.Float64() + other.Float64() + distuv.Normal{Sigma: 1, Src: rng}.Rand()}
}
fmt.Println(slices.Equal(sweep(Grid{}, 20, trial).Column("x"), sweep(Grid{}, 20, trial).Column("x")), draw(1))
// out: true 0
// %%
%reset
rand.Intn(100)
// out: 81
