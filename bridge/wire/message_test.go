package wire_test

import (
	"encoding/json"
	"testing"

	"github.com/tabtiller/tabtiller/bridge/wire"
	"github.com/tabtiller/tabtiller/model"
)

func TestAMessageIsAHeaderLineAndABody(t *testing.T) {
	for _, c := range []struct {
		header wire.Header
		body   any
		want   string
	}{
		{wire.Header{ID: 1, Op: "do"}, []string{"a\nb"}, `{"id":1,"op":"do"}` + "\n" + `["a\nb"]`},
		{wire.Header{ID: 1, Seq: 7}, nil, `{"id":1,"seq":7}` + "\nnull"},
		{wire.Header{ID: 1}, wire.Verbatim("a\tb\nc"), `{"id":1,"size":5}` + "\na\tb\nc"},
		{wire.Header{Op: "event"}, json.RawMessage(`[ 1 ]`), `{"op":"event","size":5}` + "\n[ 1 ]"},
		{wire.Header{ID: 1}, json.RawMessage(nil), `{"id":1}` + "\nnull"},
	} {
		if got, err := wire.Encode(c.header, c.body); string(got) != c.want {
			t.Errorf("got %q, %v; want %q", got, err, c.want)
		}
	}
}

func TestDecodeCutsAtTheFirstLineBreak(t *testing.T) {
	header, body, err := wire.Decode([]byte(`{"id":3,"error":{"code":"USAGE","message":"no"},"new":1}` + "\na\nb"))
	if err != nil || header.ID != 3 || model.CodeOf(header.Error) != model.Usage || string(body) != "a\nb" {
		t.Errorf("got %+v, %q, %v", header, body, err)
	}
	for _, bad := range []string{"", "\n{}", `{"id":"1"}`, "GET / HTTP/1.1\n"} {
		if _, _, err := wire.Decode([]byte(bad)); err == nil {
			t.Errorf("%q was taken for a message", bad)
		}
	}
}

func TestEncodeRefusesWhatABrowserWouldHangUpOn(t *testing.T) {
	_, err := wire.Encode(wire.Header{}, []json.RawMessage{json.RawMessage("\"\xff\"")})
	if model.CodeOf(err) != model.Usage {
		t.Errorf("invalid UTF-8 gave %v", err)
	}
}
