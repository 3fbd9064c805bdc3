// Package engine is the root of cadxlab's science, which is an ordinary Go
// library with one package a subject. Package data has what they all share.
package engine
