package kernel

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"net"
	"os"
	"strconv"
)

// A Connection is the file in which Jupyter tells a kernel where to listen.
type Connection struct {
	Transport string `json:"transport"` // "tcp" or "ipc"
	IP        string `json:"ip"`        // for ipc, the start of the sockets' paths
	Shell     int    `json:"shell_port"`
	Control   int    `json:"control_port"`
	IOPub     int    `json:"iopub_port"`
	Stdin     int    `json:"stdin_port"`
	Heartbeat int    `json:"hb_port"`
	Scheme    string `json:"signature_scheme"`
	Key       string `json:"key"` // empty turns signatures off

	Bound map[int]uintptr `json:"-"` // descriptors that already listen on 127.0.0.1, by port
}

// ReadConnection reads a connection file.
func ReadConnection(path string) (Connection, error) {
	content, err := os.ReadFile(path)
	if err != nil {
		return Connection{}, err
	}
	var file struct {
		Connection
		Key      *string `json:"key"`
		CurveKey string  `json:"curve_secretkey"`
	}
	switch err := json.Unmarshal(content, &file); {
	case err != nil:
		return Connection{}, fmt.Errorf("%s is not a Jupyter connection file: %w", path, err)
	case file.Key == nil:
		return Connection{}, fmt.Errorf("%s is not a Jupyter connection file: it has no key", path)
	case file.CurveKey != "":
		return Connection{}, errors.New(
			"the connection file asks for CURVE encryption, which this kernel lacks; use the ipc transport instead")
	}
	file.Connection.Key = *file.Key
	return file.Connection, nil
}

func (c Connection) listen(port int) (net.Listener, error) {
	if port <= 0 {
		return nil, errors.New("the connection file gives no port")
	}
	switch c.Transport {
	case "tcp", "":
		host := cmp.Or(c.IP, "127.0.0.1")
		if fd, ok := c.Bound[port]; ok && host == "127.0.0.1" {
			file := os.NewFile(fd, "socket")
			listener, err := net.FileListener(file)
			return listener, errors.Join(err, file.Close())
		}
		if host == "*" {
			host = "0.0.0.0"
		}
		return net.Listen("tcp", net.JoinHostPort(host, strconv.Itoa(port)))
	case "ipc":
		path := fmt.Sprintf("%s-%d", c.IP, port)
		if info, err := os.Lstat(path); err == nil && info.Mode().Type() == fs.ModeSocket {
			_ = os.Remove(path) // left by a kernel that was killed; Listen reports it if it stays
		}
		return net.Listen("unix", path)
	}
	return nil, fmt.Errorf("the transport is %q, not tcp or ipc", c.Transport)
}
