package bench

import (
	"fmt"
	"net/http"
	"testing"
	"time"

	"github.com/tabtiller/tabtiller/bridge/browsertest"
	"github.com/tabtiller/tabtiller/model/layout"
)

// BenchmarkSlowPages brings back 200 tabs whose pages take 2 s each, in a browser
// that gives each tab a process as a person's does.
func BenchmarkSlowPages(b *testing.B) {
	const size, pageTime, atOnce = 200, 2 * time.Second, 8
	w := browsertest.New(b, nil)
	w.Launch.Args = nil
	w.Handle("slow", func(rw http.ResponseWriter, r *http.Request) {
		time.Sleep(pageTime)
		fmt.Fprint(rw, `<title>slow</title><link rel="icon" href="data:,">`)
	})
	w.Start(b).Connected(b, 1)
	slow := layout.Layout{Name: "slow", Windows: []layout.Window{{Part: true}}}
	for i := range size {
		address := w.Address(fmt.Sprintf("slow?%d@site%d", i, i%40))
		slow.Windows[0].Tabs = append(slow.Windows[0].Tabs, layout.Tab{URL: address, Title: fmt.Sprint("Page ", i)})
	}
	browsertest.Must(b, w.Client.Library().Save(slow))
	restore := sample(1, command(b, w, "opened 200", "layout", "restore", "slow"))[0]
	w.Run(b, "close", "--query", "slow")
	undo := sample(1, command(b, w, "Undid", "undo"))[0]
	if w.Requests() > 0 {
		b.Errorf("the site had %d requests", w.Requests())
	}
	loading := times{size / atOnce * pageTime}
	faster("layout restore, 200 slow pages", restore, loading, "the least that loading eight at a time takes", 3)
	faster("undo of their close", undo, loading, "the same", 3)
}
