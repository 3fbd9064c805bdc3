// Package imagefile decodes grey-scale images: PGM, PNG, TIFF, JPEG, JPEG-LS, JPEG 2000 and DICOM.
// A file's content decides its format, never its name.
//
// [ReadHeader] reads what a file says of its image. [Decode] gives the pixels in one slice, and [Scan]
// gives them a row at a time. Values are in the file's units, and a higher value is denser tissue.
//
// Each format has a function that checks the header and returns an encoded image, whose rows function
// emits samples of 16 bits. Go's libraries decode the rarer kinds of PNG and TIFF, and lossy JPEG.
// The rest is decoded here. For DICOM, dicomwalk.go finds the elements, dicomvalues.go reads them, and
// dicommeaning.go and identity.go say what they mean for a mammogram.
//
// A size that a header claims is checked against [MaxPixels] and [MaxSide] before pixels are allocated.
package imagefile
