package driving

import (
	"net/http"
	"strings"
	"testing"
	"time"

	bt "github.com/tabtiller/tabtiller/bridge/browsertest"
)

func TestAFormIsFilledWithRealInputAndSent(t *testing.T) {
	w := bt.Shared(t)
	w.Handle("send", func(w http.ResponseWriter, r *http.Request) {
		<-time.After(150 * time.Millisecond)
		w.WriteHeader(http.StatusCreated)
		_, _ = w.Write([]byte("<title>Sent</title><p>" + r.URL.RawQuery))
	})
	p := open(t, `<form action=/send><div style="height:3000px"></div><input name=a value=old><textarea name=b></textarea><input name=c type=date>
		<select name=d><option value=p>Peru<option value=j>Japan</select><label><input name=e type=checkbox hidden><span>Yes</span></label>
		<input name=f value=old><div contenteditable id=rich>old</div><button>Send</button></form>
		<script>seen = []; for (const type of ["keydown", "input", "click"]) addEventListener(type, (e) => e.target.name == "a" && seen.push(e.isTrusted))</script>`)
	p.does(words("fill", "[name=a]", "Zoë 東京 😀"), `[textbox "a" value="Zoë 東京 😀"]`)
	p.holds("seen.length == 16 && seen.every(Boolean)", "true")
	p.does(words("fill", "textarea", "one\ntwo"))
	p.does(words("fill", "[name=c]", "2027-01-31"))
	p.Fails(t, 2, "dates are written as", "fill", p.id, "[name=c]", "soon")
	p.does(words("fill", "select", "japan"), `value="Japan"`)
	p.fails("without that option", "fill", "select", "Chad", "--timeout", "1ms")
	p.does(words("fill", "[name=e]", "true"), `[checkbox "Yes" checked]`)
	p.does(words("fill", "[name=e]", "true"))
	p.does(words("fill", "[name=f]", ""))
	p.does(words("fill", "#rich", strings.Repeat("long ", 50)))
	p.does(words("press", "Control+a"))
	p.does(words("press", "x"), `[textbox value="x"]`)
	p.Fails(t, 2, "cannot be filled", "fill", p.id, "button", "x")
	p.Fails(t, 2, "is not a key", "press", p.id, "Hyper+x")
	p.does(words("press", "Enter", "--target", "[name=a]"), "Sent\n", "HTTP 201", "a=Zo%C3%AB+%E6%9D%B1%E4%BA%AC+%F0%9F%98%80&b=one%0D%0Atwo&c=2027-01-31&d=j&e=on&f=")
	if !p.Tab(t, "front").Active {
		t.Error("the tab was shown")
	}
}

func TestAClickWaitsForItsTargetAndForWhatItSetsOff(t *testing.T) {
	w := bt.Shared(t)
	w.Handle("slow", func(w http.ResponseWriter, _ *http.Request) {
		<-time.After(300 * time.Millisecond)
		_, _ = w.Write([]byte("Fetched"))
	})
	p := open(t, `<p id=out>Waiting</p><button id=late disabled onclick="fetch('/slow').then((r) => r.text()).then((t) => out.textContent = t)">Load</button>
		<button id=arm onclick="setTimeout(() => late.disabled = false, 400)">Arm</button>`+shadowed)
	p.does(words("click", "#arm"))
	p.does(words("click", "#late"), "+ Fetched", "- Waiting")
	p.does(words("click", refOf(t, p.does(words("snapshot")), `button "slotted"`)), `[button "Done"]`)
}

func TestABadTargetSaysWhatIsWrongAndGetsNoInput(t *testing.T) {
	p := open(t, `<button id=once onclick="this.remove()">Once</button><button class=two>A</button><button class=two>B</button><button hidden id=gone>C</button>
		<p><button id=under onclick="hit = true">Under</button><div role=dialog aria-label="Cookies" style="position:fixed;inset:40px 0 0"></div>
		<script>hit = false</script>`)
	snapshot := p.does(words("snapshot"))
	once := refOf(t, snapshot, `button "Once"`)
	p.does(words("click", once))
	p.fails(once+" is stale", "click", once)
	p.fails(`matches 2 elements, such as [e`, "click", ".two")
	p.fails(`div "Cookies"]`, "click", "#under", "--timeout", "100ms")
	p.fails("is hidden", "click", "#gone", "--timeout", "100ms")
	p.fails("nothing in tab", "click", "#none", "--timeout", "100ms")
	p.holds("hit", "false")

	// The next page has the same controls, and no ref of the last.
	p.does(words("navigate", p.Address("page")), "HTTP 200", `[button "Once"]`)
	p.fails("is stale", "click", refOf(t, snapshot, `button "A"`))
}

func TestAClickThatWouldLandBesideItsTargetLandsNowhere(t *testing.T) {
	p := open(t, `<button id=wanted onmousemove="trap.hidden = false">Keep</button>
		<button id=trap hidden style="position:fixed;inset:0;width:100%" onclick="hit = true">Delete</button><script>hit = false</script>`)
	p.fails("covered", "click", "#wanted", "--timeout", "200ms")
	p.holds("hit", "false")
}

func TestInputReachesAFrameOfAnotherSite(t *testing.T) {
	w := bt.Shared(t)
	serve(w, "inner", `<div style="height:900px"></div><input id=card><button onclick="this.textContent = 'Paid ' + card.value">Pay</button>`)
	p := open(t, `<div style="height:2000px"></div><iframe style="border:20px solid;padding:30px" src="`+w.Address("inner@other")+`"></iframe>`)
	p.does(words("fill", "#card", "42"))
	p.does(words("press", "7"))
	p.does(words("click", refOf(t, p.does(words("snapshot")), `button "Pay"`)), `[button "Paid 427"]`)
}

func TestADialogIsReportedAtOnceAndAnswered(t *testing.T) {
	p := open(t, `<button onclick="this.textContent = confirm('Sure?') && prompt('Name?', 'nobody')">Ask</button>`)
	p.does(words("click", "button"), "dialog (confirm): Sure?")
	p.does(words("snapshot"), "dialog (confirm): Sure?")
	for _, command := range [][]any{{"click", "button"}, {"peek"}, {"eval", "1"}} {
		p.fails("shows a dialog (confirm)", command...)
	}
	p.does(words("dialog", "accept"), "dialog (prompt): Name?")
	p.does(words("dialog", "accept", "Ada"), `[button "Ada"]`)
	p.fails("shows no dialog", "dialog", "dismiss")
	p.fails("shows a dialog (alert)", "eval", "alert(1)")
	p.does(words("dialog", "dismiss"))
}

func TestNavigatingGivesTheStatusAndKeepsTypedText(t *testing.T) {
	w := bt.Shared(t)
	release := make(chan struct{})
	defer close(release)
	w.Handle("picture", func(http.ResponseWriter, *http.Request) { <-release })
	w.Handle("missing", http.NotFound)
	serve(w, "heavy", `<p>Parsed</p><img src=/picture>`)
	p := open(t, `<p>First</p><textarea id=note></textarea>`)
	p.does(words("navigate", w.Address("missing")), "HTTP 404", "page not found")
	p.does(words("navigate", "back"), "First")
	p.does(words("navigate", w.Address("heavy"), "--wait", "domcontentloaded"), "Parsed")
	p.fails("has not loaded in 300ms", "navigate", w.Address("heavy@slow"), "--timeout", "300ms")
	p.does(words("navigate", w.Address("page")), "First")
	p.fails("no page to go forward to", "navigate", "forward")

	p = open(t, `<p>First</p><textarea id=note></textarea>`)
	w.Type(t, "page", "note", "mine")
	w.Lists(t, "is:edited", "page")
	p.fails("has typed into", "navigate", w.Address("missing"))
	p.does(words("navigate", w.Address("missing"), "--force"), "HTTP 404")
}
