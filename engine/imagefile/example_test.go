package imagefile_test

import (
	"context"
	"fmt"
	"log"

	"github.com/cadxlab/cadxlab/engine/imagefile"
)

func Example() {
	header, pixels, err := imagefile.Decode[float32](context.Background(), "testdata/implicit-12.dcm", nil)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(header.Format, "with values from", header.Low, "to", header.High)
	fmt.Println(len(pixels) == header.Width*header.Height)
	// Output:
	// DICOM with values from 0 to 4095
	// true
}
