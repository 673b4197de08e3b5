//go:build unix

package soak

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/tabtiller/tabtiller/bridge/browsertest"
	"github.com/tabtiller/tabtiller/bridge/wire"
	"github.com/tabtiller/tabtiller/model"
	"github.com/tabtiller/tabtiller/ui/termtest"
)

func TestMain(m *testing.M) { browsertest.Main(m) }

// Nobody in this test closes these pages.
const scene = "^a b [G/red: c d e] f g | h [H/cyan: i j] k l | m n"

type soak struct {
	*browsertest.World
	t      *testing.T
	random *rand.Rand
	relay  *browsertest.Relay
	uis    []*termtest.Term
	agents []*mcp.ClientSession
	// serial numbers what is asked for only once: "once-17".
	serial int

	// The relay uses these. The connection breaks when cutIn reaches 0.
	mu    sync.Mutex
	sent  map[string]int
	cutIn int
	cut   browsertest.Fate
}

func (s *soak) judge(call wire.NativeCall) browsertest.Fate {
	s.mu.Lock()
	defer s.mu.Unlock()
	args, _ := json.Marshal(call.Args)
	// Naming a group again is harmless, and undone if someone else renames it.
	if strings.Contains(string(args), "once-") && call.Method != "tabGroups.update" {
		s.sent[call.Method+string(args)]++
	}
	if strings.HasPrefix(call.Method, "tabs.") {
		if s.cutIn--; s.cutIn == 0 {
			return s.cut
		}
	}
	return browsertest.Pass
}

func (s *soak) locked(change func()) {
	s.mu.Lock()
	defer s.mu.Unlock()
	change()
}

func (s *soak) once() string {
	s.serial++
	return fmt.Sprint("once-", s.serial)
}

func TestSoak(t *testing.T) {
	w := browsertest.New(t, nil)
	s := &soak{World: w, t: t, random: rand.New(rand.NewPCG(browsertest.Seed(t), 7)), relay: w.Relay(t), sent: map[string]int{}}
	s.relay.Judge(s.judge)
	w.KeepStorage().Start(t).Connected(t, 1).Arrange(t, scene)
	for range 2 {
		ui := termtest.Start(t, w.Command(), 100, 30, termtest.Timeout(browsertest.Patience))
		ui.Sees("Window 1")
		agent, err := mcp.NewClient(&mcp.Implementation{Name: "soak"}, nil).Connect(t.Context(), &mcp.CommandTransport{Command: w.Command("mcp", "--allow-site", "localhost")}, nil)
		browsertest.Must(t, err)
		defer agent.Close()
		s.uis, s.agents = append(s.uis, ui), append(s.agents, agent)
	}

	faults := []string{"kill the hub", "cut the socket", "stop the worker", "suspend a client", "restart the browser"}
	length, _ := time.ParseDuration(os.Getenv("TABTILLER_SOAK"))
	round := 0
	for end := time.Now().Add(length); round < 2*len(faults) || time.Now().Before(end); round++ {
		s.round(faults[round%len(faults)])
		if t.Failed() {
			t.Fatalf("in round %d: %s", round, faults[round%len(faults)])
		}
	}
	t.Logf("%d rounds", round)
	if length > 0 {
		s.outlastIdleness()
	}
}

// round lets everyone work at once, and breaks something in the midst of it.
func (s *soak) round(fault string) {
	t := s.t
	s.Stir(t, s.random, 5, false)
	switch fault {
	case "cut the socket":
		s.locked(func() { s.cutIn, s.cut = 1+s.random.IntN(5), browsertest.Cut+browsertest.Fate(s.random.IntN(2)) })
	case "suspend a client":
		s.uis[0].Signal(syscall.SIGSTOP)
	}
	started, wait := s.work()
	for range 1 + s.random.IntN(3) {
		<-started
	}
	switch fault {
	case "kill the hub":
		s.KillHub(t)
	case "stop the worker":
		s.StopWorker(t)
	case "restart the browser":
		s.Browser.Kill()
		wait()
		s.Start(t).Connected(t, 1)
		s.quiet()
		s.Arrange(t, scene)
	}
	s.Stir(t, s.random, 5, false)
	wait()
	s.uis[0].Signal(syscall.SIGCONT)
	s.locked(func() { s.cutIn = 0 })
	s.check()
}

// work starts the commands, the agents and the keys. Any of it may fail, but
// only in the documented ways.
func (s *soak) work() (finished <-chan struct{}, wait func()) {
	tabs := slices.DeleteFunc(slices.Collect(s.Truth(s.t).Tabs()), func(t *model.Tab) bool { return len(t.Title) != 1 })
	tab := func() *model.Tab { return tabs[s.random.IntN(len(tabs))] }
	progress := make(chan struct{}, 100)
	var working sync.WaitGroup
	for range 2 {
		commands := [][]any{
			{"group", tab().ID, "--title", s.once()}, {"move", tab().ID, tab().ID, "--window", tab().WindowID}, {"sort", "--by", "title"},
			{"open", s.Address(s.once()), "--background"}, {"call", "storage.session.set", fmt.Sprintf(`[{"soak": %q}]`, s.once())},
			{"close", "--query", "once- is:ungrouped"}, {"pin", tab().ID}, {"list"},
		}
		s.random.Shuffle(len(commands), func(i, j int) { commands[i], commands[j] = commands[j], commands[i] })
		working.Go(func() {
			for _, args := range commands[:4] {
				cmd := s.Command(args...)
				if said, _ := cmd.CombinedOutput(); !slices.Contains([]int{0, 1, 3, 4}, cmd.ProcessState.ExitCode()) {
					s.t.Errorf("%v: %v\n%s", args, cmd.ProcessState, said)
				}
				progress <- struct{}{}
			}
		})
	}
	for _, agent := range s.agents {
		address := s.Address(s.once())
		working.Go(func() {
			for _, call := range []mcp.CallToolParams{{Name: "open_tab", Arguments: map[string]any{"url": address}}, {Name: "list_tabs"}, {Name: "finish"}} {
				if _, err := agent.CallTool(s.t.Context(), &call); err != nil {
					s.t.Errorf("%s: %v", call.Name, err)
				}
			}
		})
	}
	// Names are digits, which do nothing if the key before them is refused.
	keys := []string{"j j", "k", "] j", "J J", "K", "p", "T", "t 7 7 enter", "c 3", "m j j enter", "z"}
	for _, ui := range s.uis {
		for range 4 {
			ui.Press(append(strings.Fields(keys[s.random.IntN(len(keys))]), "esc")...)
		}
	}
	return progress, working.Wait
}

// quiet waits until the UIs have acted on all their keys, which they do in order.
func (s *soak) quiet() {
	for _, ui := range s.uis {
		browsertest.Eventually(s.t, func() error {
			// A failure drops the keys typed ahead, so ask until it shows.
			if ui.Press("esc", "?"); !strings.Contains(ui.Screen(), "─ Keys") {
				return fmt.Errorf("a UI takes no keys:\n%s", ui.Screen())
			}
			return nil
		})
		ui.Press("esc", "esc", ":", "1")
		ui.Sees(": 1")
		ui.Press("esc")
		ui.Lacks(": 1")
	}
}

func (s *soak) check() {
	t := s.t
	s.Connected(t, 1)
	s.quiet()
	s.Mirrored(t)
	truth, pages, groups := s.Truth(t), map[string]int{}, map[string]int{}
	for tab := range truth.Tabs() {
		pages[tab.Address()]++
	}
	for name := 'a'; name <= 'n'; name++ {
		if n := pages[s.Address(string(name))]; n != 1 {
			t.Errorf("%c is open %d times: %s", name, n, browsertest.Scene(truth, false, false))
		}
	}
	for _, g := range truth.Groups {
		if groups[g.Title]++; groups[g.Title] > 1 && strings.HasPrefix(g.Title, "once-") {
			t.Errorf("the group %s was made twice", g.Title)
		}
	}
	s.locked(func() {
		for call, n := range s.sent {
			if n > 1 {
				t.Errorf("%s was sent %d times", call, n)
			}
		}
		clear(s.sent)
	})
	for _, ui := range s.uis {
		ui.Sees(fmt.Sprintf("· %d tabs", truth.TabCount()))
	}

	before, a := browsertest.Scene(truth, false, false), s.Tab(t, "a")
	s.Run(t, map[bool]string{true: "unpin", false: "pin"}[a.Pinned], a.ID)
	s.Run(t, "undo")
	s.Is(t, before)
}

// outlastIdleness leaves the browser without a hub for longer than Chrome lets
// an idle worker live.
func (s *soak) outlastIdleness() {
	s.Run(s.t, "bridge", "stop")
	time.Sleep(3 * time.Minute)
	start := time.Now()
	s.Run(s.t, "list")
	s.t.Logf("after three minutes with no hub, list took %v", time.Since(start))
}
