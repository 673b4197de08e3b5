package wire_test

import (
	"encoding/json"
	"errors"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/gorilla/websocket"

	"github.com/tabtiller/tabtiller/bridge/internal/wiretest"
	"github.com/tabtiller/tabtiller/bridge/wire"
)

const (
	secret    = "the pairing secret"
	peerNonce = "0123456789abcdefghijklmn"
)

// dial runs both sides of the handshake, with a hub that has listened since a time.
func dial(t *testing.T, peerSecret string, header http.Header, since time.Time) (hub wire.Greeting, dialErr, admitErr error) {
	admitted := make(chan error, 1)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		upgrader := websocket.Upgrader{CheckOrigin: func(*http.Request) bool { return true }}
		conn, err := upgrader.Upgrade(w, r, nil)
		if err == nil {
			defer conn.Close()
			err = wire.Admit(conn, r, secret, since)
		}
		admitted <- err
	}))
	defer server.Close()
	conn, hub, err := wire.Dial(t.Context(), "ws"+strings.TrimPrefix(server.URL, "http"), peerSecret, header)
	if err == nil {
		defer conn.Close()
	}
	return hub, err, <-admitted
}

func TestBothEndsProveTheSecret(t *testing.T) {
	longAgo := time.Now().Add(-time.Hour)
	for _, header := range []http.Header{nil, {"Origin": {"chrome-extension://id"}}} {
		hub, dialErr, admitErr := dial(t, secret, header, longAgo)
		if dialErr != nil || admitErr != nil || hub.Protocol != wire.Protocol || hub.Version != wire.Version() {
			t.Errorf("as a %s: %+v, %v, %v", wire.RoleOf(header), hub, dialErr, admitErr)
		}
	}
	_, dialErr, admitErr := dial(t, "another secret", nil, longAgo)
	if !errors.Is(dialErr, wire.ErrUnproven) || admitErr == nil {
		t.Errorf("with another secret: %v, %v", dialErr, admitErr)
	}
}

func TestDialRefusesAHubThatIsYoungerThanTheConnection(t *testing.T) {
	_, dialErr, admitErr := dial(t, secret, nil, time.Now().Add(time.Hour))
	if !errors.Is(dialErr, wire.ErrYoung) || admitErr == nil {
		t.Errorf("got %v, %v", dialErr, admitErr)
	}
}

// admit returns what the hub makes of a client that gives the proof that answer returns.
// With no answer the client stays silent.
func admit(t *testing.T, nonce string, answer func(hubNonce string) string) (err error) {
	synctest.Test(t, func(t *testing.T) {
		client, server := wiretest.Pipe(t)
		peer := wire.NewPeer(client)
		wiretest.Serve(t, peer, func(_ wire.Header, body []byte) {
			var challenge wire.Greeting
			if json.Unmarshal(body, &challenge) == nil && answer != nil {
				// A failure to send shows in Admit's error.
				_ = peer.Send(wire.Header{Op: "proof"}, wire.Greeting{Proof: answer(challenge.Nonce)})
			}
		})
		err = wire.Admit(server, httptest.NewRequest(http.MethodGet, "/?nonce="+nonce, nil), secret, time.Now())
	})
	return err
}

func TestAdmitTakesOnlyTheProofForThisConnection(t *testing.T) {
	proof := func(secret, signer string, role wire.Role, nonce string) func(string) string {
		return func(hubNonce string) string { return wire.Proof(secret, signer, role, nonce, hubNonce) }
	}
	right := proof(secret, "peer", wire.RoleClient, peerNonce)
	if err := admit(t, peerNonce, right); err != nil {
		t.Fatal(err)
	}
	for name, answer := range map[string]func(string) string{
		"another secret":     proof("other", "peer", wire.RoleClient, peerNonce),
		"the hub's own":      proof(secret, "hub", wire.RoleClient, peerNonce),
		"another role":       proof(secret, "peer", wire.RoleBrowser, peerNonce),
		"another peer nonce": proof(secret, "peer", wire.RoleClient, peerNonce+"x"),
		"another hub nonce":  func(string) string { return right("0.earlier") },
	} {
		if err := admit(t, peerNonce, answer); !errors.Is(err, wire.ErrUnproven) {
			t.Errorf("%s: %v", name, err)
		}
	}
	if admit(t, "short", proof(secret, "peer", wire.RoleClient, "short")) == nil {
		t.Error("a short nonce was taken")
	}
	if admit(t, peerNonce, nil) == nil {
		t.Error("a silent peer was admitted")
	}
}

func TestOnlyAnOlderHubIsOutdated(t *testing.T) {
	for hub, want := range map[wire.Greeting]bool{
		{Protocol: wire.Protocol, Version: wire.Version()}: false,
		{Protocol: wire.Protocol, Version: "v999.0.0"}:     false,
		{Protocol: wire.Protocol, Version: "v0.0.0-0"}:     true,
		{Protocol: wire.Protocol - 1, Version: "v999.0.0"}: true,
		{Protocol: wire.Protocol + 1, Version: "v0.0.0-0"}: false,
	} {
		if hub.Outdated() != want {
			t.Errorf("%+v: outdated should be %t", hub, want)
		}
	}
}
