package safety_test

import (
	"errors"
	"fmt"
	"net/http"
	"strings"
	"testing"

	bt "github.com/tabtiller/tabtiller/bridge/browsertest"
)

func TestWhatCountsAsEdited(t *testing.T) {
	w := bt.Shared(t)
	w.Page("kinds", `<title>kinds</title>
		<form id="form" onsubmit="return false"><input id="line" value="given"></form>
		<form id="sent" action="/nothing"><textarea id="query" rows="9"></textarea></form>
		<div id="keys" contenteditable onkeydown="event.preventDefault(); this.textContent += event.key"></div>
		<textarea id="unseen" style="opacity: 0" oninput="setTimeout(() => this.value = '', 20)"></textarea>
		<p id="shut"><script>inner = shut.attachShadow({mode: "closed"}); inner.innerHTML = "<input>"</script></p>
		<div id="rich" contenteditable></div>
		<div id="cancels" contenteditable onbeforeinput="event.preventDefault(); this.textContent += event.data"></div>
		<textarea id="controlled" oninput="this.defaultValue = this.value"></textarea>
		<textarea id="relay" oninput="this.value = ''"></textarea>
		<p id="host"><script>host.attachShadow({mode: "open"}).innerHTML = "<input>"</script></p>
		<iframe id="frame" src="draft"></iframe>
		<iframe id="written"></iframe>
		<script>written.contentDocument.write("<body contenteditable>"); written.contentDocument.close()</script>
		<input id="search" type="search"><form role="search"><textarea id="box"></textarea></form><input id="named" name="q">`)
	w.Handle("nothing", func(rw http.ResponseWriter, _ *http.Request) { rw.WriteHeader(http.StatusNoContent) })
	w.Arrange(t, "*kinds draft")

	// A submit that the page holds back may never be sent.
	w.Type(t, "kinds", "line", "some words")
	w.InPage(t, nil, "kinds", "form.requestSubmit(); 0")
	w.Type(t, "draft", "field", "other words")
	w.Lists(t, "is:edited", "kinds draft")
	w.InPage(t, nil, "kinds", "line.value = ''")
	w.InPage(t, nil, "draft", "field.value = ''")
	w.Lists(t, "is:edited", "")

	session := w.InPage(t, nil, "kinds", "document.getElementById('keys').focus()")
	bt.Must(t, w.Browser.CDP(t.Context(), session, "Input.dispatchKeyEvent", map[string]any{"type": "keyDown", "key": "x", "text": "x"}, nil))
	w.Lists(t, "is:edited", "kinds")
	w.InPage(t, nil, "kinds", "document.getElementById('keys').remove()")
	w.Lists(t, "is:edited", "")

	for _, c := range [][2]string{
		{"line", "line.value = ''"},
		{"query", "sent.requestSubmit()"},
		{"unseen", "unseen.remove()"},
		{"inner.firstChild", "shut.remove()"},
		{"rich", "rich.textContent = ''"},
		{"cancels", "cancels.remove()"},
		{"controlled", "controlled.value = ''"},
		{"relay", "relay.remove()"},
		{"host.shadowRoot.firstChild", "host.remove()"},
		{"frame.contentWindow.field", "frame.remove()"},
		{"written.contentDocument.body", "location.reload()"},
	} {
		t.Log(c[0])
		w.Type(t, "kinds", c[0], "some words")
		w.Lists(t, "is:edited", "kinds")
		w.InPage(t, nil, "kinds", c[1]+"; 0")
		w.Lists(t, "is:edited", "")
	}
	w.Loaded(t)
	for _, box := range []string{"search", "box", "named"} {
		w.Type(t, "kinds", box, "some words")
	}
	w.Type(t, "draft", "field", "SECRET words")
	w.Lists(t, "is:edited", "draft")
	var kept string
	w.Chrome(t, &kept, `return JSON.stringify(await chrome.storage.session.get(null))`)
	if all := kept + w.Stored(t) + w.Run(t, "list", "--json").Out; strings.Contains(all, "SECRET") {
		t.Errorf("what was typed has left the page: %s", all)
	}
}

func TestEditedOutlastsFreezingTheWorkerAndTheHub(t *testing.T) {
	w := own(t, "*a draft@mail")
	w.Type(t, "draft@mail", "field", "some words")
	w.Lists(t, "is:edited", "draft@mail")
	session := w.InPage(t, nil, "draft@mail", "0")
	bt.Must(t, w.Browser.CDP(t.Context(), session, "Page.setWebLifecycleState", map[string]any{"state": "frozen"}, nil))
	w.KillHub(t)
	w.StopWorker(t)
	w.Connected(t, 1).Fails(t, 1, "typed", "sleep", w.ID(t, "draft@mail"))
	w.Navigate(t, "draft@mail", "b")
	w.Lists(t, "is:edited", "")
}

func TestADraftIsEditedAgainAfterGoingBack(t *testing.T) {
	w := bt.Shared(t)
	// An unload listener keeps a page out of the back/forward cache.
	w.Page("uncached", `<title>uncached</title><textarea id="field"></textarea><script>onunload = () => {}</script>`)
	for _, name := range []string{"draft", "uncached"} {
		w.Arrange(t, "a *"+name)
		w.Type(t, name, "field", "some words")
		w.Lists(t, "is:edited", name)
		w.Navigate(t, name, "other")
		w.Lists(t, "is:edited", "")
		w.InPage(t, nil, "other", "setTimeout(() => history.back()); 0")
		w.Lists(t, "is:edited", name)
	}
}

func TestReloadingTheExtensionForgetsNothing(t *testing.T) {
	w := own(t, "*a draft@mail")
	wiki(w, "budget")
	save(t, w, "wiki", "budget")
	w.Run(t, "layout", "restore", "wiki")
	w.Is(t, "a draft@mail | login@sso")
	w.Type(t, "draft@mail", "field", "some words")
	w.Lists(t, "is:edited", "draft@mail")
	session := w.InPage(t, nil, "draft@mail", "0")
	bt.Must(t, w.Browser.CDP(t.Context(), session, "Page.setWebLifecycleState", map[string]any{"state": "frozen"}, nil))
	w.Copied(t, fmt.Sprint(w.ID(t, "a")))

	bt.Must(t, w.Browser.CDP(t.Context(), "", "Extensions.loadUnpacked", map[string]any{"path": w.Setup.ExtensionDir}, nil))
	w.Connected(t, 0).Connected(t, 1).Fails(t, 1, "typed", "sleep", w.ID(t, "draft@mail"))
	w.Run(t, "layout", "save", "again")
	same(t, "what is saved", saved(t, w, "again"), "a draft@mail | budget")
}

func TestAPageFromBeforeTheExtensionIsLookedAt(t *testing.T) {
	w := bt.New(t, nil)
	w.Launch.Extensions = nil
	w.Page("filled", `<title>filled</title><input value="given"><textarea>given</textarea>`)
	w.Start(t)
	for _, name := range []string{"draft", "filled"} {
		bt.Must(t, w.Browser.CDP(t.Context(), "", "Target.createTarget", map[string]any{"url": w.Address(name)}, nil))
	}
	bt.Eventually(t, func() (err error) {
		var ready bool
		if w.InPage(t, &ready, "draft", `!!window.field`); !ready {
			err = errors.New("the page has not loaded")
		}
		return err
	})
	w.Type(t, "draft", "field", "some words")
	bt.Must(t, w.Browser.CDP(t.Context(), "", "Extensions.loadUnpacked", map[string]any{"path": w.Setup.ExtensionDir}, nil))
	w.Lists(t, "is:edited", "draft")
}

func TestQueriesSparePinnedPlayingAndEditedTabs(t *testing.T) {
	const scene = "^mail *a draft radio@fm b"
	w := bt.Shared(t).Arrange(t, scene)
	w.Type(t, "draft", "field", "some words")
	w.Play(t, "radio@fm")

	says(t, w.Run(t, "sleep", "--query", "localhost"), "Spared 3 tabs")
	w.Lists(t, "is:sleeping", "b")
	said := w.Run(t, "close", "--query", "!is:active", "--json")
	if spared := decode[struct{ Spared []struct{ Reason string } }](t, said).Spared; fmt.Sprint(spared) != "[{pinned} {edited} {playing}]" || said.Err == "" {
		t.Errorf("it spared %v, and said %q", spared, said.Err)
	}
	w.Is(t, "^mail a draft radio@fm")
	says(t, w.Run(t, "layout", "stash", "spared", "--query", "!is:active"), "Spared 3 tabs")
	for _, command := range []string{"close", "sleep", "reload"} {
		w.Fails(t, 1, "--force", command, w.ID(t, "draft"), w.ID(t, "mail"))
	}
	says(t, w.Run(t, "reload", "--query", "draft"), "Spared “draft”")
	t.Setenv("VISUAL", "sed -i /draft/d")
	t.Setenv("TMPDIR", t.TempDir())
	w.Fails(t, 1, "--force", "edit")
	w.Lists(t, "is:edited", "draft")

	w.Run(t, "close", "--query", "is:pinned")
	w.Run(t, "close", w.ID(t, "radio@fm"))
	w.Is(t, "a draft")
	w.Run(t, "close", "--query", "draft", "--force")
	w.Is(t, "a")
}

func TestDedupeAndUndoSpareATypedInTab(t *testing.T) {
	w := bt.Shared(t).Arrange(t, "a draft")
	w.Type(t, "draft", "field", "some words")
	w.Lists(t, "is:edited", "draft")
	typed := w.ID(t, "draft")
	w.Open(t, "draft", "b")
	w.Mirrored(t)
	w.Run(t, "dedupe")
	w.Is(t, "a draft b")
	if w.ID(t, "draft") != typed {
		t.Error("the empty copy stayed")
	}

	w.Run(t, "open", w.Address("draft2"), w.Address("c"), "--wait", "load")
	w.Type(t, "draft2", "field", "some words")
	w.Lists(t, "is:edited", "draft draft2")
	says(t, w.Run(t, "undo"), "Left “draft2” alone")
	w.Is(t, "a draft b draft2")
}

func TestALongUndoSparesATabThatIsTypedIntoMeanwhile(t *testing.T) {
	w, relay := relayed(t, "*a draft1 draft2")
	w.Run(t, "sleep", "--query", "draft")
	w.Run(t, "close", "--query", "draft")
	var typed string
	// Both come back awake, with their history, and go to sleep once they are in place.
	meanwhile(t, w, relay, "sessions.restore", 2, func() {
		w.Loaded(t)
		for tab := range w.Truth(t).Tabs() {
			if tab.Title != "a" {
				w.Type(t, tab.Title, "field", "some words")
				typed = tab.Title
			}
		}
	}, "undo")
	w.Lists(t, "is:edited", typed)
}

func TestASessionsOwnTypingDoesNotCount(t *testing.T) {
	w := bt.Shared(t).Arrange(t, "a")
	w.Run(t, "open", "--session", "job", "--wait", "load", w.Address("draft1"), w.Address("draft2"))
	w.Run(t, "eval", "--session", "job", w.ID(t, "draft1"), "field.focus()")
	w.Run(t, "cdp", "--session", "job", w.ID(t, "draft1"), "Input.insertText", `{"text": "its own"}`)
	w.Type(t, "draft2", "field", "the person's")
	w.Lists(t, "is:edited", "draft2")
	says(t, w.Run(t, "session", "finish", "job"), "closed 1 tab, kept 1 tab")
	w.Is(t, "a draft2")
}
