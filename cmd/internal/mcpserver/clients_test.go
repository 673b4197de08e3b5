package mcpserver_test

import (
	"bufio"
	"context"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	bt "github.com/tabtiller/tabtiller/bridge/browsertest"
	"github.com/tabtiller/tabtiller/model"
)

func TestTheToolListSuitsEveryClient(t *testing.T) {
	w := bt.Shared(t)
	all, err := start(t, w, "--allow", "all").ListTools(bt.Context(t), nil)
	bt.Must(t, err)
	for _, tool := range all.Tools {
		schema, _ := json.Marshal(tool.InputSchema)
		reply{text: string(schema)}.says(t, `"properties":`, `"type":[`, `"items":true`)
		hints := tool.Annotations
		harmless := hints != nil && (hints.ReadOnlyHint || hints.DestructiveHint != nil && !*hints.DestructiveHint)
		if want, chosen := map[string]bool{"switch_tab": true, "name_session": true, "finish": false}[tool.Name]; chosen && want != harmless {
			t.Errorf("%s has the hints %+v", tool.Name, hints)
		}
	}
	a := start(t, w)
	usual, err := a.ListTools(bt.Context(t), nil)
	bt.Must(t, err)
	list, _ := json.Marshal(usual.Tools)
	t.Logf("%d tools take %d characters", len(usual.Tools), len(list))
	if len(list) > 9000 {
		t.Error("the list is over 2,300 tokens")
	}
	a.does("open_tab", args{"url": nil})
	a.fails(model.Usage, "open_tab", args{"address": "x"}).says(t, "address")
	a.fails(model.Usage, "close_tab", args{"tabId": nil}).says(t, "tabId", "reflect")
	a.does("finish", nil)
}

func TestBadLinesAndCancelledCalls(t *testing.T) {
	w := bt.Shared(t).Arrange(t, "a")
	cmd := w.Command("mcp")
	in, err := cmd.StdinPipe()
	bt.Must(t, err)
	out, err := cmd.StdoutPipe()
	bt.Must(t, err)
	bt.Must(t, cmd.Start())
	// This also ends the wait for a line that never comes.
	context.AfterFunc(bt.Context(t), func() { _ = cmd.Process.Kill() })
	lines := bufio.NewScanner(out)
	send := func(line string) {
		_, err := fmt.Fprintln(in, line)
		bt.Must(t, err)
	}
	gets := func(line string, parts ...string) {
		t.Helper()
		send(line)
		lines.Scan()
		for _, part := range parts {
			reply{text: lines.Text()}.says(t, part)
		}
	}
	gets(`{"jsonrpc":`, `"code":-32700`, `"id":null`)
	gets(`{"jsonrpc":"2.0","id":1,"method":"initialize","params":{"protocolVersion":"2025-06-18","capabilities":{},"clientInfo":{"name":"raw","version":"1"}}}`, `"result"`)
	send(`{"jsonrpc":"2.0","method":"notifications/initialized"}`)
	gets(`{"jsonrpc":"1.0","id":"x","method":"ping"}`, `"code":-32600`, `"id":"x"`)
	for _, line := range []string{`[]`, `[1]`, `7`, `null`, `{"jsonrpc":"2.0","id":{},"method":"ping"}`, strings.Repeat("x", 9<<20)} {
		gets(line, `"code":-32600`)
	}

	const ask = `{"jsonrpc":"2.0","id":%d,"method":"tools/call","params":{"name":"request_site","arguments":{"site":"x.localhost","reason":"why"}}}`
	send(fmt.Sprintf(ask, 2))
	prompt := notes(t, w, oneSitePrompt).Prompts[0]
	send(`{"jsonrpc":"2.0","method":"notifications/cancelled","params":{"requestId":2}}`)
	gets(`{"jsonrpc":"2.0","id":3,"method":"ping"}`, `"id":3`)
	bt.Must(t, w.Client.Answer(bt.Context(t), prompt.ID, true))
	gets(fmt.Sprintf(ask, 4), `"id":4`, `activeTabId`)
	bt.Must(t, in.Close())
	if lines.Scan() {
		t.Errorf("the cancelled call was answered: %s", lines.Text())
	}
	bt.Must(t, cmd.Wait())
}

func TestSetupPrintsAConfigurationThatNeedsNoShell(t *testing.T) {
	w := bt.Shared(t)
	var config struct {
		MCPServers map[string]struct {
			Command string
			Args    []string
			Env     map[string]string
		}
	}
	bt.Must(t, json.Unmarshal([]byte(w.Run(t, "setup", "--mcp").Out), &config))
	server := config.MCPServers["tabtiller"]
	if !filepath.IsAbs(server.Command) || fmt.Sprint(server.Args) != "[mcp]" || server.Env["TABTILLER_HOME"] != w.Paths.Home {
		t.Fatalf("the configuration is %+v", server)
	}
	w.Fails(t, 2, "mcp", "setup", "--mcp", "--no-pages")

	home := t.TempDir()
	state := filepath.Join(home, "my state")
	run := func(args ...string) reply {
		cmd := exec.Command(server.Command, args...)
		cmd.Env = []string{"HOME=" + home, "XDG_STATE_HOME=" + state}
		out, err := cmd.Output()
		bt.Must(t, err)
		return reply{text: string(out)}
	}
	run("setup", "--mcp").says(t, fmt.Sprintf(`"XDG_STATE_HOME": %q`, state), "TABTILLER_HOME")
	run("setup", "--autostart", "--json")
	entry, err := os.ReadFile(filepath.Join(home, ".config", "autostart", "tabtiller.desktop"))
	bt.Must(t, err)
	reply{text: string(entry)}.says(t, `env "XDG_STATE_HOME=`+state+`" `)
}
