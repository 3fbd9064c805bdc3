package numbering_test

import (
	"context"
	"fmt"

	"github.com/cadxlab/cadxlab/dsl"
	"github.com/cadxlab/cadxlab/dsl/numbering"
)

func show(ctx context.Context, series, text string) {
	display := numbering.Next(ctx, series, text, func(number int) dsl.Display {
		return dsl.Display{Text: fmt.Sprintf("%s %d. %s", series, number, text)}
	})
	fmt.Println(display.Text)
}

func Example() {
	var register numbering.Register
	ctx := context.Background()
	printUpdates := func() {
		for _, update := range register.Renumbered() {
			fmt.Println("now", update.Text)
		}
	}
	show(register.Begin(ctx, "a"), "Figure", "ROC")
	show(register.Begin(ctx, "b"), "Table", "Patients")
	show(register.Begin(ctx, "c"), "Figure", "Calibration")

	// The first cell runs again with another text, and then with a second figure.
	show(register.Begin(ctx, "a"), "Figure", "ROC curves")
	printUpdates()
	again := register.Begin(ctx, "a")
	show(again, "Figure", "ROC curves")
	show(again, "Figure", "Scores")
	printUpdates()

	// The first cell is deleted.
	register.Begin(ctx, "d", "a")
	printUpdates()
	// Output:
	// Figure 1. ROC
	// Table 1. Patients
	// Figure 2. Calibration
	// Figure 1. ROC curves
	// Figure 1. ROC curves
	// Figure 2. Scores
	// now Figure 3. Calibration
	// now Figure 1. Calibration
}

func ExampleRegister_Begin_withoutIDs() {
	var register numbering.Register
	for _, text := range []string{"ROC", "Calibration", "ROC"} {
		show(register.Begin(context.Background(), ""), "Figure", text)
	}
	loop := register.Begin(context.Background(), "")
	show(loop, "Figure", "A fold")
	show(loop, "Figure", "A fold")
	// Output:
	// Figure 1. ROC
	// Figure 2. Calibration
	// Figure 1. ROC
	// Figure 3. A fold
	// Figure 4. A fold
}
