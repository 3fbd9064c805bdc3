package kernel

import (
	"bytes"
	"crypto/hmac"
	"crypto/rand"
	"crypto/sha256"
	"crypto/sha512"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"hash"
	"slices"
	"strconv"
	"sync"
	"sync/atomic"
	"time"
)

const (
	protocolVersion = "5.3"
	delimiter       = "<IDS|MSG>"
)

var (
	errFrames    = errors.New("its frames are not those of a Jupyter message")
	errSignature = errors.New("its signature is wrong or missing")
	errReplayed  = errors.New("it was received before")
	errHeader    = errors.New("its header is malformed")
)

type header struct {
	ID       string `json:"msg_id"`
	Type     string `json:"msg_type"`
	Session  string `json:"session"`
	Username string `json:"username"`
	Date     string `json:"date"`
	Version  string `json:"version"`
}

// A message is one that was received and passed every check.
type message struct {
	kind     string
	route    [][]byte // the frames before the delimiter, which a reply repeats
	header   []byte   // as sent, since replies carry it as their parent
	metadata []byte
	content  []byte
}

// A wire signs outgoing messages and checks incoming ones.
type wire struct {
	key     []byte
	hash    func() hash.Hash
	session string
	sent    atomic.Uint64

	mu   sync.Mutex
	seen map[[16]byte]struct{} // only signed messages enter, so none is ever evicted
}

func newWire(scheme, key string) (*wire, error) {
	w := &wire{key: []byte(key), session: rand.Text(), seen: map[[16]byte]struct{}{}}
	switch scheme {
	case "hmac-sha256", "":
		w.hash = sha256.New
	case "hmac-sha384":
		w.hash = sha512.New384
	case "hmac-sha512":
		w.hash = sha512.New
	default:
		return nil, fmt.Errorf("the signature scheme is %q, not hmac-sha256, hmac-sha384 or hmac-sha512", scheme)
	}
	return w, nil
}

func (w *wire) sign(parts [][]byte) []byte {
	if len(w.key) == 0 {
		return nil
	}
	mac := hmac.New(w.hash, w.key)
	for _, part := range parts {
		mac.Write(part)
	}
	return mac.Sum(nil)
}

func (w *wire) decode(frames [][]byte) (message, error) {
	at := slices.IndexFunc(frames, func(frame []byte) bool { return string(frame) == delimiter })
	if at < 0 || len(frames) < at+6 {
		return message{}, errFrames
	}
	parts := frames[at+2 : at+6] // header, parent, metadata and content
	signature := w.sign(parts)
	if signature != nil && !hmac.Equal(frames[at+1], hex.AppendEncode(nil, signature)) {
		return message{}, errSignature
	}
	// The signature does not cover where parts end, so each must be whole.
	if slices.ContainsFunc(parts, func(part []byte) bool { return !json.Valid(part) }) {
		return message{}, errFrames
	}
	var h header
	if json.Unmarshal(parts[0], &h) != nil || h.Type == "" {
		return message{}, errHeader
	}
	if h.Session == w.session || signature != nil && !w.firstSight(signature) {
		return message{}, errReplayed
	}
	return message{kind: h.Type, route: frames[:at], header: parts[0], metadata: parts[2], content: parts[3]}, nil
}

func (w *wire) firstSight(signature []byte) bool {
	w.mu.Lock()
	defer w.mu.Unlock()
	_, seen := w.seen[[16]byte(signature)]
	w.seen[[16]byte(signature)] = struct{}{}
	return !seen
}

// encode returns the frames of a new message. Its parent may be the zero message.
func (w *wire) encode(route [][]byte, parent message, kind string, content any) [][]byte {
	none := []byte("{}")
	parts := [][]byte{marshal(header{
		ID:       w.session + "_" + strconv.FormatUint(w.sent.Add(1), 10),
		Type:     kind,
		Session:  w.session,
		Username: "kernel",
		Date:     time.Now().UTC().Format("2006-01-02T15:04:05.000000Z"),
		Version:  protocolVersion,
	}), none, none, marshal(content)}
	if parent.header != nil {
		parts[1] = parent.header
	}
	return slices.Concat(route, [][]byte{[]byte(delimiter), hex.AppendEncode(nil, w.sign(parts))}, parts)
}

// marshal encodes this package's own types, none of which can fail.
func marshal(value any) []byte {
	var buffer bytes.Buffer
	encoder := json.NewEncoder(&buffer)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(value); err != nil {
		panic(err)
	}
	return bytes.TrimSuffix(buffer.Bytes(), []byte("\n"))
}
