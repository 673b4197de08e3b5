package driving

import (
	"bytes"
	"encoding/json"
	"image/png"
	"net/http"
	"strings"
	"testing"

	bt "github.com/tabtiller/tabtiller/bridge/browsertest"
	"github.com/tabtiller/tabtiller/bridge/wire"
)

const shadowed = `<x-card><b>slotted</b></x-card><script>
	customElements.define("x-card", class extends HTMLElement { constructor() { super();
		this.attachShadow({mode: "open"}).innerHTML = "<h2>Card</h2><a href='/more'>More</a> <button onclick='this.textContent=\"Done\"'><slot></slot></button>" } })
</script>`

func TestASnapshotOutlinesTextControlsShadowRootsAndFrames(t *testing.T) {
	w := bt.Shared(t)
	serve(w, "inner", `<p>Framed</p><input aria-label="Card number">`)
	p := open(t, `<h1>Sign up</h1><p>Read <a href="/terms">the terms</a> first.<p hidden>unseen<p style="visibility:hidden">unseen</p>
		<label>Email <input type=email required value=a@b.c></label><br>
		<label for=p>Password</label><input id=p type=password value=hunter2><br>
		<label><input type=checkbox checked hidden> News</label><br>
		<select aria-label=Country><option>Peru<option selected>Japan</select><br>
		<details><summary>Help</summary>unseen</details>
		<table><tr><th>Plan<th>Price<tr><td>Small<td>$5</table>
		<div style="cursor:pointer"><span>Pick me</span></div><button disabled><img alt=Send src="data:,"></button><br>`+
		shadowed+`<iframe src="`+w.Address("inner@other")+`"></iframe>`)
	const want = `# Sign up
Read [link "the terms"] first.
[textbox "Email" value="a@b.c" required]
[password "Password" filled]
[checkbox "News" checked]
[select "Country" value="Japan" options="Peru|Japan"]
[button "Help" collapsed]
Plan | Price
Small | $5
[clickable "Pick me"]
[button "Send" disabled]
## Card
[link "More"] [button "slotted"]
[frame http://other.localhost:`
	first := p.does(words("snapshot"), want, "  Framed\n  [textbox \"Card number\"]")
	if strings.Contains(first, "unseen") || p.does(words("snapshot")) != first {
		t.Errorf("it shows what is hidden, or its refs change:\n%s", first)
	}
	// A page's own eye shows the password.
	p.Run(t, "eval", p.id, `document.getElementById("p").type = "text"`)
	p.does(words("snapshot", "--selector", "#p, table"), "[textbox \"Password\" filled]\nPlan")
	p.does(words("peek"), "Card", "slotted", "More  "+w.Address("more"))
	p.Fails(t, 2, "not a valid selector", "snapshot", p.id, "--selector", "a[")
	p.Is(t, "*front page")
}

func TestALongSnapshotIsReadInParts(t *testing.T) {
	p := open(t, strings.Repeat("<p>東京 and <a href=/x>more</a>", 300))
	var parts []string
	for out := (wire.Driven{}); len(parts) == 0 || out.NextOffset != 0; {
		printed := p.does(words("snapshot", "--json", "--max-chars", 1000, "--offset", out.NextOffset))
		out = wire.Driven{}
		bt.Must(t, json.Unmarshal([]byte(printed), &out))
		parts = append(parts, out.Snapshot)
	}
	if whole := p.does(words("snapshot")); len(parts) < 7 || !strings.HasSuffix(whole, "\n\n"+strings.Join(parts, "")+"\n") {
		t.Errorf("%d parts do not make the whole:\n%q", len(parts), parts)
	}
}

func TestAPDFIsNotReadAsNothing(t *testing.T) {
	w := bt.Shared(t)
	w.Handle("paper", func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "application/pdf")
		_, _ = w.Write([]byte("%PDF-1.1\n1 0 obj<</Type/Catalog/Pages 2 0 R>>endobj 2 0 obj<</Type/Pages/Kids[3 0 R]/Count 1>>endobj " +
			"3 0 obj<</Type/Page/Parent 2 0 R/MediaBox[0 0 99 99]>>endobj trailer<</Root 1 0 R>>"))
	})
	w.Arrange(t, "paper")
	w.Fails(t, 1, "it is a PDF", "peek", w.ID(t, "paper"))
}

func TestScreenshotsAndTimersWorkInTheBackground(t *testing.T) {
	p := open(t, `<body style="background:#f00"><button onclick="let n = 0; const frame = () => ++n < 20 ? requestAnimationFrame(frame) :
		setTimeout(() => document.body.append('Drawn')); frame(); document.body.style.background = '#00f'">Go</button>`)
	blue := func() bool {
		picture, err := png.Decode(bytes.NewReader([]byte(p.does(words("screenshot")))))
		bt.Must(t, err)
		_, _, b, _ := picture.At(200, 200).RGBA()
		return b == 0xffff
	}
	before := blue()
	p.does(words("click", "button"))
	p.does(words("wait", "--text", "go drawn", "--timeout", "3s"))
	if before || !blue() {
		t.Error("the pictures do not show the page as it is")
	}
	p.fails(`"never" is not there after 200ms`, "wait", "--text", "never", "--timeout", "200ms")
	p.fails("still there", "wait", "--selector", "button", "--gone", "--timeout", "100ms")
	p.Is(t, "*front page")
}
