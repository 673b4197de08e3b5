package finding

import (
	"fmt"
	"net/http"
	"strings"
	"sync/atomic"
	"testing"
)

func TestTextIsReadFromAllThatIsShownAndNothingTyped(t *testing.T) {
	w := shared(t, "")
	says(w, "frame", "framed words <input value=fieldinframe>")
	says(w, "rich", `<h1>Crème Brûlée</h1><p>split<b>word</b></p><p>next</p>
		<p><ruby>京<rt>きょう</rt>都<rt>と</rt></ruby>の
		旅館</p><p style="display: none">concealed</p><script>scripted = 1</script>
		<div id=host><i slot=s>slotted</i></div>
		<script>host.attachShadow({mode: "open"}).innerHTML = "shadowed <slot name=s></slot><textarea>shadowfield</textarea>"</script>
		<form><input name=matches value=infield><textarea>inarea</textarea><select><option>inoption</select></form>
		<div contenteditable><p>ineditor</p></div>
		<iframe src="`+w.Address("frame@other")+`"></iframe><iframe srcdoc="inline words"></iframe>
		<iframe srcdoc="<body contenteditable>inframeeditor"></iframe>`)
	w.Arrange(t, "a rich")
	for _, phrase := range []string{"creme brulee", "splitword next", "京都の旅館", "都", "shadowed slotted", "framed", "inline words"} {
		w.Lists(t, `text:"`+phrase+`"`, "rich")
	}
	for word := range strings.FieldsSeq("concealed scripted shadowfield infield inarea inoption ineditor fieldinframe inframeeditor") {
		w.Lists(t, "text:"+word, "")
	}
	if snippet := finds(t, w, "open:rich", "text:BRULEE")[0].Snippet; !strings.HasPrefix(snippet, "Crème Brûlée splitword") {
		t.Errorf("the snippet is %q", snippet)
	}
}

func TestASleepingTabIsFoundByWhatItSaidWhenItWasLeft(t *testing.T) {
	w := shared(t, "")
	says(w, "inn", "<p id=p>A quiet inn</p>"+strings.Repeat("<p>More words about the rooms.</p>", 100))
	w.Arrange(t, "a *inn")
	w.Lists(t, "text:quiet", "inn")
	w.Detach(t, w.InPage(t, nil, "inn", `p.append(" with a hinoki bath")`))
	w.Run(t, "focus", w.ID(t, "a"))
	w.Run(t, "sleep", w.ID(t, "inn"))
	requests := w.Requests()

	if r := finds(t, w, "open:inn", "text:hinoki")[0]; !r.Asleep || !strings.Contains(r.Snippet, "hinoki bath") {
		t.Errorf("found %+v", r)
	}
	w.Run(t, "group", "--query", "text:hinoki", "--title", "Baths")
	w.Run(t, "layout", "stash", "Inns", "--query", "text:hinoki")
	w.Is(t, "a")
	finds(t, w, "closed:inn", "text:hinoki", "--in", "closed")
	w.Run(t, "layout", "restore", "Inns", "--query", "text:hinoki")
	w.Is(t, "a [Baths: inn]")
	w.Lists(t, "is:asleep text:hinoki", "inn")
	if w.Requests() != requests {
		t.Error("searching made a request to the site")
	}
	w.Run(t, "layout", "delete", "Inns")
	w.Run(t, "bridge", "stop")
	nowhere(t, w, "hinoki", "quiet inn")
}

func TestUnknownTextIsNeverClosedAndCanBeLoaded(t *testing.T) {
	w := shared(t, "")
	says(w, "wanted", "keepme")
	says(w, "changed", "<p id=p>nothing yet</p>")
	says(w, "long", strings.Repeat("filler words ", 30_000)+"keepme")
	w.Arrange(t, "wanted?0 wanted plain changed long chrome://version/ junk")
	discard(t, w, "wanted")
	discard(t, w, "plain")
	restartHub(t, w)
	w.Lists(t, "text:yet", "changed")
	w.Detach(t, w.InPage(t, nil, "changed", `p.append(" keepme")`))

	w.Fails(t, 0, "3 tabs is not known, and could not be searched. `tabtiller index` loads 2", "list", "text:keepme")
	w.Fails(t, 0, "4 tabs is not known", "close", "--query", "!text:keepme")
	w.Is(t, "wanted?0 wanted plain changed long chrome://version/")
	w.Lists(t, "is:asleep", "wanted plain")

	w.Fails(t, 0, "Read the text of 2 tabs", "index")
	w.Lists(t, "is:asleep text:keepme", "wanted")
	w.Run(t, "close", "--query", "!text:keepme")
	w.Is(t, "wanted?0 wanted changed long chrome://version/")
}

func TestIndexingWhileSignedOutLosesNoAddress(t *testing.T) {
	w := shared(t, "")
	var signedOut atomic.Bool
	w.Handle("account", func(rw http.ResponseWriter, r *http.Request) {
		rw.Header().Set("Cache-Control", "no-store")
		if signedOut.Load() {
			http.Redirect(rw, r, "/login", http.StatusFound)
			return
		}
		fmt.Fprint(rw, "<title>account</title>balance")
	})
	w.Arrange(t, "a account")
	discard(t, w, "account")
	signedOut.Store(true)
	restartHub(t, w)
	w.Fails(t, 0, "1 tab gave no text", "index")
	w.Run(t, "close", "--query", "!text:balance is:asleep")
	w.Run(t, "layout", "save", "After")
	w.Fails(t, 0, w.Address("account"), "layout", "show", "After")
	w.Run(t, "layout", "delete", "After")
}

func TestTextOnDiskOutlastsRestartsUntilItIsSwitchedOff(t *testing.T) {
	w := shared(t, `page_text = "disk"`)
	says(w, "inn", "a hinoki bath")
	says(w, "shop", "cedar shelves")
	w.Arrange(t, "a inn shop")
	w.Lists(t, "text:hinoki|cedar", "inn shop")
	discard(t, w, "inn")
	w.Close(t, "shop")
	w.Mirrored(t)
	restartHub(t, w)
	finds(t, w, "open:inn closed:shop", "text:hinoki|cedar")
	configure(t, w, `page_text = "off"`)
	finds(t, w, "", "text:a")
	restartHub(t, w)
	w.Run(t, "bridge", "stop")
	nowhere(t, w, "hinoki", "cedar")
}

func TestAPageThatWasReadInPartDoesNotMatchANegation(t *testing.T) {
	w := shared(t, "")
	says(w, "inner", "keepme")
	below := `outer <div style="height: 30000px"></div><iframe loading=lazy src="` + w.Address("inner") + `"`
	says(w, "table", "<table>"+strings.Repeat("<tr><td>1234<td>5678<td>9012<td>3456", 13_000)+"</table><p>keepme")
	says(w, "lazy", below+"></iframe>")
	says(w, "boxed", below+" sandbox></iframe>")
	says(w, "junk", `<iframe loading=lazy src="`+w.Address("advert@other")+`"></iframe>`)
	w.Arrange(t, "*junk table lazy boxed a")
	w.Lists(t, "text:advert|5678|outer", "junk table lazy boxed")
	w.Lists(t, "!text:keepme", "junk a")
}

func TestWhatIsHiddenIsNotReadAndSpellingsAreFolded(t *testing.T) {
	w := shared(t, "")
	says(w, "nest", `nestword <iframe src="`+w.Address("nested@third")+`"></iframe>`)
	says(w, "sign", `Die Straße <div style="visibility: hidden">invisible <b style="visibility: visible">excepted</b></div>
		<iframe hidden src="`+w.Address("nest@other")+`"></iframe><iframe src="`+w.Address("shownframe@other")+`"></iframe>
		<iframe style="visibility: hidden" src="`+w.Address("unseenframe@other")+`"></iframe>`)
	w.Arrange(t, "a sign")
	w.Lists(t, "text:excepted text:shownframe text:straße", "sign")
	for word, want := range map[string]int{"strasse": 1, "invisible": 0, "nestword": 0, "nested": 0, "unseenframe": 0} {
		if results := find(t, w, "text:"+word); len(results) != want {
			t.Errorf("%s finds %+v", word, results)
		}
	}
}

func TestClosedPagesWhoseTextIsGoneAreCounted(t *testing.T) {
	w := shared(t, "").Arrange(t, "a gone")
	w.Close(t, "gone")
	w.Mirrored(t)
	restartHub(t, w)
	w.Fails(t, 0, "1 page that is not open is not known", "find", "gone", "text:word")
	w.Fails(t, 0, "1 recorded page is not known", "forget", "gone text:word")
}
