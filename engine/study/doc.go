// Package study runs parameter studies: a trial at each point of a grid, repeated many times.
//
// [Run] takes a [Plan] and returns a table with one row per trial. A [Grid] lists the values of
// each parameter, and the trial function reads them from its [Trial].
//
// # Seeds
//
// A trial's seed depends only on the study's seed, the trial's parameter values and its repeat.
// So the results are the same on any number of workers, and adding values or repeats changes no
// earlier trial. Parameters that are named in Common are left out of the seed. Their values then
// share the same random numbers, which makes comparisons between them paired.
//
// # Journals
//
// With a Journal folder, each finished trial is appended to a file, and a later run computes only
// the trials that are missing. Trials are stored under a key, which is a hash of everything that
// they depend on: the executable, the seed and whatever the plan names in Reaches. The files that
// trials read are recorded by their hashes too. A result is reused only if all of those are the same.
//
// [Load] reads a journal back as a table. Several processes can fill one journal, each as a [Task].
package study
