// Package phantom makes synthetic mammograms whose masses are known exactly. They serve examples and
// tests, and say little about a detector's accuracy on patients.
//
// [New] plans each image: a breast (breast.go) and its masses (mass.go). Pixels are drawn only when
// they are read, from the seed and the image's number, so they are the same each time.
//
// The texture follows a published power law. The other constants are not measurements of patients:
// they were chosen so that the images look like digitised oblique films.
package phantom
