package bann

import (
	"encoding/base64"
	"encoding/binary"
	"encoding/json"
	"math"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/cadxlab/cadxlab/engine/data"
)

func TestSavedNetworksComeBackIdentical(t *testing.T) {
	d := altered(sample(t, threeClasses(0.25), 200, 1), func(x []float64) []float64 {
		return []float64{x[0], math.Exp(x[0]), math.Exp(5 * x[0])}
	})
	for _, options := range []Options{{}, {Method: Evidence}, {Outputs: Independent}} {
		n, path := must(Train(t.Context(), d, options)), filepath.Join(t.TempDir(), "net.json")
		if err := Save(path, n); err != nil {
			t.Fatal(err)
		}
		var holder struct{ Net *Network }
		if err := json.Unmarshal(must(json.Marshal(struct{ Net *Network }{n})), &holder); err != nil {
			t.Fatal(err)
		}
		loaded := must(Load(t.Context(), path))
		n.labels.Seen = loaded.labels.Seen // which a file holds as digests
		if !reflect.DeepEqual(loaded, n) || !reflect.DeepEqual(holder.Net, n) {
			t.Errorf("%+v: the network changed", options)
		}
	}
}

// The expected score is worked out here from the format's description in the manual.
func TestVersion1StillLoads(t *testing.T) {
	const path, x = "../../testdata/formats/network-v1.json", 2.5
	var file struct{ Draws []string }
	if err := json.Unmarshal(must(os.ReadFile(path)), &file); err != nil {
		t.Fatal(err)
	}
	z := (x - 1) / 2.0
	u, want := (math.Asinh((z+0.5)/0.25)-1)/0.8, 0.0
	for _, text := range file.Draws {
		w := make([]float32, 10)
		must(binary.Decode(must(base64.StdEncoding.DecodeString(text)), binary.LittleEndian, w))
		unit := func(h int) float64 { return float64(w[h]) + float64(w[2+h])*u }
		logit := 0.0
		for i, line := range []float64{
			1, u, (u*u - 1 - 0.1*u) / 1.5, min(z, 0.7), math.Tanh(unit(0)), math.Hypot(1, unit(1)) - 1,
		} {
			logit += float64(w[4+i]) * line
		}
		want += 0.5 / (1 + math.Exp(-logit))
	}
	d := must(data.New(data.Parts{Names: []string{"size"}, Features: [][]float64{{x}}, Truth: []int{0}}))
	got := must(must(Load(t.Context(), path)).Score(t.Context(), d))
	if math.Abs(got.Value[0]-want) > 1e-6 || !slices.Equal(got.Prior, []float64{0.75, 0.25}) {
		t.Errorf("got %+v, want the score %v", got, want)
	}
}

func TestDamagedFilesAreRefused(t *testing.T) {
	good := string(must(os.ReadFile("../../testdata/formats/network-v1.json")))
	swap := func(old, with string) string { return strings.Replace(good, old, with, 1) }
	for _, c := range [][2]string{
		{"cut short", good[:len(good)/2]},
		{"not a saved network", "[1, 2]"},
		{"not a saved network", swap("cadxlab-bann", "cadxlab-detector")},
		{"upgrade", strings.Replace(swap(`"version": 1`, `"version": 2`), `"tanh": 1`, `"tanh": []`, 1)},
		{"shape", swap(`"direct": 4`, `"direct": 3`)},
		{"weights need", swap(`"tanh": 1`, `"tanh": 2`)},
		{"differ in length", swap(`"mean": [1]`, `"mean": []`)},
		{"spread", swap(`"sd": 0.8`, `"sd": 0`)},
		{"shares", swap("0.75", "7.5")},
	} {
		if err := new(Network).UnmarshalJSON([]byte(c[1])); err == nil || !strings.Contains(err.Error(), c[0]) {
			t.Errorf("got %v, want %q", err, c[0])
		}
	}
}
