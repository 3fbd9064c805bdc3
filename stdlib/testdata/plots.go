// %% The values are numpy's: mean, std(ddof=1), quantile and linspace.
v := []float64{3, 1, 4, 1, 5, 9, 2, 6}
fmt.Printf("%.12g %.12g %.12g %.12g\n", mean(v), sd(v), quantile(v, 0.3), quantile(v, 1))
fmt.Println(v[:3], mean([]int{1, 2}), mean([]bool{true, false, false, false}))
fmt.Println(linspace(0, 1, 5), linspace(3, -3, 4), linspace(2, 9, 1), len(linspace(0, 1, 0)))
// out: 3.875 2.74837614394 2.1 9
// out: [3 1 4] 1.5 0.25
// out: [0 0.25 0.5 0.75 1] [3 1 -1 -3] [2] 0

// %% A large offset costs no digits.
sd([]float64{1e12 + 1, 1e12 + 2, 1e12 + 3})
// out: 1

// %%
type Sample []float64
mean(Sample{1, 2})
// out: 1.5

// %%
mean([]float64{}) // error: mean: there are no values

// %%
mean([]float64{1, math.NaN()}) // error: index 1 is NaN

// %%
sd([]int{1}) // error: at least 2 values

// %%
quantile(v, 50) // error: between 0 and 1

// %%
mean([]string{"1"}) // error: does not hold numbers

// %%
linspace(0, 1, 1<<50) // error: out of memory

// %% The counts are numpy.histogram's.
histogram(v, Histogram{Bins: 4})
// out: Plot (Count against x)
// out:   histogram of 4 bins [3 2 2 1]

// %%
histogram(scores([]float64{0, 1, 1, 4}, []int{0, 0, 1, 1}), Histogram{Bins: 2, Density: true})
// out: Plot (Density against Score)
// out:   0: histogram of 2 bins [0.5 0]
// out:   1: histogram of 2 bins [0.25 0.25]

// %%
x := linspace(0, 1, 8)
a, b := line(x, v).Named("Model"), scatter(x, v, Series{Label: "Seen"})
show(plot(a, b, hline(2)).With(Figure{Title: "Fit"}), 42)
panels([]*Chart{a, b}, plot(v))
// out: Plot: Fit
// out:   Model: line of 8 points
// out:   Seen: 8 points
// out:   guide at y = 2
// out: 42
// out: Figure of 3 panels
// out: Plot A
// out:   Model: line of 8 points
// out: Plot B
// out:   Seen: 8 points
// out: Plot C
// out:   line of 8 points

// %% A chart keeps the values that it was given.
heights := []float64{1, 2}
chart := bars([]string{"a", "b"}, heights)
heights[0] = 7
chart
// out: Plot
// out:   2 bars [1 2]
// out:   for a, b

// %%
line(x, v[:2]) // error: line: x has 8 values but y has 2

// %%
plot("curve") // error: plot: a value of type string has no plot

// %%
var none *Chart
plot(none) // error: nil has no plot

// %%
heatmap(x, x, [][]float64{v}) // error: needs 8 rows

// %%
import "gonum.org/v1/plot"
import "gonum.org/v1/plot/plotter"

p := plot.New()
p.Title.Text = "σ ≥ 0.9"
p.Add(plotter.NewFunction(math.Sqrt))
for _, name := range []string{"a.svg", "a.PNG", "a.pdf"} {
	save(name, panels(p, a))
	content, _ := os.ReadFile(name)
	fmt.Printf("%q\n", content[:4])
}
p
// out: "<svg"
// out: "\x89PNG"
// out: "%PDF"
// out: Plot: σ ≥ 0.9

// %%
save("a.jpg", a) // error: end the name in .svg, .png or .pdf

// %%
save("absent/a.svg", a) // error: there is no folder absent

// %%
save("a.json", 3) // error: has no file format

// %% A save that fails leaves the old file.
save("a.pdf", a.Named("乳房")) // error: font has no '乳'

// %%
kept, _ := os.ReadFile("a.pdf")
fmt.Println(strings.HasSuffix(string(kept), "%%EOF\n"))
// out: true

// %% One's own file can be saved and read again and again.
for i := range 3 {
	save("own.csv", []int{i})
	content, _ := os.ReadFile("own.csv")
	fmt.Println(strings.Fields(string(content))[1])
}
// out: 0
// out: 1
// out: 2

// %%
os.WriteFile("input.csv", []byte("precious"), 0o666)
os.Mkdir("folder", 0o777)
os.ReadFile("input.csv")
save("folder/../input.csv", v) // error: was read as input

// %% So is one's own file, once something else has changed it.
os.WriteFile("own.csv", []byte("edited by hand"), 0o666)
save("own.csv", v) // error: was read as input

// %%
before, _ := os.ReadFile("input.csv")
save("input.csv", []int{5}, Save{ReplaceInput: true})
after, _ := os.ReadFile("input.csv")
fmt.Println(string(before), strings.Fields(string(after))[1])
// out: precious 5

// %%
claims(
	Claim{What: "a", Paper: 0.4, Computed: 0.3, Within: 0.1},
	Claim{What: "b", Paper: 0.4, Computed: 0.29, Within: 0.1},
	Claim{What: "c", Paper: 0.1, Computed: 0.03, Bound: "at most"},
	Claim{What: "d", Paper: 62, Computed: 50.0, Bound: "at least", Within: 5},
	Claim{What: "e", Paper: 1, Computed: math.NaN(), Bound: "at most"},
	Claim{What: "f", Paper: "rises", Computed: 2, Agrees: true},
	Claim{What: "g", Paper: "rises", Computed: "rises", Agrees: false},
	Claim{What: "h", Paper: 0.9, Untested: true},
).Text("agrees")
// out: [yes no yes no no yes no not tested]

// %%
claims(Claim{What: "a", Paper: "high", Computed: 1, Within: 1}) // error: compare two numbers
