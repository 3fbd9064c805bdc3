// Package earlybind opens a kernel's ports before the rest of the program is
// initialised. Only the command imports it.
//
// A Jupyter client connects about 2 ms after it starts a kernel. If a port is
// closed, ZeroMQ tries again only after 100 to 200 ms, and the other packages'
// initialisers take about 4 ms. Go initialises a package as soon as its imports
// are ready, so this one imports next to nothing.
//
// It acts only for "cadxlab kernel FILE" on Linux, with a file as jupyter_client
// writes it for loopback. In every other case the kernel binds its ports itself.
package earlybind

var bound map[int]uintptr

// Sockets returns the descriptors that are listening on 127.0.0.1, by port.
func Sockets() map[int]uintptr { return bound }
