package wire

import (
	"context"
	"crypto/hmac"
	"crypto/rand"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"net/http"
	"strings"
	"time"

	"github.com/gorilla/websocket"
	"github.com/segmentio/encoding/json"
)

// Protocol changes whenever an older peer would misunderstand a newer one.
const Protocol = 1

// Path is where the hub takes WebSocket connections.
const Path = "/ws"

// Role is what a peer is to the hub.
type Role string

// The roles.
const (
	RoleBrowser Role = "browser"
	RoleClient  Role = "client"
)

const (
	handshakeTimeout = 5 * time.Second
	maxGreeting      = 1024
	minNonce         = 24
)

// ErrUnproven means that the other end does not hold the secret.
var ErrUnproven = errors.New("it could not prove that it holds the pairing secret")

// ErrYoung means that the hub may have begun to listen after the connection was
// made. Another program could then have held the port, kept the connection, and
// be passing on the real hub's proof. Dialling again settles it.
var ErrYoung = errors.New("it is not the hub that was dialled")

// Greeting is the body of the handshake's two messages. The peer's nonce comes in
// the URL, which saves every command a round trip. The hub sends a "challenge"
// with its nonce, its proof and what it is, and the peer answers with a "proof".
// A peer says nothing of itself until the hub has proved itself.
// The hub's nonce starts with the milliseconds that it has listened, and a dot.
type Greeting struct {
	Nonce    string `json:"nonce,omitempty"`
	Proof    string `json:"proof,omitempty"`
	Protocol int    `json:"protocol,omitempty"`
	Version  string `json:"version,omitempty"`
}

// Proof signs both nonces, the role and who signs ("hub" or "peer"), so that it
// is of no use on another connection or in the other direction.
func Proof(secret, signer string, role Role, peerNonce, hubNonce string) string {
	mac := hmac.New(sha256.New, []byte(secret))
	fmt.Fprintf(mac, "tabtiller\n%s\n%s\n%s\n%s", signer, role, peerNonce, hubNonce)
	return hex.EncodeToString(mac.Sum(nil))
}

// Dial connects to the hub at a URL as a client, or with an extension's Origin
// in the header as a browser, and returns the hub's greeting.
func Dial(ctx context.Context, url, secret string, header http.Header) (conn *websocket.Conn, hub Greeting, err error) {
	dialer := websocket.Dialer{HandshakeTimeout: handshakeTimeout, ReadBufferSize: 64 << 10}
	nonce := rand.Text()
	dialled := time.Now()
	conn, _, err = dialer.DialContext(ctx, url+"?nonce="+nonce, header) //nolint:bodyclose // The library closes it.
	if err != nil {
		return nil, hub, err
	}
	hub, err = answerChallenge(conn, secret, RoleOf(header), nonce, dialled)
	if err != nil {
		conn.Close()
	}
	return conn, hub, err
}

// RoleOf tells a browser, whose sockets always carry an Origin, from a client.
func RoleOf(header http.Header) Role {
	if header.Get("Origin") != "" {
		return RoleBrowser
	}
	return RoleClient
}

// answerChallenge runs the peer's side of the handshake.
func answerChallenge(conn *websocket.Conn, secret string, role Role, nonce string, dialled time.Time) (Greeting, error) {
	hub, err := readGreeting(conn, "challenge")
	if err != nil {
		return Greeting{}, err
	}
	if !hmac.Equal([]byte(hub.Proof), []byte(Proof(secret, "hub", role, nonce, hub.Nonce))) {
		return Greeting{}, ErrUnproven
	}
	age, _, _ := strings.Cut(hub.Nonce, ".")
	if listened, err := time.ParseDuration(age + "ms"); err != nil || listened <= time.Since(dialled) {
		return Greeting{}, ErrYoung
	}
	return hub, writeGreeting(conn, "proof", Greeting{Proof: Proof(secret, "peer", role, nonce, hub.Nonce)})
}

// Admit runs the hub's side of the handshake on the connection that r asked for.
func Admit(conn *websocket.Conn, r *http.Request, secret string, listeningSince time.Time) error {
	role := RoleOf(r.Header)
	peerNonce := r.URL.Query().Get("nonce")
	if len(peerNonce) < minNonce || strings.Contains(peerNonce, "\n") {
		return errors.New("its nonce is not one")
	}
	nonce := fmt.Sprintf("%d.%s", time.Since(listeningSince).Milliseconds(), rand.Text())
	challenge := Greeting{
		Nonce:    nonce,
		Proof:    Proof(secret, "hub", role, peerNonce, nonce),
		Protocol: Protocol,
		Version:  Version(),
	}
	if err := writeGreeting(conn, "challenge", challenge); err != nil {
		return err
	}
	answer, err := readGreeting(conn, "proof")
	if err != nil {
		return err
	}
	if !hmac.Equal([]byte(answer.Proof), []byte(Proof(secret, "peer", role, peerNonce, nonce))) {
		return ErrUnproven
	}
	return nil
}

func writeGreeting(conn *websocket.Conn, op string, g Greeting) error {
	message, err := Encode(Header{Op: op}, g)
	if err != nil {
		return err
	}
	return conn.WriteMessage(websocket.TextMessage, message)
}

func readGreeting(conn *websocket.Conn, op string) (g Greeting, err error) {
	if err := conn.SetReadDeadline(time.Now().Add(handshakeTimeout)); err != nil {
		return g, err
	}
	header, body, err := read(conn, maxGreeting)
	if err != nil {
		return g, err
	}
	if header.Op != op {
		return g, fmt.Errorf("it did not answer with a %s", op)
	}
	return g, json.Unmarshal(body, &g)
}
