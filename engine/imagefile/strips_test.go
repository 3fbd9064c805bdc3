package imagefile

import (
	"bytes"
	"context"
	"encoding/binary"
	"errors"
	"io"
	"testing"
)

// TestImagesFromOtherPrograms checks the pixels; this checks which reader gave them.
func TestGreyStripsStream(t *testing.T) {
	files := fixtures(t)
	for name, streams := range map[string]bool{
		"big-16.tif": true, "lzw-16.tif": true, "lzw-8.tif": true,
		"white-16.tif": true, "white-8.tif": true, "zip-16.tif": true,
		"tiled-16.tif": false, "packbits-8.tif": false,
	} {
		var order binary.ByteOrder = binary.LittleEndian
		if files[name][0] == 'M' {
			order = binary.BigEndian
		}
		file := io.NewSectionReader(bytes.NewReader(files[name]), 0, int64(len(files[name])))
		if _, got := openStrips(file, order, Header{Width: fixtureWidth, Height: fixtureHeight}); got != streams {
			t.Errorf("%s streams: %v", name, got)
		}
	}
}

func TestAnInterruptStopsALibrarysDecoder(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	interrupt := func(Header) error { cancel(); return nil }
	err := Scan(ctx, "testdata/grey-16.png", interrupt, func([]float32) { t.Error("the image was decoded") })
	if !errors.Is(err, context.Canceled) {
		t.Errorf("the error is %v", err)
	}
}
