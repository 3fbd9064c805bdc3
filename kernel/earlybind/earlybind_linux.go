package earlybind

import (
	"strconv"
	"strings"
	"syscall"
)

func init() {
	if args := strings.Split(read("/proc/self/cmdline"), "\x00"); len(args) > 2 && args[1] == "kernel" {
		bound = bindAll(read(args[2]))
	}
}

func bindAll(connection string) map[int]uintptr {
	if field(connection, "transport") != `"tcp"` || field(connection, "ip") != `"127.0.0.1"` {
		return nil
	}
	sockets := map[int]uintptr{}
	// These are in the order in which a client connects.
	for _, name := range []string{"iopub_port", "shell_port", "stdin_port", "control_port", "hb_port"} {
		if port, err := strconv.Atoi(field(connection, name)); err == nil && port > 0 {
			if fd, ok := listen(port); ok {
				sockets[port] = uintptr(fd)
			}
		}
	}
	return sockets
}

// field returns a value of indented JSON, as it is written.
func field(text, name string) string {
	_, rest, _ := strings.Cut(text, `"`+name+`": `)
	line, _, _ := strings.Cut(rest, "\n")
	return strings.TrimSuffix(line, ",")
}

func listen(port int) (fd int, ok bool) {
	fd, err := syscall.Socket(syscall.AF_INET, syscall.SOCK_STREAM|syscall.SOCK_CLOEXEC, 0)
	if err != nil {
		return 0, false
	}
	ok = syscall.SetsockoptInt(fd, syscall.SOL_SOCKET, syscall.SO_REUSEADDR, 1) == nil &&
		syscall.Bind(fd, &syscall.SockaddrInet4{Port: port, Addr: [4]byte{127, 0, 0, 1}}) == nil &&
		syscall.Listen(fd, syscall.SOMAXCONN) == nil
	if !ok {
		_ = syscall.Close(fd) // the kernel will try this port again, and report why it fails
	}
	return fd, ok
}

// read returns the start of a regular file, or "". It leaves a pipe for the kernel to read.
func read(path string) string {
	var info syscall.Stat_t
	if syscall.Stat(path, &info) != nil || info.Mode&syscall.S_IFMT != syscall.S_IFREG {
		return ""
	}
	fd, err := syscall.Open(path, syscall.O_RDONLY|syscall.O_CLOEXEC, 0)
	if err != nil {
		return ""
	}
	defer syscall.Close(fd) //nolint:errcheck // it was only read
	var buffer [2048]byte
	n, _ := syscall.Read(fd, buffer[:])
	return string(buffer[:max(n, 0)])
}
