package hub_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/gorilla/websocket"

	"github.com/tabtiller/tabtiller/bridge/browsertest"
	"github.com/tabtiller/tabtiller/bridge/extension"
	"github.com/tabtiller/tabtiller/bridge/settings"
	"github.com/tabtiller/tabtiller/bridge/wire"
)

func send(conn *websocket.Conn, header wire.Header, body any) {
	message, _ := wire.Encode(header, body)
	_ = conn.WriteMessage(websocket.TextMessage, message) // What the other end hears is what counts.
}

func hear(conn *websocket.Conn) (g wire.Greeting) {
	_, message, _ := conn.ReadMessage()
	_, body, _ := wire.Decode(message)
	_ = json.Unmarshal(body, &g)
	return g
}

// rest returns all that arrives until the other end hangs up.
func rest(conn *websocket.Conn) (heard string, err error) {
	_ = conn.SetReadDeadline(time.Now().Add(browsertest.Patience))
	for {
		_, message, err := conn.ReadMessage()
		if errors.Is(err, os.ErrDeadlineExceeded) || err != nil && strings.Contains(err.Error(), "timeout") {
			return heard, err
		} else if err != nil {
			return heard, nil
		}
		heard += string(message)
	}
}

const nonce = "0123456789abcdef0123456789abcdef"

func TestWhoeverLacksTheSecretGetsNothing(t *testing.T) {
	w := browsertest.Shared(t).Arrange(t, "private")
	dial := func(role wire.Role) (*websocket.Conn, wire.Greeting) {
		header := http.Header{"Origin": {extension.Origin}}
		if role == wire.RoleClient {
			header = nil
		}
		conn, _, err := websocket.DefaultDialer.Dial(w.Setup.URL()+"?nonce="+nonce, header) //nolint:bodyclose // The library closes it.
		browsertest.Must(t, err)
		t.Cleanup(func() { conn.Close() })
		return conn, hear(conn)
	}
	for _, role := range []wire.Role{wire.RoleClient, wire.RoleBrowser} {
		_, earlier := dial(role)
		for name, prove := range map[string]func(wire.Greeting) string{
			"no proof":     nil,
			"empty proof":  func(wire.Greeting) string { return "" },
			"wrong secret": func(hub wire.Greeting) string { return wire.Proof("wrong", "peer", role, nonce, hub.Nonce) },
			"reflected":    func(hub wire.Greeting) string { return hub.Proof },
			"replayed":     func(wire.Greeting) string { return wire.Proof(w.Setup.Secret, "peer", role, nonce, earlier.Nonce) },
			"other role":   func(hub wire.Greeting) string { return wire.Proof(w.Setup.Secret, "peer", "other", nonce, hub.Nonce) },
		} {
			conn, hub := dial(role)
			if prove != nil {
				send(conn, wire.Header{Op: "proof"}, wire.Greeting{Proof: prove(hub)})
			}
			send(conn, wire.Header{ID: 1, Op: string(wire.OpList)}, wire.ListRequest{Of: "tabs"})
			if heard, err := rest(conn); heard != "" || err != nil {
				t.Errorf("%s with %s heard %q, %v", role, name, heard, err)
			}
		}
	}
	// The same steps with the right proof do get an answer.
	conn, hub := dial(wire.RoleClient)
	send(conn, wire.Header{Op: "proof"}, wire.Greeting{Proof: wire.Proof(w.Setup.Secret, "peer", wire.RoleClient, nonce, hub.Nonce)})
	send(conn, wire.Header{ID: 1, Op: string(wire.OpList)}, wire.ListRequest{Of: "tabs"})
	if _, answer, _ := conn.ReadMessage(); !strings.Contains(string(answer), "private") {
		t.Errorf("the rightful client heard %q", answer)
	}

	for _, header := range []http.Header{{"Host": {fmt.Sprint("rebound.example:", w.Setup.Port)}}, {"Origin": {"null"}}, {"Origin": {"http://" + w.Setup.Address()}}} {
		if _, response, _ := websocket.DefaultDialer.Dial(w.Setup.URL(), header); response == nil || response.StatusCode != http.StatusForbidden { //nolint:bodyclose // The library closes it.
			t.Errorf("%v was not refused before the upgrade", header)
		}
	}
}

func TestPagesAndOtherExtensionsGetNothing(t *testing.T) {
	w, other := browsertest.New(t, nil), t.TempDir()
	for name, text := range map[string]string{
		"manifest.json": `{"manifest_version": 3, "name": "other", "version": "1", "background": {"service_worker": "worker.js"}}`, "worker.js": "",
	} {
		browsertest.Must(t, os.WriteFile(filepath.Join(other, name), []byte(text), 0o600))
	}
	w.Launch.Extensions = append(w.Launch.Extensions, other)
	w.Start(t).Connected(t, 1).Arrange(t, "page")
	tries := fmt.Sprintf(`Promise.all([
		new Promise((done) => { const s = new WebSocket(%q); s.onopen = () => done("opened"); s.onerror = () => done("refused") }),
		fetch("%s/pairing.json").then((r) => r.text(), () => "refused"),
		(async () => chrome.runtime.sendMessage(%q, {}))().then(() => "sent", () => "refused"),
	]).then(String)`, w.Setup.URL(), extension.Origin, extension.ID)
	var page, worker string
	w.InPage(t, &page, "page", tries)
	browsertest.Must(t, w.Browser.EvalInWorker(t.Context(), w.Browser.ExtensionIDs[1], tries, &worker))
	if want := "refused,refused,refused"; page != want || worker != want {
		t.Errorf("a page got %s, and another extension %s", page, worker)
	}
}

func TestAFalseHubIsToldNothingAndObeyedInNothing(t *testing.T) {
	w := browsertest.New(t, nil)
	proofs := []func(role wire.Role, nonce string) wire.Greeting{
		func(role wire.Role, nonce string) wire.Greeting {
			return wire.Greeting{Nonce: "99999.x", Proof: wire.Proof("wrong", "hub", role, nonce, "99999.x")}
		},
		// A true proof, passed on from a hub that got the port after this connection was made.
		func(role wire.Role, nonce string) wire.Greeting {
			return wire.Greeting{Nonce: "0.x", Proof: wire.Proof(w.Setup.Secret, "hub", role, nonce, "0.x")}
		},
	}
	for _, prove := range proofs {
		heard := make(chan string, 1000)
		serve := func(conn *websocket.Conn, r *http.Request) {
			send(conn, wire.Header{Op: "challenge"}, prove(wire.RoleOf(r.Header), r.URL.Query().Get("nonce")))
			send(conn, wire.Header{ID: 1, Op: wire.ExtCall}, wire.NativeCall{Method: "tabs.create", Args: []any{map[string]any{}}})
			said, err := rest(conn)
			heard <- fmt.Sprint(said, err)
		}
		w.PairWith(t, serve, func() bool { return true })
		if w.Browser == nil {
			w.Start(t)
		}
		if said := <-heard; said != "<nil>" {
			t.Errorf("the extension told a false hub %q", said)
		}

		squatter := httptest.NewServer(http.HandlerFunc(func(rw http.ResponseWriter, r *http.Request) {
			if conn, err := new(websocket.Upgrader).Upgrade(rw, r, nil); err == nil {
				defer conn.Close()
				serve(conn, r)
			}
		}))
		if _, _, err := wire.Dial(t.Context(), "ws"+squatter.URL[4:], w.Setup.Secret, nil); !errors.Is(err, wire.ErrUnproven) && !errors.Is(err, wire.ErrYoung) {
			t.Errorf("a client took a false hub for its own: %v", err)
		}
		squatter.Close()
	}
	w.Is(t, "about:blank")
}

func TestAPortThatIsTakenIsNamed(t *testing.T) {
	other := httptest.NewServer(http.NotFoundHandler())
	defer other.Close()
	port := other.Listener.Addr().(*net.TCPAddr).Port
	w := browsertest.New(t, func(s *settings.Setup) { s.Port = port })
	w.Fails(t, 3, fmt.Sprintf("what listens on port %d does not answer as your hub", port), "list")
	w.Fails(t, 3, "tabtiller setup --port", "bridge", "run")
}

func TestSecretsAndIncognitoStayOffTheDisk(t *testing.T) {
	w := browsertest.New(t, nil)
	w.Launch.Incognito = true
	w.Start(t).Connected(t, 1).Arrange(t, "a b?token=QUERY")
	w.Chrome(t, nil, `await chrome.windows.create({incognito: true, url: [%s, %s]})`, w.Address("HIDDEN1"), w.Address("HIDDEN2"))
	w.Loaded(t)
	w.Mirrored(t)
	hidden := w.Tab(t, "HIDDEN1")
	w.Run(t, "group", hidden.ID, "--title", "HIDDEN group")
	w.Run(t, "set", "--group", "HIDDEN group", "--title", "HIDDEN again")
	w.Run(t, "set", "--window", hidden.WindowID, "--title", "HIDDEN window")
	w.Run(t, "adopt", w.ID(t, "HIDDEN2"), "--session", "HIDDEN session")
	w.Run(t, "move", hidden.ID, "--window", "new")
	w.Fails(t, 1, "between incognito and normal", "move", hidden.ID, "--window", 1)
	w.Fails(t, 0, "Left out 2 incognito tabs", "layout", "save", "all")
	w.Run(t, "close", hidden.ID, w.ID(t, "b?token=QUERY"))
	w.Run(t, "undo")
	w.Is(t, "a b?token=QUERY | HIDDEN2 | [HIDDEN again: HIDDEN1]")
	if !w.Tab(t, "HIDDEN1").Incognito {
		t.Error("an incognito tab came back in a normal window")
	}
	// With its tab gone, all that is left of this step is its label.
	w.Run(t, "pin", w.ID(t, "HIDDEN2"))
	w.Chrome(t, nil, `await chrome.tabs.remove(%s)`, w.ID(t, "HIDDEN2"))
	w.Mirrored(t)
	w.Fails(t, 0, "Undid: Pinned", "undo")
	w.Try(t, "", "call", "tabs.create", `[{"url": "nope://x?token=QUERY", "bad": 1}]`)
	logs := w.Run(t, "logs", "--limit", 1).Out
	w.Run(t, "bridge", "stop")

	hubLog, err := os.ReadFile(w.Paths.Log())
	if logs += string(hubLog); err != nil || strings.Contains(logs, "QUERY") || strings.Contains(logs, w.Setup.Secret) {
		t.Errorf("the logs hold too much (%v):\n%s", err, logs)
	}
	browsertest.Must(t, filepath.WalkDir(w.Paths.Home, func(path string, _ fs.DirEntry, _ error) error {
		if data, _ := os.ReadFile(path); strings.Contains(string(data), "HIDDEN") {
			t.Errorf("%s holds something incognito:\n%s", path, data)
		}
		return map[bool]error{true: fs.SkipDir}[path == w.Launch.ProfileDir]
	}))
}
