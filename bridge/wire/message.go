// Package wire is the protocol between the hub, the extension and clients.
//
// Each WebSocket text message is one line of JSON, the Header, followed by a
// JSON body. The body is scanned only by whoever needs it.
package wire

import (
	"bytes"
	"fmt"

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
}

// The ops that are about another request.
const (
	OpProgress = "progress"
	OpCancel   = "cancel"
)

// Encode writes one message. A json.RawMessage body is taken as it is.
func Encode(header Header, body any) ([]byte, error) {
	message, err := json.Append(make([]byte, 0, 512), header, 0)
	if err != nil {
		return nil, err
	}
	message = append(message, '\n')
	if raw, ok := body.(json.RawMessage); ok && len(raw) > 0 {
		message = append(message, raw...)
	} else if message, err = json.Append(message, body, json.TrustRawMessage); err != nil {
		return nil, fmt.Errorf("writing a message: %w", err)
	}
	if len(message) > MaxMessage {
		return nil, model.Errorf(model.LimitExceeded, "a message of %d MiB is over the limit of %d MiB", len(message)>>20, MaxMessage>>20)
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

func read(conn *websocket.Conn) (Header, []byte, error) {
	_, message, err := conn.ReadMessage()
	if err != nil {
		return Header{}, nil, err
	}
	return Decode(message)
}
