// Package wire is the protocol between the hub, the extension and clients.
//
// Each WebSocket text message is one line of JSON, the Header, followed by a
// body, nearly always JSON. The body is scanned only by whoever needs it.
package wire

import (
	"bytes"
	"fmt"
	"io"
	"unicode/utf8"

	"github.com/gorilla/websocket"
	"github.com/segmentio/encoding/json"

	"github.com/tabtiller/tabtiller/model"
)

// Header says what a message is. A request has ID and Op, its reply only ID,
// and a notice only Op. The ops "progress" and "cancel" are about request ID.
type Header struct {
	ID    int64        `json:"id,omitempty"`
	Op    string       `json:"op,omitempty"`
	Error *model.Error `json:"error,omitempty"`
	// Seq, on the hub's replies, counts the changes that it had published by then.
	Seq int64 `json:"seq,omitempty"`
	// Size, if given, is the body's length, so that it can be read in one piece.
	Size int `json:"size,omitempty"`
}

// The ops that are about another request.
const (
	OpProgress = "progress"
	OpCancel   = "cancel"
)

// Verbatim is a body that is sent and received as it is. It need not be JSON.
type Verbatim []byte

// Encode writes one message. A json.RawMessage body is taken as it is.
func Encode(header Header, body any) ([]byte, error) {
	raw, verbatim := body.(Verbatim)
	if encoded, ok := body.(json.RawMessage); ok && len(encoded) > 0 {
		raw = Verbatim(encoded)
		verbatim = true
	}
	header.Size = len(raw)
	message, err := json.Append(make([]byte, 0, 512+len(raw)), header, 0)
	if err != nil {
		return nil, err
	}
	message = append(message, '\n')
	if verbatim {
		message = append(message, raw...)
	} else if message, err = json.Append(message, body, json.TrustRawMessage); err != nil {
		return nil, fmt.Errorf("writing a message: %w", err)
	} else if !utf8.Valid(message) {
		// Only raw JSON can be so, and a browser would hang up on it.
		return nil, model.Errorf(model.Usage, "a JSON argument is not valid UTF-8")
	}
	if len(message) > MaxMessage {
		return nil, model.Errorf(model.LimitExceeded,
			"a message of %d MiB is over the limit of %d MiB", len(message)>>20, MaxMessage>>20)
	}
	return message, nil
}

// Decode splits one message into its header and body.
func Decode(message []byte) (header Header, body []byte, err error) {
	line, body, _ := bytes.Cut(message, []byte("\n"))
	if err := json.Unmarshal(line, &header); err != nil {
		return Header{}, nil, fmt.Errorf("reading a message's header: %w", err)
	}
	return header, body, nil
}

// read takes the next message, which is at most limit bytes long.
func read(conn *websocket.Conn, limit int) (Header, []byte, error) {
	conn.SetReadLimit(int64(limit))
	_, r, err := conn.NextReader()
	if err != nil {
		return Header{}, nil, err
	}
	message := bytes.NewBuffer(make([]byte, 0, 4*bytes.MinRead))
	// A long message's first piece has the header, whose Size lets the buffer grow only once.
	_, err = io.CopyN(message, r, 2*bytes.MinRead)
	if err == nil {
		if header, _, headerErr := Decode(message.Bytes()); headerErr == nil {
			message.Grow(max(0, min(header.Size, limit)) + bytes.MinRead)
		}
		_, err = message.ReadFrom(r)
	}
	if err != nil && err != io.EOF { //nolint:errorlint // CopyN returns it bare.
		return Header{}, nil, err
	}
	return Decode(message.Bytes())
}
